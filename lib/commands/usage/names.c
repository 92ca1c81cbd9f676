/* From the name in a transcript back to a server and a tool. */
#include "commands/usage/names.h"

#include "clients/presentation.h"

enum {
    MOST_SPLITS = 12
};

/* How much a reading is preferred among those of which equally much is known. */
enum {
    NEVER = -1000, /* only a key */
    IF_KNOWN = -300,
    UNLIKELY = 0,
    PLAIN = 1,
    ROUTED = 2,
    ROUTED_TO_SERVER = 3,
    OTHER_SERVER_IS_KNOWN = 10,
    ENTRY_IS_KNOWN = 100,
    TOOL_IS_KNOWN = 400,
};

/* Other programs join names in all manners, so their keys follow the rule that loses most. */
static const mw_presentation *rule_of(mw_writer writer)
{
    static const mw_presentation lossiest = {
        .prefix = "mcp__", .separator = "__", .symbols = "_", .replacement = '_'};
    const mw_ai_client *client = mw_writer_client(writer);
    return client ? &client->model_view : &lossiest;
}

/* The presented name, but never shortened. */
static const char *key_of(mw_arena *arena, mw_writer writer, const char *server, const char *tool)
{
    mw_presentation rule = *rule_of(writer);
    rule.name_limit = 0;
    return mw_presented_name(arena, &rule, server, NULL, tool ? tool : "");
}

/* What is left of a server's name where the middle of each of its tools' names is elided. */
static const char *elided_start(mw_arena *arena, const mw_presentation *rule, const char *name)
{
    size_t kept = (rule->name_limit - strlen("...")) / 2;
    return rule->overflow == MW_OVERFLOW_ELIDED && strlen(name) > kept
               ? mw_format(arena, "%.*s...", (int)kept, name)
               : NULL;
}

mw_strings mw_keys_of(mw_arena *arena, mw_writer writer, const char *server, const char *tool)
{
    const mw_presentation *rule = rule_of(writer);
    const char *whole = key_of(arena, writer, server, tool);
    const char *other = NULL;
    if (writer == MCPW_TRANSCRIPT_SIMPLE && tool)
        other = key_of(arena, writer, "", tool);
    else if (rule->overflow == MW_OVERFLOW_ELIDED)
        other = tool ? mw_presented_name(arena, rule, server, NULL, tool)
                     : elided_start(arena, rule, whole);
    mw_strings keys = {0};
    mw_push(arena, &keys, whole);
    if (other && !mw_equal(other, whole))
        mw_push(arena, &keys, other);
    const char *proxied = key_of(arena, writer, mw_server_label(arena, server), tool);
    if (!mw_strv_has(mw_strv(&keys), proxied))
        mw_push(arena, &keys, proxied);
    return keys;
}

static const char *exact_key(mw_arena *arena, const char *server, const char *tool)
{
    return mw_format(arena, "%s\n%s", server, tool ? tool : "");
}

void mw_glossary_add(mw_glossary *glossary, mw_known known)
{
    mw_arena *arena = glossary->arena;
    mw_strings keys = mw_keys_of(arena, glossary->writer, known.server, known.tool);
    mw_push(arena, &keys, exact_key(arena, known.server, known.tool));
    mw_each(key, &keys) {
        mw_known *first = mw_map_get(&glossary->known, mw_cstr(*key));
        mw_known *copy = mw_new(arena, mw_known);
        if (!copy)
            return;
        *copy = known;
        if (first) {
            copy->namesake = first->namesake;
            first->namesake = copy;
        } else {
            mw_map_put(arena, &glossary->known, mw_cstr(*key), copy);
        }
    }
}

/* The length of the "_read" or "_write2" that ends the name of a group, or 0. */
static size_t group_suffix(mw_str name)
{
    mw_str stem = name;
    while (stem.len > 0 && mw_is_digit(stem.ptr[stem.len - 1]))
        stem.len--;
    const char *suffix = mw_ends_with(stem, "_read") ? "_read" : "_write";
    return mw_ends_with(stem, suffix) ? name.len - stem.len + strlen(suffix) : 0;
}

const char *mw_routing_key(mw_str name)
{
    if (mw_ends_with(name, "call_tool") || mw_ends_with(name, "call_readonly"))
        return "name";
    return group_suffix(name) > 0 ? "action" : NULL;
}

