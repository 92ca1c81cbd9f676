/* The servers' tools as a proxy names and defines them. */
#include "gateway/proxy/menu.h"

#include "core/doc/json.h"
#include "core/doc/members.h"
#include "core/doc/schema.h"

/* Only 2026-07-28 allows another root, and older clients drop the whole list over one. */
static bool is_object_schema(mw_arena *arena, const mw_node *member)
{
    return mw_equal(mw_string(mw_get(mw_json_tree(arena, member->raw, 1), "type")), "object");
}

static mw_route route_of(mw_menu *menu, const mw_shelf *shelf, const mw_node *tool,
                         const char *prefix)
{
    mw_arena *arena = &menu->arena;
    const char *own_name = mw_string(mw_get(tool, "name"));
    const mw_node *hints = mw_json_tree(arena, mw_raw(mw_get(tool, "annotations")), 1);
    const mw_node *output = mw_get(tool, "outputSchema");
    mw_route route = {
        .shelf = shelf,
        .tool = tool,
        .own_name = own_name,
        .name = mw_menu_name(menu, arena, shelf, own_name),
        .long_name = *prefix ? mw_format(arena, "%s%s", prefix, own_name) : own_name,
        .aliases = mw_rules_aliases(arena, &shelf->rules, own_name),
        .marks = mw_marks_of(arena, tool),
        .has_output_schema = mw_is(output, MW_OBJECT) &&
                             (menu->settings.is_client_modern || is_object_schema(arena, output)),
        .is_denied = !mw_rules_allow(&shelf->rules, own_name) ||
                     (shelf->entry && !mcpw_entry_allows_tool(shelf->entry, own_name)),
        .is_read_only = mw_is_true(mw_get(hints, "readOnlyHint")),
        .is_hidden = mw_rules_hide(&shelf->rules, menu->settings.ctx, own_name),
    };
    mw_each(alias, &route.aliases)
        *alias = mw_format(arena, "%s%s", prefix, *alias);
    return route;
}

static mw_str own_name_key(mw_arena *arena, const mw_menu *menu, const mw_shelf *shelf,
                           const char *own_name)
{
    return mw_cstr(mw_format(arena, "%s %s", mw_menu_label(menu, shelf), own_name));
}

/* False if the name is taken, or would look like that of another server's tool. */
static bool add_other_name(mw_menu *menu, const mw_route *route, const char *name)
{
    if (mw_map_get(&menu->by_name, mw_cstr(name)) ||
        (menu->shelf_count > 1 && mw_menu_owner(menu, name) != route->shelf))
        return false;
    mw_map_put(&menu->arena, &menu->by_name, mw_cstr(name), route);
    return true;
}

static void index_aliases(mw_menu *menu, mw_route *route)
{
    mw_arena *arena = &menu->arena;
    mw_strings free_ones = {0};
    mw_each(alias, &route->aliases) {
        size_t prefix = strlen(route->long_name) - strlen(route->own_name);
        if (arena->failed || !add_other_name(menu, route, *alias))
            continue;
        mw_push(arena, &free_ones, *alias);
        mw_map_put(arena, &menu->by_own_name,
                   own_name_key(arena, menu, route->shelf, *alias + prefix), route);
    }
    route->aliases = free_ones;
}

/* The first tool of a name keeps it, and a tool's own name comes before any alias. */
static void index_routes(mw_menu *menu)
{
    mw_arena *arena = &menu->arena;
    size_t kept = 0;
    mw_each(route, &menu->routes) {
        if (mw_map_get(&menu->by_name, mw_cstr(route->name)))
            continue;
        mw_route *place = &menu->routes.items[kept++];
        *place = *route;
        mw_map_put(arena, &menu->by_name, mw_cstr(place->name), place);
        mw_map_put(arena, &menu->by_own_name,
                   own_name_key(arena, menu, place->shelf, place->own_name), place);
    }
    menu->routes.count = kept;
    mw_each(route, &menu->routes)
        (void)add_other_name(menu, route, route->long_name);
    mw_each(route, &menu->routes)
        index_aliases(menu, route);
}

static void add_shelf(mw_menu *menu, const mw_shelf *shelf)
{
    const char *prefix = mw_menu_prefix(menu, &menu->arena, shelf);
    const char *note = mw_menu_server_note(menu, &menu->arena, shelf);
    mw_each_child(tool, mw_json_tree(&menu->arena, shelf->tools, 2)) {
        mw_str name = mw_string_bytes(mw_get(tool, "name"));
        if (name.len == 0 || name.len != strlen(name.ptr))
            continue;
        mw_route route = route_of(menu, shelf, tool, prefix);
        route.server_note = note;
        mw_push(&menu->arena, &menu->routes, route);
    }
}

void mw_menu_add_routes(mw_menu *menu)
{
    for (size_t i = 0; i < menu->shelf_count; i++)
        add_shelf(menu, menu->shelves[i]);
    index_routes(menu);
}

