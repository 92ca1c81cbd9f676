/* The servers' tools as a proxy names and defines them. */
#include "gateway/proxy/listing/listing.h"

#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/schema.h"
#include "core/doc/writer.h"
#include "protocol/client/forms.h"

/* Only 2026-07-28 allows another root, and older clients drop the whole list over one. */
static bool is_object_schema(mw_arena *arena, const mw_node *member)
{
    return mw_equal(mw_string(mw_get(mw_json_tree(arena, member->raw, 1), "type")), "object");
}

static mw_route route_of(mw_listing *listing, const mw_listed_server *server, const mw_node *tool,
                         const char *prefix)
{
    mw_arena *arena = &listing->arena;
    const char *own_name = mw_string(mw_get(tool, "name"));
    const mw_node *hints = mw_json_tree(arena, mw_raw(mw_get(tool, "annotations")), 1);
    const mw_node *output = mw_get(tool, "outputSchema");
    mw_route route = {
        .server = server,
        .tool = tool,
        .own_name = own_name,
        .name = mw_listing_name(listing, arena, server, own_name),
        .long_name = *prefix ? mw_format(arena, "%s%s", prefix, own_name) : own_name,
        .aliases = mw_rules_aliases(arena, &server->rules, own_name),
        .marks = mw_marks_of(arena, tool, server->runs_tasks),
        .has_output_schema = mw_is(output, MW_OBJECT) && (listing->settings.is_client_modern ||
                                                          is_object_schema(arena, output)),
        .is_denied = !mw_rules_allow(&server->rules, tool) ||
                     (server->entry && !mcpw_entry_allows_tool(server->entry, own_name)),
        .is_read_only = mw_is_true(mw_get(hints, "readOnlyHint")),
        .is_hidden = mw_rules_hide(&server->rules, listing->settings.ctx, own_name),
    };
    mw_each(alias, &route.aliases)
        *alias = mw_format(arena, "%s%s", prefix, *alias);
    return route;
}

static mw_str own_name_key(mw_arena *arena, const mw_listing *listing,
                           const mw_listed_server *server, const char *own_name)
{
    return mw_cstr(mw_format(arena, "%s %s", mw_listing_label(listing, server), own_name));
}

/* False if the name is taken, or would look like that of another server's tool. */
static bool add_other_name(mw_listing *listing, const mw_route *route, const char *name)
{
    if (mw_map_get(&listing->by_name, mw_cstr(name)) ||
        (listing->server_count > 1 && mw_listing_owner(listing, name) != route->server))
        return false;
    mw_map_put(&listing->arena, &listing->by_name, mw_cstr(name), route);
    return true;
}

static void index_aliases(mw_listing *listing, mw_route *route)
{
    mw_arena *arena = &listing->arena;
    mw_strings free_ones = {0};
    mw_each(alias, &route->aliases) {
        size_t prefix = strlen(route->long_name) - strlen(route->own_name);
        if (arena->failed || !add_other_name(listing, route, *alias))
            continue;
        mw_push(arena, &free_ones, *alias);
        mw_map_put(arena, &listing->by_own_name,
                   own_name_key(arena, listing, route->server, *alias + prefix), route);
    }
    route->aliases = free_ones;
}

/* The first tool of a name keeps it, and a tool's own name comes before any alias. */
static void index_routes(mw_listing *listing)
{
    mw_arena *arena = &listing->arena;
    size_t kept = 0;
    mw_each(route, &listing->routes) {
        if (mw_map_get(&listing->by_name, mw_cstr(route->name)))
            continue;
        mw_route *place = &listing->routes.items[kept++];
        *place = *route;
        mw_map_put(arena, &listing->by_name, mw_cstr(place->name), place);
        mw_map_put(arena, &listing->by_own_name,
                   own_name_key(arena, listing, place->server, place->own_name), place);
    }
    listing->routes.count = kept;
    mw_each(route, &listing->routes)
        (void)add_other_name(listing, route, route->long_name);
    mw_each(route, &listing->routes)
        index_aliases(listing, route);
}

