/* Maps the name in a transcript back to a server and a tool. */
#include "commands/usage/names.h"

#include "clients/launch/serve.h"
#include "clients/presentation.h"
#include "core/base/unicode.h"

enum {
    MOST_SPLITS = 12
};

/* These weights rank the matches of a name. The highest sum is shown in the report. */
enum {
    NEVER = -1000, /* Such a match only adds keys. */
    IF_KNOWN = -300,
    UNLIKELY = 0,
    PLAIN = 1,
    ROUTED = 2,
    ROUTED_TO_SERVER = 3,
    OTHER_SERVER_IS_KNOWN = 10,
    ENTRY_IS_KNOWN = 100,
    TOOL_IS_KNOWN = 400,
};

/* Other programs join names in many ways, and Cursor with no separator, so their keys follow the
 * rule that loses most. */
static const mw_presentation *rule_of(mw_writer writer)
{
    static const mw_presentation lossiest = {
        .prefix = "mcp__", .separator = "__", .symbols = "_", .replacement = '_'};
    const mw_ai_client *client = mw_writer_client(writer);
    return client && *client->model_view.separator ? &client->model_view : &lossiest;
}

/* Returns the name that the client shows its model, but never shortened. */
static const char *key_of(mw_arena *arena, mw_writer writer, const char *server, const char *tool)
{
    mw_presentation rule = *rule_of(writer);
    if (rule.server_length > 0 && tool) {
        /* Where the client cuts a tool's name depends on a label that only the server knows. */
        size_t longest_start = strlen(rule.prefix) + rule.server_length + strlen("2_");
        tool =
            mw_str_dup(arena, mw_utf8_prefix(mw_cstr(tool), rule.name_limit - longest_start)).ptr;
    }
    rule.name_limit = rule.server_length = 0;
    rule.overflow = MW_OVERFLOW_KEPT;
    return mw_presented_name(arena, &rule, server, NULL, tool ? tool : "");
}

/* Returns what is left of a server's name when the client shortens its tools' names. */
static const char *elided_start(mw_arena *arena, const mw_presentation *rule, const char *name)
{
    size_t before_hash = rule->name_limit - strlen("_12345678");
    if (rule->overflow == MW_OVERFLOW_HASHED && strlen(name) > before_hash)
        return mw_format(arena, "%.*s", (int)before_hash, name);
    size_t kept = (rule->name_limit - strlen("...")) / 2;
    return rule->overflow == MW_OVERFLOW_ELIDED && strlen(name) > kept
               ? mw_format(arena, "%.*s...", (int)kept, name)
               : NULL;
}

static void add_key(mw_arena *arena, mw_strings *keys, const char *key)
{
    if (key && !mw_strv_has(mw_strv(keys), key))
        mw_push(arena, keys, key);
}

mw_strings mw_keys_of(mw_arena *arena, mw_writer writer, const char *server, const char *tool)
{
    const mw_presentation *rule = rule_of(writer);
    const char *whole = key_of(arena, writer, server, tool);
    const char *other = NULL;
    if (writer == MCPW_TRANSCRIPT_SIMPLE && tool)
        other = key_of(arena, writer, "", tool);
    else if (rule->overflow == MW_OVERFLOW_ELIDED || rule->overflow == MW_OVERFLOW_HASHED)
        other = tool ? mw_presented_name(arena, rule, server, NULL, tool)
                     : elided_start(arena, rule, whole);
    mw_strings keys = {0};
    add_key(arena, &keys, whole);
    add_key(arena, &keys, other);
    /* The proxy may have put a hash into the server's label, the tool's name or both. */
    const char *labels[] = {mw_server_label(arena, server), mw_hashed_server_label(arena, server)};
    for (size_t i = 0; i < MW_COUNT(labels); i++) {
        add_key(arena, &keys, key_of(arena, writer, labels[i], tool));
        const char *name = mw_hashed_tool_name(arena, labels[i], server, tool ? tool : "");
        size_t kept = MW_MIN(strlen(labels[i]), (size_t)MW_LONGEST_CUT_LABEL);
        mw_str rest = mw_str_skip(mw_cstr(name), kept + strlen(MW_NAME_SEPARATOR));
        const char *label = mw_format(arena, "%.*s", (int)kept, name);
        add_key(arena, &keys, key_of(arena, writer, label, tool ? rest.ptr : NULL));
    }
    return keys;
}

