/* Texts that tell a model about the tools that it was not shown. */
#include "gateway/proxy/session/internal.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "gateway/tools/parameters.h"
#include "text/search/search.h"

enum {
    MOST_HITS = 8,
    MOST_SUGGESTIONS = 3,
    /* A model that searches for a server gets its tools in brief, up to this many. */
    MOST_INTRODUCED = 100,
    LONGEST_SIGNATURE = 400,
};

static void write_line(mw_buf *out, const mw_route *route)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    const mw_node *tool = mw_route_tree(&arena, route);
    if (!tool) {
        mw_buf_add_printable(out, mw_cstr(mw_route_fault(&arena, route)));
        mw_buf_putc(out, '\n');
        return;
    }
    mw_parameters parameters = mw_parameters_of(&arena, tool);
    mw_auto(mw_buf) line = MW_CHILD_OF(out);
    mw_buf_printf(&line, "%s%s%s%s %s%s", route->name,
                  mw_short_signature(&arena, &parameters, LONGEST_SIGNATURE),
                  route->is_read_only ? " [read-only]" : "",
                  mw_route_is_direct_only(route) ? " [call directly]" : "", route->server_note,
                  mw_summary(&arena, tool));
    mw_buf_add_printable(out, mw_trim(mw_buf_str(&line)));
    mw_buf_putc(out, '\n');
}

typedef mw_list(const mw_route *) ranking;

static ranking rank(mw_arena *arena, const mw_listing *listing, const mw_listed_server *server,
                    const char *query)
{
    ranking offered = {0};
    mw_list(mw_searchable) tools = {0};
    mw_each(route, &listing->routes) {
        if (!mw_route_is_findable(route) || (server && route->server != server))
            continue;
        mw_push(arena, &offered, route);
        /* An outline is searched as it is, so that only the hits need their definitions. */
        mw_push(arena, &tools,
                (mw_searchable){route->server->name, mw_json_tree(arena, route->tool->raw, 0)});
    }
    ranking best = {0};
    mw_hits hits = mw_search(arena, tools.items, arena->failed ? 0 : tools.count, query);
    mw_each(hit, &hits)
        if (offered.items && best.count < MOST_HITS)
            mw_push(arena, &best, offered.items[hit->index]);
    return best;
}

static void write_failures(mw_buf *out, const mw_listing *listing)
{
    for (size_t i = 0; i < listing->server_count; i++) {
        const mw_upstream *upstream = mw_upstream_of(listing->servers[i]);
        if (mw_upstream_has_tools(upstream))
            continue;
        if (upstream->failure)
            mw_buf_printf(out, "Not available: %s\n", upstream->failure->message);
        else
            mw_buf_printf(out, "Still starting: %s\n", upstream->listed.name);
    }
}

/* The instructions of a server with a definer give only its subject, which the listing has. */
static bool has_instructions(const mw_listed_server *server)
{
    return server->instructions.len > 0 && !server->definer;
}

static void write_instructions(mw_buf *out, mw_session *session, const mw_listed_server *server)
{
    if (!has_instructions(server))
        return;
    mw_buf_printf(out, "\nInstructions of %s:\n", server->name);
    mw_buf_add(out, server->instructions);
    mw_view_of(session, mw_upstream_of(server))->has_instructions = true;
}

void mw_guide_define(mw_buf *out, mw_session *session, const mw_route *route)
{
    const mw_listing *listing = &session->proxy->listing;
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    mw_str definition = mw_route_define(&arena, route, route->name);
    mw_buf_add(out, definition.len > 0 ? definition : mw_cstr(mw_route_fault(&arena, route)));
    mw_changes_note_shown(session, mw_upstream_of(route->server), MCPW_LIST_TOOLS, route->own_name);
    if (!mw_mode_lists_all(listing->mode) &&
        !mw_view_of(session, mw_upstream_of(route->server))->has_instructions)
        write_instructions(out, session, route->server);
}

typedef struct topic {
    mw_str name;
    size_t count;
} topic;

static int largest_first(const void *left, const void *right)
{
    const topic *a = *(const topic *const *)left;
    const topic *b = *(const topic *const *)right;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : strcmp(a->name.ptr, b->name.ptr);
}