static void add_server(mw_listing *listing, const mw_listed_server *server)
{
    const char *prefix = mw_listing_prefix(listing, &listing->arena, server);
    const char *note = mw_listing_server_note(listing, &listing->arena, server);
    mw_each_child(tool, mw_json_tree(&listing->arena, server->tools, 2)) {
        mw_str name = mw_string_bytes(mw_get(tool, "name"));
        if (name.len == 0 || name.len != strlen(name.ptr))
            continue;
        mw_route route = route_of(listing, server, tool, prefix);
        route.server_note = note;
        mw_push(&listing->arena, &listing->routes, route);
    }
}

void mw_listing_add_routes(mw_listing *listing)
{
    for (size_t i = 0; i < listing->server_count; i++)
        add_server(listing, listing->servers[i]);
    index_routes(listing);
}

bool mw_route_is_named(const mw_route *route, const mw_permissions *permissions)
{
    mw_each(alias, &route->aliases)
        if (mw_permissions_naming(permissions, *alias))
            return true;
    return mw_permissions_naming(permissions, route->name) ||
           (!mw_equal(route->long_name, route->name) &&
            mw_permissions_naming(permissions, route->long_name));
}

static mw_str whole_text(mw_arena *arena, const mw_route *route, mcpw_error **error)
{
    mw_definer *definer = route->server->definer;
    mw_str text = route->tool->raw;
    return !definer || definer->define(&text, arena, definer, route->own_name, error) == MCPW_OK
               ? text
               : MW_STR("");
}

const char *mw_route_fault(mw_arena *arena, const mw_route *route)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_auto(mcpw_error) *error = NULL;
    (void)whole_text(&scratch, route, &error);
    return error ? mw_strdup(arena, error->message) : NULL;
}

const mw_node *mw_route_tree(mw_arena *arena, const mw_route *route)
{
    return mw_json_tree(arena, whole_text(arena, route, NULL), 0);
}

/* Whether one of the names follows a slash, as in a reference that we could not follow. */
static bool points_to_any(mw_str text, const mw_map *names)
{
    mw_str step;
    (void)mw_split(&text, '/', &step);
    while (mw_split(&text, '/', &step))
        if (mw_map_get(names, mw_until(step, "\"\\ ")))
            return true;
    return false;
}

/* The schema stays whole if what remains might still refer to something that was dropped. */
static mw_str without_unused_definitions(mw_arena *arena, mw_str text)
{
    mw_schema schema = mw_schema_index(arena, mw_json_tree(arena, text, 0));
    if (schema.unused_definitions == 0 || arena->failed)
        return text;
    mw_map dropped = {0};
    mw_each(each, &schema.all)
        if (!(*each)->used && mw_subschema_has_role(*each, MW_KEYWORD_DEFINES))
            mw_map_put(arena, &dropped, (*each)->node->key, *each);
    mw_auto(mw_buf) pruned = {0};
    mw_schema_write_pruned(&pruned, &schema);
    return points_to_any(mw_buf_str(&pruned), &dropped) ? text : mw_buf_keep(arena, &pruned);
}

/* Clients drop a whole list over one schema whose root is no object, other servers' tools too. */
static void write_input_schema(mw_buf *out, mw_arena *arena, const mw_node *member)
{
    mw_str text = mw_is(member, MW_OBJECT) ? member->raw : MW_STR("{}");
    if (mw_find(text, MW_STR("\"$defs\"")) || mw_find(text, MW_STR("\"definitions\"")))
        text = without_unused_definitions(arena, text);
    const mw_node *root = mw_json_tree(arena, text, 1);
    if (mw_equal(mw_string(mw_get(root, "type")), "object")) {
        mw_put_json(out, "inputSchema", text);
        return;
    }
    mw_put_object(out, "inputSchema") {
        mw_put_string(out, "type", "object");
        mw_put_members(out, root, MW_WORDS("type"));
    }
}

static bool is_copied(const mw_route *route, const mw_node *member)
{
    return member->kind != MW_NULL && !mw_str_is(member->key, "name") &&
           (!mw_str_is(member->key, "description") || !*route->server_note) &&
           (!mw_str_is(member->key, "outputSchema") || route->has_output_schema);
}

