/* Grouped mode: a server's tools as the actions of two tools, one of which only reads. */
#include "gateway/proxy/listing/listing.h"

#include "gateway/tools/parameters.h"

enum {
    /* Claude Code cuts a description at 4,096 characters, so a longer group is split. */
    LONGEST_LIST = 3800,
};

/* Scalars explain themselves well enough, and a wrong guess is answered with the signature. */
static const char *mark_of(const mw_accepted *value)
{
    unsigned types = value->types & ~MW_TYPE_NULL;
    return types == MW_TYPE_ARRAY ? "[]" : types == MW_TYPE_OBJECT ? "{}" : "";
}

static void write_action(mw_buf *out, const mw_route *route)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    const mw_node *tool = mw_route_tree(&arena, route);
    if (!tool)
        return;
    mw_parameters parameters = mw_parameters_of(&arena, tool);
    mw_buf_printf(out, "\n%s(", route->own_name);
    mw_each(parameter, &parameters.all)
        mw_buf_printf(out, "%s%s%s%s", parameter == parameters.all.items ? "" : ",",
                      parameter->name.ptr, mark_of(&parameter->value),
                      parameter->required ? "" : "?");
    mw_buf_putc(out, ')');
}

static void add_kind(mw_listing *listing, const mw_listed_server *server, mw_own_kind kind)
{
    mw_auto(mw_buf) actions = MW_CHILD_OF(&listing->arena);
    unsigned number = 0;
    for (size_t i = 0; i <= listing->routes.count; i++) {
        const mw_route *route = i < listing->routes.count ? &listing->routes.items[i] : NULL;
        size_t listed = actions.len;
        if (route && route->server == server && mw_route_is_visible(route) &&
            !route->is_advertised && route->is_read_only == (kind == MW_OWN_READ_GROUP))
            write_action(&actions, route);
        if (listed == 0 || (route && actions.len <= LONGEST_LIST))
            continue;
        const char *note = server->instructions.len > 0 && number == 0
                               ? " Read the instructions first: action \"help\"."
                               : "";
        const char *more = mw_format(&listing->arena, "%s%.*s", note, (int)listed, actions.data);
        mw_push(&listing->arena, &listing->own,
                mw_own_define(listing, &listing->arena, kind, server, ++number, more));
        mw_buf_consume(&actions, listed);
    }
}

void mw_listing_add_groups(mw_listing *listing, const mw_listed_server *server)
{
    add_kind(listing, server, MW_OWN_READ_GROUP);
    add_kind(listing, server, MW_OWN_WRITE_GROUP);
}