bool mw_route_is_named(const mw_route *route, const mw_guards *guards)
{
    mw_each(alias, &route->aliases)
        if (mw_guards_naming(guards, *alias))
            return true;
    return mw_guards_naming(guards, route->name) ||
           (!mw_equal(route->long_name, route->name) && mw_guards_naming(guards, route->long_name));
}

const mw_node *mw_route_tree(mw_arena *arena, const mw_route *route)
{
    return mw_json_tree(arena, route->tool->raw, 0);
}

/* Whether one of the names follows a slash, as in a reference that we could not follow. */
static bool points_to_any(mw_str text, const mw_map *names)
{
    mw_str step;
    (void)mw_split(&text, '/', &step);
    while (mw_split(&text, '/', &step)) {
        size_t length = 0;
        while (length < step.len && !mw_is_one_of(step.ptr[length], "\"\\ "))
            length++;
        if (mw_map_get(names, (mw_str){step.ptr, length}))
            return true;
    }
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
    static const char *const type_key[] = {"type", NULL};
    mw_str text = mw_is(member, MW_OBJECT) ? member->raw : MW_STR("{}");
    if (mw_find(text, MW_STR("\"$defs\"")) || mw_find(text, MW_STR("\"definitions\"")))
        text = without_unused_definitions(arena, text);
    const mw_node *root = mw_json_tree(arena, text, 1);
    if (mw_equal(mw_string(mw_get(root, "type")), "object")) {
        mw_write_member(out, "inputSchema", text);
        return;
    }
    mw_buf_puts(out, "\"inputSchema\":{\"type\":\"object\",");
    mw_write_members(out, root, type_key);
    mw_write_end(out, '}');
    mw_buf_putc(out, ',');
}

mw_str mw_route_define(mw_arena *arena, const mw_route *route, const char *name)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_auto(mw_buf) text = {0};
    mw_buf_putc(&text, '{');
    mw_write_text_member(&text, "name", mw_cstr(name));
    if (*route->server_note) {
        const char *description = mw_string_bytes(mw_get(route->tool, "description")).ptr;
        mw_write_text_member(&text, "description",
                             mw_cstr(mw_format(&scratch, "%s%s", route->server_note, description)));
    }
    mw_each_child(member, route->tool) {
        if (*route->server_note && mw_str_is(member->key, "description"))
            continue;
        if (mw_str_is(member->key, "inputSchema"))
            write_input_schema(&text, &scratch, member);
        else if (member->kind != MW_NULL && !mw_str_is(member->key, "name") &&
                 (!mw_str_is(member->key, "outputSchema") || route->has_output_schema))
            mw_write_member(&text, member->key.ptr, member->raw);
    }
    if (!mw_get(route->tool, "inputSchema"))
        write_input_schema(&text, &scratch, NULL);
    mw_write_end(&text, '}');
    return mw_buf_keep(arena, &text);
}

static const mw_route *find(const mw_menu *menu, const char *name)
{
    return name ? mw_map_get(&menu->by_name, mw_cstr(name)) : NULL;
}

const mw_route *mw_menu_find(const mw_menu *menu, const mw_shelf *shelf, const char *own_name)
{
    mw_auto(mw_arena) arena = {0};
    return mw_map_get(&menu->by_own_name, own_name_key(&arena, menu, shelf, own_name));
}

/* "server.tool", "server__tool" behind anything, or a tool that only one server has. */
static const mw_route *find_by_parts(const mw_menu *menu, const char *name)
{
    mw_auto(mw_arena) arena = {0};
    const mw_route *found = NULL;
    size_t bare_matches = 0;
    for (size_t i = 0; i < menu->shelf_count; i++) {
        const mw_shelf *shelf = menu->shelves[i];
        const char *prefix = mw_menu_prefix(menu, &arena, shelf);
        const char *label = mw_menu_label(menu, shelf);
        const char *const heads[] = {
            mw_format(&arena, "%s.", shelf->name),
            mw_format(&arena, "%s" MW_NAME_SEPARATOR, label),
            mw_format(&arena, "%s_", label),
            mw_format(&arena, "%s-", label),
        };
        const mw_route *route = NULL;
        for (size_t k = 0; !route && k < MW_COUNT(heads); k++)
            if (mw_starts_with(mw_cstr(name), heads[k]))
                route = mw_menu_find(menu, shelf, name + strlen(heads[k]));
        const char *inner = *prefix ? strstr(name, prefix) : NULL;
        if (!route && inner && inner > name && !mw_is_alnum(inner[-1]))
            route = find(menu, inner);
        if (route)
            return arena.failed ? NULL : route;
        route = mw_menu_find(menu, shelf, name);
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

const mw_route *mw_menu_resolve(const mw_menu *menu, const char *name)
{
    const mw_route *route = find(menu, name);
    route = route ? route : find(menu, without_client_prefix(name));
    route = route ? route : find_by_parts(menu, name);
    if (!route && without_client_prefix(name))
        route = find_by_parts(menu, without_client_prefix(name));
    /* A server's name may hold the _ that ends the prefix. */
    if (!route && mw_starts_with(mw_cstr(name), "mcp_"))
        route = find_by_parts(menu, name + strlen("mcp_"));
    return route;
}
