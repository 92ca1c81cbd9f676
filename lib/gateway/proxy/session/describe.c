/* What the proxy says of itself in a handshake, which it gathers from its servers. */
#include "gateway/proxy/session/internal.h"

typedef mw_list(const mw_node *) node_list;

/* Write the members of all the objects. Objects of the same name are merged in turn. */
static void write_union(mw_buf *out, mw_arena *arena, const node_list *objects,
                        const char *const *except)
{
    mw_map by_key = {0};
    mw_list(node_list *) groups = {0};
    mw_each(object, objects) {
        mw_each_child(member, mw_is(*object, MW_OBJECT) ? *object : NULL) {
            node_list *group = mw_map_get(&by_key, member->key);
            if (!group && (group = mw_new(arena, node_list))) {
                mw_map_put(arena, &by_key, member->key, group);
                mw_push(arena, &groups, group);
            }
            if (group)
                mw_push(arena, group, member);
        }
    }
    mw_each(group, &groups) {
        const mw_node *first = arena->failed ? NULL : (*group)->items[0];
        /* Only the top level has `except`. There, clients reject a capability that is no object. */
        if (!first || (except && (first->kind != MW_OBJECT || mw_strv_has_str(except, first->key))))
            continue;
        if (first->kind != MW_OBJECT || (*group)->count == 1)
            mw_put_member(out, first);
        else
            mw_put_object(out, first->key.ptr)
                write_union(out, arena, *group, NULL);
    }
}

/* A cached list may turn out wrong, so lists can change even where the server says otherwise. */
static void write_capabilities(mw_buf *out, const mw_upstreams *servers)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    node_list declared = {0};
    bool has_prompts = false;
    bool has_resources = false;
    bool can_subscribe = false;
    mw_each(upstream, servers) {
        /* Capabilities cannot be added later, so a slow server is taken to have them. */
        bool is_late = upstream->state == MW_UPSTREAM_STARTING && upstream->lists.info.len == 0;
        has_prompts |= is_late || mw_upstream_declares(upstream, "prompts");
        has_resources |= is_late || mw_upstream_declares(upstream, "resources");
        can_subscribe |= mw_upstream_declares(upstream, "resources.subscribe");
        mw_push(&arena, &declared,
                mw_json_tree(&arena, mw_buf_str(&upstream->lists.capabilities), 0));
    }
    mw_put_object(out, NULL) {
        write_union(out, &arena, &declared, MW_WORDS("prompts", "resources"));
        if (has_prompts)
            mw_put_object(out, "prompts")
                mw_put_bool(out, "listChanged", true);
        if (has_resources) {
            mw_put_object(out, "resources") {
                mw_put_bool(out, "listChanged", true);
                if (can_subscribe)
                    mw_put_bool(out, "subscribe", true);
            }
        }
    }
}

const mcpw_error *mw_session_failure(const mw_session *self)
{
    mw_each(upstream, &self->servers)
        if (!upstream->failure || mw_upstream_has_tools(upstream))
            return NULL;
    return self->servers.items[0].failure;
}

mcpw_status mw_session_describe(mw_session *self, mcpw_error **error)
{
    const mw_upstream *first = &self->servers.items[0];
    if (mw_session_failure(self))
        return mw_fail_with(error, mw_session_failure(self));
    if (self->is_shell)
        return mw_server_describe(self->server, (mw_str){0}, first->listed.instructions,
                                  MW_STR("{}"), error);
    mw_auto(mw_buf) capabilities = {0};
    write_capabilities(&capabilities, &self->servers);
    MW_TRY(mw_buf_status(&capabilities, error));
    const mw_listing *listing = mw_proxy_listing(self->proxy);
    mw_each(upstream, &self->servers)
        mw_view_of(self, upstream)->has_instructions =
            mw_mode_lists_all(listing->mode) && upstream->lists.info.len > 0;
    /* Some clients name tools after the name that a server gives itself. */
    bool takes_name = self->servers.count == 1 && first->lists.info.len > 0;
    return mw_server_describe(self->server,
                              takes_name ? mw_buf_str(&first->lists.info) : (mw_str){0},
                              listing->instructions, mw_buf_str(&capabilities), error);
}
