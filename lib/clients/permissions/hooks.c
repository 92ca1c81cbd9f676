/*
 * Finds the tools that hooks depend on. A hook names the tools that its matcher picks or its script
 * spells out. A hook that judges every call to a server names all tools, because behind `call_tool`
 * it would not find the tool's name and input where it expects them.
 */
#include "clients/permissions/internal.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/os/regex.h"
#include "core/shell/shell.h"

enum {
    LARGEST_SCRIPT = 256 << 10
};

static const char why_all[] = "a hook that judges MCP calls before they run";

/*
 * We cannot run a hook, so we look for these signs in its text. Case is ignored. A wrong guess that
 * a hook matters only keeps more tools listed under their own names.
 */

/* A script compares a name with a pattern or with a part of a name. */
static const char *const pattern_tests[] = {
    "search(",     "match",     "compile(", /* Python's and JavaScript's regexes */
    "test(",                                /* JavaScript's and jq's */
    "=~",                                   /* Bash's and Perl's */
    "startswith(", "endswith(", "includes(", "contains(", NULL};
/* A command that runs only passive programs can still allow or deny a call. */
static const char *const verdicts[] = {
    "`",        /* It runs a further command. */
    "decision", /* It prints "decision" or "permissionDecision". */
    "halt",     /* jq's halt_error sets the exit status. */
    " -e",      /* So does jq -e. */
    NULL};
/* These programs only print or record. They must match a whole word, in its case. */
static const char passive_programs[] = "echo printf cat tee date logger true exit jq";
/* An event concerns a tool call, as PostToolUse and beforeMCPExecution do. */
static const char *const tool_events[] = {"tool", "mcp", "permission", NULL};
/* An event comes before the call runs, as PreToolUse and PermissionRequest do. */
static const char *const early_events[] = {"pre", "before", "request", NULL};
/* A matcher or an event is meant for MCP tools. Kiro writes those as @server/tool. */
static const char *const mcp_matchers[] = {"mcp", "@", NULL};

/* The keys of a handler that hold what it runs. */
static const char *const code_keys[] = {"command", "exec",    "bash",   "powershell", "linux",
                                        "osx",     "windows", "prompt", NULL};

typedef mw_permission_reader reader;

/* What the handlers under one matcher were seen to do. */
typedef struct behaviour {
    bool may_judge;
    bool matches_mcp_names;
} behaviour;

static bool has_any(mw_str text, const char *const *parts)
{
    while (*parts && !mw_find_nocase(text, mw_cstr(*parts)))
        parts++;
    return *parts != NULL;
}

/* Matchers. */

/* Returns whether the matcher catches every tool of `server`. */
static bool add_matcher_for(reader *self, mw_str matcher, const char *server)
{
    self->met_whole_server = false;
    mw_collect_rule(self, MW_PERMISSION_REGEX, matcher, self->client->id, server);
    /* The hooks of some clients see other names than the model does. */
    const mw_ai_client *client = self->client;
    if (client->permissions.hook_prefix)
        mw_collect_rule(self, MW_PERMISSION_REGEX, matcher, NULL, client->permissions.hook_prefix);
    else if (client != mw_most_copied_client)
        mw_collect_rule(self, MW_PERMISSION_REGEX, matcher, mw_most_copied_client->id, server);
    return self->met_whole_server;
}

static void add_matcher(reader *self, mw_str matcher)
{
    if (matcher.len == 0 || mw_str_is(matcher, "*"))
        return;
    if (matcher.len > MW_LONGEST_RULE) {
        mw_collect_text(self, matcher);
        return;
    }
    if (mw_starts_with(matcher, "@")) {
        mw_collect_name(self, matcher, MW_NAMES_QUALIFIED);
        return;
    }
    add_matcher_for(self, matcher, self->entry ? self->entry : MW_ARBITRARY_NAME);
    if (self->entry || !has_any(matcher, MW_WORDS("_", "-")))
        return;
    /* Any start of a word in the matcher may be the server's name. */
    for (mw_str rest = matcher, word; mw_next_run(&rest, MW_NAME_SYMBOLS, &word);) {
        word = mw_str_skip(word, mw_prefix_length(word, MW_WORDS("mcp__", "mcp_", "_")));
        for (size_t len = 1; len <= word.len; len++)
            if ((len == word.len || !mw_is_alnum(word.ptr[len])) && mw_is_alnum(word.ptr[len - 1]))
                add_matcher_for(self, matcher,
                                mw_str_dup(self->scratch, (mw_str){word.ptr, len}).ptr);
    }
}