static const char *exact_key(mw_arena *arena, const char *server, const char *tool)
{
    return mw_format(arena, "%s\n%s", server, tool ? tool : "");
}

void mw_known_names_add(mw_known_names *known_names, mw_known known)
{
    mw_arena *arena = known_names->arena;
    mw_strings keys = mw_keys_of(arena, known_names->writer, known.server, known.tool);
    mw_push(arena, &keys, exact_key(arena, known.server, known.tool));
    mw_each(key, &keys) {
        mw_known *first = mw_map_get(&known_names->known, mw_cstr(*key));
        mw_known *copy = mw_new(arena, mw_known);
        if (!copy)
            return;
        *copy = known;
        if (first) {
            copy->namesake = first->namesake;
            first->namesake = copy;
        } else {
            mw_map_put(arena, &known_names->known, mw_cstr(*key), copy);
        }
    }
}

/* Returns the length of the "_read" or "_write2" that ends the name of a group, or 0. */
static size_t group_suffix(mw_str name)
{
    mw_str stem = name;
    while (stem.len > 0 && mw_is_digit(stem.ptr[stem.len - 1]))
        stem.len--;
    const char *suffix = mw_ends_with(stem, MW_GROUP_READ) ? MW_GROUP_READ : MW_GROUP_WRITE;
    return mw_ends_with(stem, suffix) ? name.len - stem.len + strlen(suffix) : 0;
}

const char *mw_routing_key(mw_str name)
{
    if (mw_ends_with(name, MW_TOOL_CALL) || mw_ends_with(name, MW_TOOL_CALL_READONLY))
        return "name";
    return group_suffix(name) > 0 ? "action" : NULL;
}

typedef struct interpreter {
    const mw_known_names *known_names;
    mw_arena *arena;
    const mw_logged_name *spelling;
    mw_list(mw_name_match) matches;
} interpreter;

static const mw_known *look_up(const interpreter *self, const char *server, const char *tool)
{
    const mw_map *known = &self->known_names->known;
    const mw_known *found = mw_map_get(known, mw_cstr(exact_key(self->arena, server, tool)));
    if (!found)
        found =
            mw_map_get(known, mw_cstr(key_of(self->arena, self->spelling->writer, server, tool)));
    return found && !found->tool == !tool ? found : NULL;
}

/* Whether a name that our proxy wrote stands for the entry's own. */
static bool names_entry(const interpreter *self, const char *label, const char *entry)
{
    mw_arena *arena = self->arena;
    mw_writer writer = self->spelling->writer;
    const char *key = key_of(arena, writer, label, NULL);
    return mw_equal(key, key_of(arena, writer, entry, NULL)) ||
           mw_equal(key, key_of(arena, writer, mw_server_label(arena, entry), NULL));
}

static void add(interpreter *self, mw_name_match match)
{
    if (self->spelling->is_feature)
        match.tool = "";
    if (names_entry(self, match.server, match.entry))
        match.server = match.entry;
    match.known_entry = look_up(self, match.entry, NULL);
    match.known_server = look_up(self, match.server, NULL);
    match.known_tool = look_up(self, match.server, match.tool);
    if (match.known_tool) {
        match.preference += TOOL_IS_KNOWN;
        match.is_discovery &= match.preference < 0;
    }
    if (match.known_entry)
        match.preference += ENTRY_IS_KNOWN;
    if (match.known_server && !mw_equal(match.server, match.entry))
        match.preference += OTHER_SERVER_IS_KNOWN;
    mw_push(self->arena, &self->matches, match);
}

static mw_name_match match_of(const char *entry, const char *server, const char *tool,
                              int preference)
{
    return (mw_name_match){
        .entry = entry, .server = server, .tool = tool, .preference = preference};
}

static const char *part(const interpreter *self, const char *start, const char *end)
{
    return mw_str_dup(self->arena, mw_str_between(start, end)).ptr;
}

/* In front of several servers, our proxy calls a tool `server__tool`. */
static void add_qualified(interpreter *self, const char *entry, const char *name, int preference)
{
    const char *at = name;
    for (int i = 0; i < MOST_SPLITS && *at && (at = strstr(at + 1, MW_NAME_SEPARATOR)) && at[2];
         i++)
        add(self, match_of(entry, part(self, name, at), at + 2, preference));
}

