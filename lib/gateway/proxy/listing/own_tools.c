/* The definitions of the proxy's own tools. A model pays for each word with every prompt. */
#include "gateway/proxy/listing/listing.h"

#include "core/doc/writer.h"

#define TEXT "{\"type\":\"string\"}"
#define FLAG "{\"type\":\"boolean\"}"
#define ARGUMENTS "\"arguments\":{\"type\":\"object\",\"additionalProperties\":true},\"full\":" FLAG
#define SCHEMA(properties, required) \
    "{\"type\":\"object\",\"properties\":{" properties "},\"required\":[\"" required "\"]}"
#define CALL_SCHEMA SCHEMA("\"name\":" TEXT "," ARGUMENTS, "name")
#define GROUP_SCHEMA SCHEMA("\"action\":" TEXT "," ARGUMENTS ",\"help\":" FLAG, "action")
#define GROUP_MANUAL "help: define the action instead. full: do not trim."

static const struct own_row {
    const char *name;
    const char *description;
    const char *schema;
    bool is_read_only;
} own_rows[] = {
    [MW_OWN_SEARCH] = {MW_TOOL_SEARCH,
                       "Find tools by what they do. An exact name gives the full definition.",
                       SCHEMA("\"query\":" TEXT, "query"), true},
    [MW_OWN_CALL_READONLY] = {MW_TOOL_CALL_READONLY, "Call a tool that is marked read-only.",
                              CALL_SCHEMA, true},
    [MW_OWN_CALL] = {MW_TOOL_CALL, "Call any tool by name. full: do not trim the result.",
                     CALL_SCHEMA, false},
    [MW_OWN_READ_REF] =
        {MW_TOOL_READ_REF,
         "Read a partial result by path (a[0].b), range (5-9, -20), regex match or sql (table t).",
         SCHEMA("\"ref\":" TEXT ",\"path\":" TEXT ",\"range\":" TEXT ",\"match\":" TEXT
                ",\"sql\":" TEXT,
                "ref"),
         true},
    [MW_OWN_SHELL] = {MW_TOOL_SHELL, "Get the shell commands that find and call the tools of",
                      "{\"type\":\"object\",\"properties\":{}}", true},
    [MW_OWN_READ_GROUP] = {MW_GROUP_READ, "Run a read-only action. " GROUP_MANUAL, GROUP_SCHEMA,
                           true},
    [MW_OWN_WRITE_GROUP] = {MW_GROUP_WRITE, "Run an action. " GROUP_MANUAL, GROUP_SCHEMA, false},
};

static const char *free_name(const mw_listing *listing, mw_arena *arena, const char *name)
{
    while (mw_map_get(&listing->by_name, mw_cstr(name)) && !arena->failed)
        name = mw_format(arena, MW_OWN_TOOL_PREFIX "%s", name);
    return name;
}

const char *mw_own_name(const mw_listing *listing, mw_arena *arena, mw_own_kind kind)
{
    return free_name(listing, arena, own_rows[kind].name);
}

/* Whether it may hand over what a tool has brought from the open world. */
static bool is_open_world(const mw_listing *listing, mw_own_kind kind,
                          const mw_listed_server *server)
{
    if (kind == MW_OWN_SEARCH || kind == MW_OWN_SHELL)
        return false;
    bool only_reads = kind == MW_OWN_CALL_READONLY || kind == MW_OWN_READ_GROUP;
    mw_each(route, &listing->routes)
        if (route->marks.set & MW_MARK_OPEN_WORLD && !route->is_denied &&
            (!server || route->server == server) && (route->is_read_only || !only_reads))
            return true;
    return false;
}

mw_own_tool mw_own_define(const mw_listing *listing, mw_arena *arena, mw_own_kind kind,
                          const mw_listed_server *server, unsigned number, const char *more)
{
    const struct own_row *row = &own_rows[kind];
    const char *name = row->name;
    if (server)
        name = mw_format(arena, "%s%s%.0u", mw_listing_label(listing, server), name,
                         number > 1 ? number : 0);
    name = free_name(listing, arena, name);
    const char *note = server ? mw_listing_server_note(listing, arena, server) : "";

    mw_auto(mw_buf) text = {0};
    bool is_open = is_open_world(listing, kind, server);
    mw_put_object(&text, NULL) {
        mw_put_string(&text, "name", name);
        mw_put_string(&text, "description",
                      mw_format(arena, "%s%s%s", note, row->description, more));
        mw_put_json(&text, "inputSchema", mw_cstr(row->schema));
        if (row->is_read_only || is_open)
            mw_put_object(&text, "annotations") {
                if (row->is_read_only)
                    mw_put_bool(&text, "readOnlyHint", true);
                if (is_open)
                    mw_put_bool(&text, "openWorldHint", true);
            }
    }
    return (mw_own_tool){kind, name, mw_buf_keep(arena, &text).ptr, server};
}