/* Returns the server that a word of a matcher may stand for, or NULL if the word names a tool. */
static const char *server_in(reader *self, mw_str word)
{
    bool closed = mw_ends_with(word, "_");
    bool doubled = mw_starts_with(word, "mcp__");
    word = mw_str_skip(word, mw_prefix_length(word, MW_WORDS("mcp__", "mcp_")));
    while (mw_ends_with(word, "_"))
        word.len--;
    bool goes_on = mw_find(word, doubled || closed ? MW_STR("__") : MW_STR("_"));
    return word.len == 0 || goes_on ? NULL : mw_str_dup(self->scratch, word).ptr;
}

/* Whether a word of a matcher is a server in a spelling that has no prefix, as hub in hub-.* is. */
static bool covers_without_prefix(reader *self, mw_str matcher, mw_str word)
{
    const mw_presentation *view = &self->client->model_view;
    if (view->prefix || !view->separator || !mw_is_alnum(*word.ptr))
        return false;
    word.len -= mw_ends_with(word, view->separator) ? strlen(view->separator) : 0;
    mw_permission_rule rule = {.kind = MW_PERMISSION_REGEX,
                               .pattern = matcher,
                               .client = self->client->id,
                               .server = mw_str_dup(self->scratch, word).ptr};
    return mw_regex_search(matcher.ptr, word) == MW_REGEX_NO &&
           mw_is_for_whole_server(&rule, self->scratch);
}

/* Whether a matcher catches every tool of a server that may be ours. */
static bool covers(reader *self, mw_str matcher)
{
    if (matcher.len == 0 || mw_str_is(matcher, "*") || matcher.len > MW_LONGEST_RULE)
        return true;
    if (mw_starts_with(matcher, "@")) {
        matcher.len -= mw_ends_with(matcher, "/*") ? strlen("/*") : 0;
        return !has_any(matcher, MW_WORDS("/", "@builtin")) && mw_names_our_server(self, matcher);
    }
    if (add_matcher_for(self, matcher, self->entry ? self->entry : MW_ARBITRARY_NAME))
        return true;
    const char *shared_name = self->client->permissions.hook_tool;
    if (shared_name && mw_regex_search(matcher.ptr, mw_cstr(shared_name)) != MW_REGEX_NO)
        return true;
    if (self->entry)
        return false;
    bool has_prefix = mw_find(matcher, MW_STR("mcp")) != NULL;
    for (mw_str rest = matcher, word; mw_next_run(&rest, MW_NAME_SYMBOLS, &word);) {
        if (covers_without_prefix(self, matcher, word))
            return true;
        const char *server = has_prefix ? server_in(self, word) : NULL;
        /* A word that the matcher accepts on its own, as Bash in Bash|mcp__a__b, is a tool. */
        if (server && mw_regex_search(matcher.ptr, mw_cstr(server)) == MW_REGEX_NO &&
            add_matcher_for(self, matcher, server))
            return true;
    }
    return false;
}

/* Whether a matcher that covers a server is meant for MCP tools, and not simply for all tools. */
static bool singles_out_mcp(reader *self, mw_str matcher)
{
    if (has_any(matcher, mcp_matchers))
        return true;
    return !self->client->model_view.prefix && matcher.len > 0 && !mw_str_is(matcher, "*") &&
           mw_regex_search(matcher.ptr, MW_STR(MW_ARBITRARY_NAME)) == MW_REGEX_NO;
}