static void add_dispatched(interpreter *self, const char *entry, const char *inner)
{
    mw_arena *arena = self->arena;
    mw_writer writer = self->spelling->writer;
    const char *prefixes[] = {key_of(arena, writer, entry, NULL),
                              mw_format(arena, "mcp__%s__", entry)};
    for (size_t i = 0; i < MW_COUNT(prefixes); i++) {
        if (mw_starts_with(mw_cstr(inner), prefixes[i]) && inner[strlen(prefixes[i])]) {
            add(self, match_of(entry, entry, inner, IF_KNOWN));
            inner += strlen(prefixes[i]);
        }
    }
    add(self, match_of(entry, entry, inner, ROUTED));
    add_qualified(self, entry, inner, ROUTED_TO_SERVER);
}

/* The proxy puts a prefix before a tool of its own whose name is taken. */
static const char *without_mark(const char *name)
{
    while (mw_starts_with(mw_cstr(name), MW_OWN_TOOL_PREFIX))
        name += strlen(MW_OWN_TOOL_PREFIX);
    return name;
}

static bool is_dispatcher(const char *name)
{
    return mw_equal(name, MW_TOOL_CALL) || mw_equal(name, MW_TOOL_CALL_READONLY);
}

static bool is_discovery(const char *name)
{
    return mw_equal(name, MW_TOOL_SEARCH) || mw_equal(name, MW_TOOL_SHELL);
}

bool mw_is_proxy_tool(const char *name)
{
    name = without_mark(name);
    return is_dispatcher(name) || is_discovery(name) || mw_equal(name, MW_TOOL_READ_REF);
}

/* Adds each tool that a call of `tool` of the server `entry` may have reached. */
static void add_call(interpreter *self, const char *entry, const char *tool, int preference)
{
    const char *inner = self->spelling->inner.len > 0 ? self->spelling->inner.ptr : NULL;
    mw_str own = mw_cstr(without_mark(tool));
    size_t suffix = group_suffix(own);
    mw_name_match direct = match_of(entry, entry, tool, preference);
    direct.is_discovery = is_discovery(own.ptr);
    if (inner && is_dispatcher(own.ptr)) {
        direct.is_discovery = true;
        add_dispatched(self, entry, inner);
        direct.preference = NEVER;
    } else if (inner && suffix > 0 && suffix < own.len) {
        const char *group = part(self, own.ptr, own.ptr + own.len - suffix);
        mw_name_match action = match_of(entry, group, inner, ROUTED);
        action.is_discovery = direct.is_discovery = mw_equal(inner, MW_HELP_ACTION);
        add(self, action);
        /* A proxy of one server may have been given another name than that of its entry. */
        action.server = entry;
        action.preference = IF_KNOWN;
        add(self, action);
        direct.preference = names_entry(self, group, entry) ? NEVER : preference;
    }
    add(self, direct);
    add_qualified(self, entry, tool, UNLIKELY);
}

static void add_splits(interpreter *self, const char *name, const char *separator, int preference)
{
    size_t len = strlen(separator);
    const char *at = name;
    for (int i = 0; i < MOST_SPLITS && *at && (at = strstr(at + 1, separator)) && at[len]; i++) {
        if (self->spelling->dotted)
            add(self, match_of(part(self, name, at), part(self, name, at), at + len, preference));
        else
            add_call(self, part(self, name, at), at + len, preference);
    }
}

static const char *after(const char *name, const char *prefix)
{
    return prefix && mw_starts_with(mw_cstr(name), prefix) ? name + strlen(prefix) : name;
}

/* Guesses, because nothing says how the name was made, or that it names an MCP tool at all. */
static void add_guesses(interpreter *self, const char *name)
{
    static const struct {
        const char *prefix;
        const char *separator;
    } conventions[] = {
        {"mcp__", "__"}, {"mcp--", "--"}, {"mcp_", "_"}, {"", "__"}, {"", "_"},
        {"", "-"},       {"", "."},       {"", ":"},     {"", "/"},
    };
    for (size_t i = 0; i < MW_COUNT(conventions); i++) {
        if (!mw_starts_with(mw_cstr(name), conventions[i].prefix))
            continue;
        bool is_distinctive = strlen(conventions[i].separator) > 1;
        add_splits(self, after(name, conventions[i].prefix), conventions[i].separator,
                   is_distinctive ? ROUTED : UNLIKELY);
        if (*conventions[i].prefix && self->matches.count > 0)
            break;
    }
    add_call(self, "", name, PLAIN);
}

