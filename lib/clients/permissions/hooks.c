/*
 * Hooks. One names the tools that its matcher picks or its script spells out. One that judges each
 * call to a server before it runs names them all, since in `call_tool` it would see neither the
 * name nor the input where it looks for them.
 */
#include "clients/config/stages.h"
#include "clients/permissions/reader.h"
#include "clients/permissions/regex.h"
#include "core/os/file.h"
#include "core/os/path.h"

enum {
    LARGEST_SCRIPT = 256 << 10
};

static const char why_all[] = "a hook that judges MCP calls before they run";

typedef mw_guard_reader reader;

/* What the handlers under one matcher were seen to do. */
typedef struct conduct {
    bool may_judge;
    bool speaks_of_mcp;
} conduct;

static bool has_any(mw_str text, const char *const *parts)
{
    while (*parts && !mw_find_nocase(text, mw_cstr(*parts)))
        parts++;
    return *parts != NULL;
}

/* Matchers. */

static void add_matcher_for(reader *self, mw_str matcher, const char *server)
{
    mw_guard_note(self, MW_GUARD_REGEX, matcher, self->client, server);
    /* The hooks of some clients see other names than the model does. */
    const mw_ai_client *client = mw_ai_client_of(self->client);
    if (client->permissions.hook_prefix)
        mw_guard_note(self, MW_GUARD_REGEX, matcher, NULL, client->permissions.hook_prefix);
    else if (client != mw_most_copied_client)
        mw_guard_note(self, MW_GUARD_REGEX, matcher, mw_most_copied_client->id, server);
}

static void add_matcher(reader *self, mw_str matcher)
{
    if (matcher.len == 0 || mw_str_is(matcher, "*"))
        return;
    if (matcher.len > MW_LONGEST_RULE) {
        mw_guard_text(self, matcher);
        return;
    }
    if (mw_starts_with(matcher, "@")) {
        mw_guard_name(self, matcher, MW_NAMES_QUALIFIED);
        return;
    }
    add_matcher_for(self, matcher, self->entry ? self->entry : "q0");
    if (self->entry || !mw_find(matcher, MW_STR("_")))
        return;
    /* Any start of a word in the matcher may be the server's name. */
    for (mw_str rest = matcher, word; mw_next_name(&rest, &word);) {
        word = mw_str_skip(word, mw_starts_with(word, "mcp_") ? strlen("mcp_") : 0);
        word = mw_str_skip(word, mw_starts_with(word, "_"));
        for (size_t len = 1; len <= word.len; len++)
            if ((len == word.len || word.ptr[len] == '_') && word.ptr[len - 1] != '_')
                add_matcher_for(self, matcher,
                                mw_str_dup(self->scratch, (mw_str){word.ptr, len}).ptr);
    }
}

static bool covers_server(reader *self, mw_str matcher, const char *server)
{
    self->met_whole_server = false;
    add_matcher_for(self, matcher, server);
    return self->met_whole_server;
}

/* The server that a word of a matcher may stand for; NULL if the word goes on to a tool. */
static const char *server_in(reader *self, mw_str word)
{
    bool closed = mw_ends_with(word, "_");
    bool doubled = mw_starts_with(word, "mcp__");
    word = mw_str_skip(word, doubled                        ? strlen("mcp__")
                             : mw_starts_with(word, "mcp_") ? strlen("mcp_")
                                                            : 0);
    while (mw_ends_with(word, "_"))
        word.len--;
    bool goes_on = mw_find(word, doubled || closed ? MW_STR("__") : MW_STR("_"));
    return word.len == 0 || goes_on ? NULL : mw_str_dup(self->scratch, word).ptr;
}

/* Whether a matcher catches every tool of a server that may be ours. */
static bool covers(reader *self, mw_str matcher)
{
    if (matcher.len == 0 || mw_str_is(matcher, "*") || matcher.len > MW_LONGEST_RULE)
        return true;
    if (mw_starts_with(matcher, "@")) {
        matcher.len -= mw_ends_with(matcher, "/*") ? strlen("/*") : 0;
        return !has_any(matcher, MW_WORDS("/", "@builtin")) && mw_guard_is_for_us(self, matcher);
    }
    if (covers_server(self, matcher, self->entry ? self->entry : "q0"))
        return true;
    if (self->entry || !mw_find(matcher, MW_STR("mcp")))
        return false;
    for (mw_str rest = matcher, word; mw_next_name(&rest, &word);) {
        const char *server = server_in(self, word);
        /* What matches by itself, as in Bash|mcp__a__b, is a tool. */
        if (server && mw_regex_search(matcher.ptr, mw_cstr(server)) == MW_MATCH_NO &&
            covers_server(self, matcher, server))
            return true;
    }
    return false;
}