typedef struct interpreter {
    const mw_glossary *glossary;
    mw_arena *arena;
    const mw_spelling *spelling;
    mw_list(mw_reading) readings;
} interpreter;

static const mw_known *look_up(const interpreter *self, const char *server, const char *tool)
{
    const mw_map *known = &self->glossary->known;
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

static void add(interpreter *self, mw_reading reading)
{
    if (self->spelling->is_feature)
        reading.tool = "";
    if (names_entry(self, reading.server, reading.entry))
        reading.server = reading.entry;
    reading.known_entry = look_up(self, reading.entry, NULL);
    reading.known_server = look_up(self, reading.server, NULL);
    reading.known_tool = look_up(self, reading.server, reading.tool);
    if (reading.known_tool) {
        reading.preference += TOOL_IS_KNOWN;
        reading.is_plumbing &= reading.preference < 0;
    }
    if (reading.known_entry)
        reading.preference += ENTRY_IS_KNOWN;
    if (reading.known_server && !mw_equal(reading.server, reading.entry))
        reading.preference += OTHER_SERVER_IS_KNOWN;
    mw_push(self->arena, &self->readings, reading);
}

static mw_reading reading_of(const char *entry, const char *server, const char *tool,
                             int preference)
{
    return (mw_reading){.entry = entry, .server = server, .tool = tool, .preference = preference};
}

static const char *part(const interpreter *self, const char *start, const char *end)
{
    return mw_str_dup(self->arena, mw_str_between(start, end)).ptr;
}

/* In front of several servers, our proxy calls a tool `server__tool`. */
static void add_qualified(interpreter *self, const char *entry, const char *name, int preference)
{
    const char *at = name;
    for (int i = 0; i < MOST_SPLITS && *at && (at = strstr(at + 1, "__")) && at[2]; i++)
        add(self, reading_of(entry, part(self, name, at), at + 2, preference));
}

static void add_dispatched(interpreter *self, const char *entry, const char *inner)
{
    mw_arena *arena = self->arena;
    mw_writer writer = self->spelling->writer;
    const char *prefixes[] = {key_of(arena, writer, entry, NULL),
                              mw_format(arena, "mcp__%s__", entry)};
    for (size_t i = 0; i < MW_COUNT(prefixes); i++) {
        if (mw_starts_with(mw_cstr(inner), prefixes[i]) && inner[strlen(prefixes[i])]) {
            add(self, reading_of(entry, entry, inner, IF_KNOWN));
            inner += strlen(prefixes[i]);
        }
    }
    add(self, reading_of(entry, entry, inner, ROUTED));
    add_qualified(self, entry, inner, ROUTED_TO_SERVER);
}

/* The proxy puts this in front of a tool of its own whose name is taken. */
static const char *without_mark(const char *name)
{
    while (mw_starts_with(mw_cstr(name), "mcpw_"))
        name += strlen("mcpw_");
    return name;
}

static bool is_dispatcher(const char *name)
{
    return mw_equal(name, "call_tool") || mw_equal(name, "call_readonly");
}

static bool is_plumbing(const char *name)
{
    return mw_equal(name, "search_tools") || mw_equal(name, "shell_tools");
}

bool mw_is_proxy_tool(const char *name)
{
    name = without_mark(name);
    return is_dispatcher(name) || is_plumbing(name) || mw_equal(name, "read_ref");
}

/* All that a call of `tool` of the server `entry` may have reached. */
static void add_call(interpreter *self, const char *entry, const char *tool, int preference)
{
    const char *inner = self->spelling->inner.len > 0 ? self->spelling->inner.ptr : NULL;
    mw_str own = mw_cstr(without_mark(tool));
    size_t suffix = group_suffix(own);
    mw_reading direct = reading_of(entry, entry, tool, preference);
    direct.is_plumbing = is_plumbing(own.ptr);
    if (inner && is_dispatcher(own.ptr)) {
        direct.is_plumbing = true;
        add_dispatched(self, entry, inner);
        direct.preference = NEVER;
    } else if (inner && suffix > 0 && suffix < own.len) {
        const char *group = part(self, own.ptr, own.ptr + own.len - suffix);
        mw_reading action = reading_of(entry, group, inner, ROUTED);
        action.is_plumbing = direct.is_plumbing = mw_equal(inner, MW_HELP_ACTION);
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
            add(self, reading_of(part(self, name, at), part(self, name, at), at + len, preference));
        else
            add_call(self, part(self, name, at), at + len, preference);
    }
}

static const char *after(const char *name, const char *prefix)
{
    return prefix && mw_starts_with(mw_cstr(name), prefix) ? name + strlen(prefix) : name;
}

/* Nothing says how the name was made, or that it is an MCP tool's at all. */
static void add_guesses(interpreter *self, const char *name)
{
    static const struct {
        const char *prefix;
        const char *separator;
    } manners[] = {
        {"mcp__", "__"}, {"mcp--", "--"}, {"mcp_", "_"}, {"", "__"}, {"", "_"},
        {"", "-"},       {"", "."},       {"", ":"},     {"", "/"},
    };
    for (size_t i = 0; i < MW_COUNT(manners); i++) {
        if (!mw_starts_with(mw_cstr(name), manners[i].prefix))
            continue;
        bool is_telling = strlen(manners[i].separator) > 1;
        add_splits(self, after(name, manners[i].prefix), manners[i].separator,
                   is_telling ? ROUTED : UNLIKELY);
        if (*manners[i].prefix && self->readings.count > 0)
            break;
    }
    add_call(self, "", name, PLAIN);
}

static void add_readings(interpreter *self)
{
    const mw_spelling *spelling = self->spelling;
    const mw_presentation *rule = rule_of(spelling->writer);
    const char *name = spelling->name.ptr;
    if (spelling->server.len > 0)
        add_call(self, spelling->server.ptr, name, PLAIN);
    else if (spelling->dotted)
        add_splits(self, name, ".", PLAIN);
    else if (spelling->writer == MCPW_TRANSCRIPT_SIMPLE)
        add_guesses(self, name);
    else
        add_splits(self, after(name, rule->prefix), rule->separator, PLAIN);

    /* A name that the client shortened may have lost its separator. */
    const mw_known *whole = mw_map_get(&self->glossary->known, spelling->name);
    if (self->readings.count == 0 && whole && whole->tool)
        add(self, reading_of(whole->server, whole->server, whole->tool, PLAIN));
    if (self->readings.count == 0)
        add(self, reading_of("", "", name, PLAIN));
}

/* Among equals, the longest server that is known, or else the first. */
static bool is_better(const mw_reading *a, const mw_reading *b)
{
    if (a->preference != b->preference)
        return a->preference > b->preference;
    return a->known_entry && strlen(a->entry) > strlen(b->entry);
}

static void add_keys(const interpreter *self, const mw_reading *reading, mw_strings *keys)
{
    mw_arena *arena = self->arena;
    mw_writer writer = self->spelling->writer;
    mw_push(arena, keys, key_of(arena, writer, reading->server, reading->tool));
    if (reading->is_plumbing)
        return;
    mw_push(arena, keys, key_of(arena, writer, reading->server, NULL));
    mw_push(arena, keys, key_of(arena, writer, reading->entry, NULL));
    for (const mw_known *known = reading->known_tool; known; known = known->namesake)
        mw_push(arena, keys, key_of(arena, writer, known->server, NULL));
}

mw_reading mw_interpret(const mw_glossary *glossary, mw_arena *arena, const mw_spelling *spelling,
                        mw_strings *keys)
{
    interpreter self = {.glossary = glossary, .arena = arena, .spelling = spelling};
    add_readings(&self);
    mw_reading best = reading_of("", "", "", 2 * NEVER);
    mw_each(reading, &self.readings)
        if (is_better(reading, &best))
            best = *reading;

    /* Where there is doubt, every reading counts, so that nothing passes for unused that is not. */
    bool is_certain = best.known_tool && mw_equal(best.server, best.entry) && !spelling->inner.len;
    mw_each(reading, &self.readings) {
        bool is_rival = !mw_equal(reading->entry, best.entry);
        if (!is_certain && !(is_rival && (best.known_tool || best.is_plumbing || !*reading->entry)))
            add_keys(&self, reading, keys);
    }
    add_keys(&self, &best, keys);

    const char *start = elided_start(arena, rule_of(spelling->writer), spelling->name.ptr);
    if (start && spelling->server.len == 0 && mw_starts_with(spelling->name, start)) {
        mw_push(arena, keys, spelling->name.ptr);
        mw_push(arena, keys, start);
    }
    return best;
}