/* Cursor puts a scope, and perhaps a folder or a plugin, before a server's name. */
static void add_unscoped(interpreter *self, const char *server, const char *tool)
{
    const mw_ai_client *client = mw_writer_client(self->spelling->writer);
    for (const char *const *scope = client ? client->transcripts.scopes : NULL; scope && *scope;
         scope++) {
        const char *at = mw_starts_with(mw_cstr(server), *scope) ? server : "";
        for (int i = 0; i < MOST_SPLITS && (at = strchr(at, '-')) && *++at; i++)
            add_call(self, at, tool, PLAIN);
    }
}

static void add_matches(interpreter *self)
{
    const mw_logged_name *spelling = self->spelling;
    const mw_presentation *rule = rule_of(spelling->writer);
    const char *name = spelling->name.ptr;
    add_unscoped(self, spelling->server.ptr, name);
    if (spelling->server.len > 0)
        add_call(self, spelling->server.ptr, name, PLAIN);
    else if (spelling->dotted)
        add_splits(self, name, ".", PLAIN);
    else if (spelling->writer == MCPW_TRANSCRIPT_SIMPLE)
        add_guesses(self, name);
    else
        add_splits(self, after(name, rule->prefix), rule->separator, PLAIN);

    /* A name that the client shortened may have lost its separator. */
    const mw_known *whole = mw_map_get(&self->known_names->known, spelling->name);
    if (self->matches.count == 0 && whole && whole->tool)
        add(self, match_of(whole->server, whole->server, whole->tool, PLAIN));
    if (self->matches.count == 0)
        add(self, match_of("", "", name, PLAIN));
}

/* Among equal matches the longest known server wins, or else the first match. */
static bool is_better(const mw_name_match *a, const mw_name_match *b)
{
    if (a->preference != b->preference)
        return a->preference > b->preference;
    return a->known_entry && strlen(a->entry) > strlen(b->entry);
}

static void add_keys(const interpreter *self, const mw_name_match *match, mw_strings *keys)
{
    mw_arena *arena = self->arena;
    mw_writer writer = self->spelling->writer;
    mw_push(arena, keys, key_of(arena, writer, match->server, match->tool));
    if (match->is_discovery)
        return;
    const char *server = key_of(arena, writer, match->server, NULL);
    mw_push(arena, keys, server);
    mw_push(arena, keys, key_of(arena, writer, match->entry, NULL));
    for (const mw_known *known = match->known_tool; known; known = known->namesake) {
        /* Under two keys of one server, the call would count twice. */
        mw_strings own = mw_keys_of(arena, writer, known->server, NULL);
        if (!mw_strv_has(mw_strv(&own), server))
            mw_push(arena, keys, key_of(arena, writer, known->server, NULL));
    }
}

mw_name_match mw_interpret(const mw_known_names *known_names, mw_arena *arena,
                           const mw_logged_name *spelling, mw_strings *keys)
{
    interpreter self = {.known_names = known_names, .arena = arena, .spelling = spelling};
    add_matches(&self);
    mw_name_match best = match_of("", "", "", 2 * NEVER);
    mw_each(match, &self.matches)
        if (is_better(match, &best))
            best = *match;

    /* If the name is ambiguous, every match counts, so that no used tool is called unused. */
    bool is_certain = best.known_tool && mw_equal(best.server, best.entry) && !spelling->inner.len;
    mw_each(match, &self.matches) {
        bool is_rival = !mw_equal(match->entry, best.entry);
        if (!is_certain && !(is_rival && (best.known_tool || best.is_discovery || !*match->entry)))
            add_keys(&self, match, keys);
    }
    add_keys(&self, &best, keys);

    const char *start = elided_start(arena, rule_of(spelling->writer), spelling->name.ptr);
    if (start && spelling->server.len == 0 && mw_starts_with(spelling->name, start)) {
        mw_push(arena, keys, spelling->name.ptr);
        mw_push(arena, keys, start);
    }
    return best;
}