static void write_topics(mw_buf *out, const ranking *routes)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    mw_list(topic *) topics = {0};
    mw_map by_name = {0};
    mw_each(route, routes) {
        mw_str name = mw_string_bytes(mw_get((*route)->tool, MW_OUTLINE_TOPIC));
        topic *found = mw_map_get(&by_name, name);
        if (!found && name.len > 0 && (found = mw_new(&arena, topic))) {
            found->name = name;
            mw_map_put(&arena, &by_name, name, found);
            mw_push(&arena, &topics, found);
        }
        if (found)
            found->count++;
    }
    mw_sort(&topics, largest_first);
    mw_buf_printf(out, "It has %zu tools. Search with a verb and a noun.", routes->count);
    for (size_t i = 0; i < MW_MIN(topics.count, MOST_INTRODUCED); i++) {
        mw_buf_puts(out, i == 0 ? " Its topics: " : ", ");
        mw_buf_add_printable(out, topics.items[i]->name);
        mw_buf_printf(out, " (%zu)", topics.items[i]->count);
    }
    if (topics.count > MOST_INTRODUCED)
        mw_buf_printf(out, " and %zu more", topics.count - MOST_INTRODUCED);
    mw_buf_putc(out, '\n');
}

void mw_guide_introduce(mw_buf *out, mw_session *session, const mw_listed_server *server)
{
    const mw_listing *listing = &session->proxy->listing;
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    ranking routes = {0};
    mw_each(route, &listing->routes)
        if (route->server == server && mw_route_is_findable(route))
            mw_push(&arena, &routes, route);
    size_t count = routes.count;
    if (count > MOST_INTRODUCED && server->definer && listing->mode == MCPW_MODE_SEARCH) {
        write_topics(out, &routes);
    } else {
        for (size_t i = 0; i < MW_MIN(count, MOST_INTRODUCED); i++)
            write_line(out, routes.items[i]);
        if (count > MOST_INTRODUCED)
            mw_buf_printf(out, "And %zu more.\n", count - MOST_INTRODUCED);
    }
    if (count == 0)
        write_failures(out, listing);
    write_instructions(out, session, server);
}

static void write_hits(mw_buf *out, mw_session *session, const char *query)
{
    const mw_listing *listing = &session->proxy->listing;
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    mw_auto(mcpw_error) *error = NULL;
    if (mw_search_load(&error) != MCPW_OK)
        mw_buf_printf(out, "Not available: %s\n", error->message);
    ranking best = rank(&arena, listing, NULL, query);
    mw_each(route, &best)
        write_line(out, *route);
    if (best.count == 0)
        mw_buf_puts(out, "No tool matches. Try other words, or a server's name for all its tools:");
    for (size_t i = 0; i < listing->server_count; i++) {
        const mw_listed_server *server = listing->servers[i];
        bool was_hit = false;
        mw_each(route, &best)
            was_hit |= (*route)->server == server;
        if (best.count == 0)
            mw_buf_printf(out, " %s%s", server->name, i + 1 < listing->server_count ? "," : "\n");
        else if (was_hit && has_instructions(server) &&
                 !mw_view_of(session, mw_upstream_of(server))->has_instructions)
            mw_buf_printf(out, "Search for \"%s\" to read its instructions.\n", server->name);
    }
    write_failures(out, listing);
}

void mw_guide_search(mw_buf *out, mw_session *session, const char *query)
{
    const mw_listing *listing = &session->proxy->listing;
    const mw_route *route = mw_listing_resolve(listing, query);
    const mw_listed_server *server =
        listing->server_count == 1 && !*query ? listing->servers[0] : NULL;
    for (size_t i = 0; i < listing->server_count; i++)
        if (mw_str_equal_nocase(mw_cstr(listing->servers[i]->name), mw_cstr(query)))
            server = listing->servers[i];
    bool is_defined = route && mw_route_is_explained(route);
    if (is_defined) {
        mw_guide_define(out, session, route);
        mw_buf_putc(out, '\n');
    }
    if (server)
        mw_guide_introduce(out, session, server);
    else if (!is_defined)
        write_hits(out, session, query);
}

void mw_guide_suggest(mw_buf *out, const mw_listing *listing, const mw_listed_server *server,
                      const char *name)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    ranking nearest = {0};
    size_t least = SIZE_MAX;
    const mw_route *typo = NULL;
    mw_each(route, &listing->routes) {
        size_t distance = MW_MIN(mw_edit_distance(mw_cstr(name), mw_cstr(route->name)),
                                 mw_edit_distance(mw_cstr(name), mw_cstr(route->own_name)));
        if (mw_route_is_findable(route) && (!server || route->server == server) &&
            distance < least && distance <= strlen(name) / 3) {
            least = distance;
            typo = route;
        }
    }
    if (typo)
        mw_push(&arena, &nearest, typo);
    ranking related = rank(&arena, listing, server, name);
    mw_each(route, &related)
        if (*route != typo && nearest.count < MOST_SUGGESTIONS)
            mw_push(&arena, &nearest, *route);
    mw_buf_printf(out, "There is no tool \"%s\".%s\n", name,
                  nearest.count ? " The nearest are:" : "");
    mw_each(route, &nearest)
        write_line(out, *route);
    write_failures(out, listing);
}