/* Commands and their scripts. */

/* Whether it may pick MCP tools in another way than by their whole names, which count anyway. */
static bool speaks_of_mcp(mw_str text)
{
    bool has_names = false;
    mw_str rest = text;
    for (const char *at; (at = mw_find_nocase(rest, MW_STR("mcp")));) {
        mw_str from = mw_str_skip(rest, (size_t)(at - rest.ptr));
        rest = mw_str_skip(from, strlen("mcp"));
        bool is_other_word =
            rest.len > 0 && (mw_is_lower(*rest.ptr) || mw_is_one_of(*rest.ptr, "-/"));
        if (is_other_word || mw_starts_with(rest, ".json"))
            continue;
        mw_str word;
        mw_next_name(&from, &word);
        if (!mw_starts_with(word, "mcp__") || mw_ends_with(word, "__") ||
            !mw_find(mw_str_skip(word, strlen("mcp__")), MW_STR("__")))
            return true;
        has_names = true;
        rest = from;
    }
    return has_names && has_any(text, MW_WORDS("search(", "match", "compile(", "test(", "=~",
                                               "swith(", "includes(", "contains("));
}

static void add_code(reader *self, conduct *seen, mw_str text)
{
    mw_guard_text(self, text);
    seen->speaks_of_mcp |= speaks_of_mcp(text);
}

static void read_script(reader *self, conduct *seen, const char *path)
{
    if (!path || mw_file_kind_of(path) != MW_FILE_REGULAR)
        return;
    const char *key = mw_format(self->scratch, "%s\n%s", self->file, path);
    conduct *known = mw_map_get(&self->scripts, mw_cstr(key));
    if (!known && (known = mw_new(self->scratch, conduct))) {
        mw_str text;
        mw_map_put(self->scratch, &self->scripts, mw_cstr(key), known);
        if (mw_file_read(&text, self->scratch, path, LARGEST_SCRIPT, NULL) == MCPW_OK &&
            !memchr(text.ptr, '\0', text.len))
            add_code(self, known, text);
    }
    seen->speaks_of_mcp |= known && known->speaks_of_mcp;
}

/* Variables in the word are taken to stand for a project, the home folder or the hook's own. */
static void read_scripts_named(reader *self, conduct *seen, const char *word)
{
    const char *slash = strchr(word, '/');
    const char *path = slash && mw_is_one_of(*word, "$~") ? slash + 1 : word;
    if (!strpbrk(word, "/."))
        return;
    const char *folder = mw_path_parent(self->scratch, self->file);
    const char *bases[] = {self->ctx->home, folder,
                           folder ? mw_path_parent(self->scratch, folder) : NULL};
    for (size_t i = 0; i < MW_COUNT(bases); i++)
        if (bases[i])
            read_script(self, seen, mw_path_resolve(self->scratch, bases[i], path));
    mw_each(project, &self->projects)
        read_script(self, seen, mw_path_resolve(self->scratch, *project, path));
}

/* A hook for all tools may pick some by itself, in its command or in a script. */
static void add_command(reader *self, conduct *seen, mw_str command)
{
    if (command.len == 0)
        return;
    add_code(self, seen, command);
    mw_auto(mw_buf) word = {0};
    char quote = '\0';
    for (size_t i = 0; i <= command.len; i++) {
        char c = (char)(i < command.len ? command.ptr[i] : '\0');
        if (quote ? c == quote : mw_is_one_of(c, "\"'")) {
            quote = (char)(quote ? '\0' : c);
        } else if (c && (quote || !mw_is_one_of(c, " \t\n;|&"))) {
            mw_buf_putc(&word, c);
        } else {
            read_scripts_named(self, seen, mw_buf_keep(self->scratch, &word).ptr);
            mw_buf_resize(&word, 0);
        }
    }
}