/* Commands and their scripts. */

/* Whether code may pick MCP tools by a pattern. Whole names in it are collected anyway. */
static bool matches_mcp_names(mw_str text)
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
        mw_next_run(&from, MW_NAME_SYMBOLS, &word);
        if (!mw_starts_with(word, "mcp__") || mw_ends_with(word, "__") ||
            !mw_find(mw_str_skip(word, strlen("mcp__")), MW_STR("__")))
            return true;
        has_names = true;
        rest = from;
    }
    return has_names && has_any(text, pattern_tests);
}

static void add_code(reader *self, behaviour *seen, mw_str text)
{
    mw_collect_text(self, text);
    seen->matches_mcp_names |= matches_mcp_names(text);
}

static void read_script(reader *self, behaviour *seen, const char *path)
{
    if (!path || mw_file_kind_of(path) != MW_FILE_REGULAR)
        return;
    const char *key = mw_format(self->scratch, "%s\n%s\n%s", self->client->id, self->file, path);
    behaviour *known = mw_map_get(&self->scripts, mw_cstr(key));
    if (!known && (known = mw_new(self->scratch, behaviour))) {
        mw_str text;
        mw_map_put(self->scratch, &self->scripts, mw_cstr(key), known);
        if (mw_file_read(&text, self->scratch, path, LARGEST_SCRIPT, NULL) == MCPW_OK &&
            !memchr(text.ptr, '\0', text.len))
            add_code(self, known, text);
    }
    seen->matches_mcp_names |= known && known->matches_mcp_names;
}

/* Variables in the word are taken to stand for a project, the home folder or the hook's own. */
static void read_scripts_named(reader *self, behaviour *seen, const char *word)
{
    const char *slash = strpbrk(word, "/\\");
    const char *path = slash && mw_is_one_of(*word, "$~%") ? slash + 1 : word;
    if ((!slash && !strchr(word, '.')) || mw_path_is_on_share(path))
        return;
    const char *folder = mw_path_parent(self->scratch, self->file);
    const char *bases[] = {self->finder.view.ctx->home, folder,
                           folder ? mw_path_parent(self->scratch, folder) : NULL};
    for (size_t i = 0; i < MW_COUNT(bases); i++)
        if (bases[i])
            read_script(self, seen, mw_path_resolve(self->scratch, bases[i], path));
    mw_each(plugin, &self->finder.plugins)
        if (mw_path_within(self->file, *plugin))
            read_script(self, seen, mw_path_resolve(self->scratch, *plugin, path));
    mw_each(project, &self->finder.projects)
        read_script(self, seen, mw_path_resolve(self->scratch, *project, path));
}

static void read_scripts_in(reader *self, behaviour *seen, mw_str command, mw_shell shell)
{
    for (mw_str rest = command; rest.len > 0; rest = mw_str_skip(rest, 1)) {
        mw_auto(mw_buf) word = {0};
        mw_shell_take_word(&word, &rest, shell, ";|&");
        read_scripts_named(self, seen, mw_buf_keep(self->scratch, &word).ptr);
    }
}

/* A hook for all tools may pick some by itself, in its command or in a script. */
static void add_command(reader *self, behaviour *seen, mw_str command)
{
    if (command.len == 0)
        return;
    add_code(self, seen, command);
    read_scripts_in(self, seen, command, MW_SHELL_POSIX);
    /* There a hook runs in Git Bash, or in a shell to which a backslash is part of a path. */
    if (self->finder.view.ctx->platform == MCPW_PLATFORM_WINDOWS)
        read_scripts_in(self, seen, command, MW_SHELL_CMD);
}