mw_str mw_route_define(mw_arena *arena, const mw_route *route, const char *name)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_auto(mw_buf) text = {0};
    const mw_node *tool = mw_json_tree(&scratch, whole_text(&scratch, route, NULL), 1);
    if (!tool)
        return MW_STR("");
    const char *description = mw_string_bytes(mw_get(tool, "description")).ptr;
    mw_put_object(&text, NULL) {
        mw_put_string(&text, "name", name);
        if (*route->server_note)
            mw_put_string(&text, "description",
                          mw_format(&scratch, "%s%s", route->server_note, description));
        mw_each_child(member, tool) {
            if (mw_str_is(member->key, "inputSchema"))
                write_input_schema(&text, &scratch, member);
            else if (is_copied(route, member))
                mw_put_member(&text, member);
        }
        if (!mw_get(tool, "inputSchema"))
            write_input_schema(&text, &scratch, NULL);
    }
    return mw_mend_tool(arena, mw_buf_keep(arena, &text));
}

static const mw_route *find(const mw_listing *listing, const char *name)
{
    return name ? mw_map_get(&listing->by_name, mw_cstr(name)) : NULL;
}

const mw_route *mw_listing_find(const mw_listing *listing, const mw_listed_server *server,
                                const char *own_name)
{
    mw_auto(mw_arena) arena = {0};
    return mw_map_get(&listing->by_own_name, own_name_key(&arena, listing, server, own_name));
}

/* "server.tool", "server__tool" behind anything, or a tool that only one server has. */
static const mw_route *find_by_parts(const mw_listing *listing, const char *name)
{
    mw_auto(mw_arena) arena = {0};
    const mw_route *found = NULL;
    size_t bare_matches = 0;
    for (size_t i = 0; i < listing->server_count; i++) {
        const mw_listed_server *server = listing->servers[i];
        const char *prefix = mw_listing_prefix(listing, &arena, server);
        const char *label = mw_listing_label(listing, server);
        const char *const heads[] = {
            mw_format(&arena, "%s.", server->name),
            mw_format(&arena, "%s" MW_NAME_SEPARATOR, label),
            mw_format(&arena, "%s_", label),
            mw_format(&arena, "%s-", label),
        };
        const mw_route *route = NULL;
        for (size_t k = 0; !route && k < MW_COUNT(heads); k++)
            if (mw_starts_with(mw_cstr(name), heads[k]))
                route = mw_listing_find(listing, server, name + strlen(heads[k]));
        const char *inner = *prefix ? strstr(name, prefix) : NULL;
        if (!route && inner && inner > name && !mw_is_alnum(inner[-1]))
            route = find(listing, inner);
        if (route)
            return arena.failed ? NULL : route;
        route = mw_listing_find(listing, server, name);
        found = route ? route : found;
        bare_matches += route != NULL;
    }
    return bare_matches == 1 && !arena.failed ? found : NULL;
}

/* Exactly one prefix goes, since the tail of an unknown name may well be another tool. */
static const char *without_client_prefix(const char *name)
{
    static const char *const forms[][2] = {{"mcp__", "__"}, {"mcp--", "--"}, {"mcp_", "_"}};
    for (size_t i = 0; i < MW_COUNT(forms); i++) {
        if (!mw_starts_with(mw_cstr(name), forms[i][0]))
            continue;
        const char *end = strstr(name + strlen(forms[i][0]), forms[i][1]);
        return end ? end + strlen(forms[i][1]) : NULL;
    }
    return NULL;
}

const mw_route *mw_listing_resolve(const mw_listing *listing, const char *name)
{
    const mw_route *route = find(listing, name);
    route = route ? route : find(listing, without_client_prefix(name));
    route = route ? route : find_by_parts(listing, name);
    if (!route && without_client_prefix(name))
        route = find_by_parts(listing, without_client_prefix(name));
    /* A server's name may hold the _ that ends the prefix. */
    if (!route && mw_starts_with(mw_cstr(name), "mcp_"))
        route = find_by_parts(listing, name + strlen("mcp_"));
    return route;
}