/* Whether a command does the same whatever the call is, such as to log it. */
static bool is_blind(mw_str command)
{
    if (has_any(command, MW_WORDS("`", "ecision", "halt", " -e")))
        return false;
    bool starts = true;
    for (mw_str rest = command, word; rest.len > 0; rest = mw_str_skip(rest, 1)) {
        mw_str ahead = rest;
        if (starts && !mw_is_space(*rest.ptr) && !mw_is_one_of(*rest.ptr, "&|")) {
            mw_next_name(&ahead, &word);
            const char *const *program =
                MW_WORDS("echo", "printf", "cat", "tee", "date", "logger", "true", "exit", "jq");
            while (*program && !mw_str_is(word, *program))
                program++;
            if (!*program || word.ptr != rest.ptr)
                return false;
            starts = false;
        }
        starts |= mw_is_one_of(*rest.ptr, ";|&(\n");
    }
    return true;
}

static void add_handler(reader *self, conduct *seen, const mw_node *handler)
{
    conduct own = {.may_judge = mw_get(handler, "url") || mw_get(handler, "tool")};
    for (const char *const *key = MW_WORDS("command", "bash", "prompt"); *key; key++) {
        mw_str text = mw_string_bytes(mw_get(handler, *key));
        add_command(self, &own, text);
        own.may_judge |= !is_blind(text);
    }
    mw_each_child(argument, mw_get(handler, "args")) {
        add_command(self, &own, mw_string_bytes(argument));
        read_scripts_named(self, &own, mw_string_bytes(argument).ptr);
        own.may_judge = true;
    }
    mw_str condition = mw_string_bytes(mw_get(handler, "if"));
    add_command(self, &own, condition);
    bool is_for_others = condition.len > 0 && !has_any(condition, MW_WORDS("mcp"));
    if (!is_for_others && !mw_is_true(mw_get(handler, "async"))) {
        seen->may_judge |= own.may_judge;
        seen->speaks_of_mcp |= own.speaks_of_mcp;
    }
}

/* Events. */

static bool picks_mcp(mw_str matcher)
{
    return has_any(matcher, MW_WORDS("mcp", "@"));
}

/* A matcher with a list of handlers, or with the keys of a single one beside it. */
static void add_group(reader *self, mw_str event, const mw_node *group)
{
    mw_str matcher = mw_string_bytes(mw_get(group, "matcher"));
    conduct seen = {0};
    add_matcher(self, matcher);
    add_handler(self, &seen, group);
    mw_each_child(handler, mw_get(group, "hooks"))
        add_handler(self, &seen, handler);
    bool comes_first = has_any(event, MW_WORDS("pre", "before", "request"));
    if (comes_first && seen.may_judge &&
        (seen.speaks_of_mcp || picks_mcp(matcher) || picks_mcp(event)) && covers(self, matcher))
        mw_guard_all(self, why_all);
}

void mw_guard_hooks(reader *self, const mw_node *events)
{
    mw_each_child(event, events) {
        if (mw_str_is(event->key, "hooks"))
            mw_guard_hooks(self, event);
        if (!has_any(event->key, MW_WORDS("tool", "mcp", "permission")))
            continue;
        if (event->kind == MW_OBJECT)
            add_group(self, event->key, event);
        else
            mw_each_child(group, event)
                add_group(self, event->key, group);
    }
}

void mw_guard_header_hooks(reader *self, mw_str header)
{
    bool comes_first = false;
    for (mw_str value, key; mw_split(&header, '\n', &value);) {
        if (!mw_split(&value, ':', &key) || !value.ptr)
            continue;
        if (mw_ends_with(key, "ToolUse"))
            comes_first = mw_ends_with(key, "PreToolUse");
        if (!mw_ends_with(key, " matcher"))
            continue;
        value = mw_trim(value);
        if (value.len > 1 && mw_is_one_of(*value.ptr, "\"'"))
            value = (mw_str){value.ptr + 1, value.len - 2};
        mw_str matcher = mw_str_dup(self->scratch, value);
        if (!picks_mcp(matcher))
            continue;
        add_matcher(self, matcher);
        if (comes_first && covers(self, matcher))
            mw_guard_all(self, why_all);
    }
}