/* Whether a command does the same for every call, such as writing it to a log. */
static bool is_passive(mw_str command)
{
    if (has_any(command, verdicts))
        return false;
    bool starts = true;
    for (mw_str rest = command, word; rest.len > 0; rest = mw_str_skip(rest, 1)) {
        mw_str ahead = rest;
        if (starts && !mw_is_space(*rest.ptr) && !mw_is_one_of(*rest.ptr, "&|")) {
            mw_next_run(&ahead, MW_NAME_SYMBOLS, &word);
            if (!mw_is_listed(word, passive_programs) || word.ptr != rest.ptr)
                return false;
            starts = false;
        }
        starts |= mw_is_one_of(*rest.ptr, ";|&(\n");
    }
    return true;
}

static void add_handler(reader *self, behaviour *seen, const mw_node *handler)
{
    behaviour own = {.may_judge = mw_get(handler, "url") || mw_get(handler, "tool")};
    for (const char *const *key = code_keys; *key; key++) {
        mw_str text = mw_string_bytes(mw_get(handler, *key));
        add_command(self, &own, text);
        own.may_judge |= !is_passive(text);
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
        seen->matches_mcp_names |= own.matches_mcp_names;
    }
}

/* Events. */

/* A matcher with a list of handlers, or with the keys of a single one beside it. */
static void add_group(reader *self, mw_str event, const mw_node *group)
{
    mw_str matcher = mw_string_bytes(mw_get(group, "matcher"));
    behaviour seen = {0};
    add_matcher(self, matcher);
    add_handler(self, &seen, group);
    add_handler(self, &seen, mw_get(group, "action"));
    mw_each_child(handler, mw_get(group, "hooks")) {
        add_handler(self, &seen, handler);
        add_matcher(self, mw_string_bytes(mw_get(handler, "matcher")));
    }
    bool comes_first = has_any(event, early_events);
    if (comes_first && seen.may_judge &&
        (seen.matches_mcp_names || singles_out_mcp(self, matcher) ||
         has_any(event, mcp_matchers)) &&
        covers(self, matcher))
        mw_collect_all_tools(self, why_all);
}

void mw_collect_hooks(reader *self, const mw_node *events)
{
    mw_each_child(event, events) {
        /* In a list, an item is a hook that names its own event, or a further map of events. */
        const mw_node *trigger = mw_get(event, "trigger");
        mw_str name = trigger ? mw_string_bytes(trigger) : event->key;
        if (name.len == 0 || mw_str_is(name, "hooks"))
            mw_collect_hooks(self, event);
        else if (!has_any(name, tool_events))
            continue;
        else if (event->kind == MW_OBJECT)
            add_group(self, name, event);
        else
            mw_each_child(group, event)
                add_group(self, name, group);
    }
}

void mw_collect_script(reader *self, mw_str code)
{
    behaviour seen = {0};
    add_code(self, &seen, code);
    if (seen.matches_mcp_names)
        mw_collect_all_tools(self, why_all);
}

static mw_str unquoted(reader *self, mw_str value)
{
    value = mw_trim(value);
    if (value.len > 1 && mw_is_one_of(*value.ptr, "\"'") && value.ptr[value.len - 1] == *value.ptr)
        value = (mw_str){value.ptr + 1, value.len - 2};
    return mw_str_dup(self->scratch, value);
}

/* A line is a matcher, or else is taken for a command. */
void mw_collect_yaml_hooks(reader *self, mw_str text)
{
    bool comes_first = false;
    for (mw_str line; mw_split(&text, '\n', &line);) {
        if (has_any(line, MW_WORDS("ToolUse", "PermissionRequest")))
            comes_first = has_any(line, MW_WORDS("PreToolUse", "PermissionRequest"));
        mw_str key = mw_until(line, ":");
        mw_str value = unquoted(self, key.len < line.len ? mw_str_skip(line, key.len + 1) : line);
        behaviour seen = {0};
        if (mw_ends_with(key, " matcher")) {
            add_matcher(self, value);
            seen.matches_mcp_names = singles_out_mcp(self, value) && covers(self, value);
        } else {
            add_code(self, &seen, line);
            add_command(self, &seen, value);
        }
        if (comes_first && seen.matches_mcp_names)
            mw_collect_all_tools(self, why_all);
    }
}
