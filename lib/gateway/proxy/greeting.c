/*
 * Meeting the client. What the proxy says of itself depends on its servers, and what they offer
 * depends on the client, so its first requests wait until each server has spoken or failed.
 */
#include "gateway/proxy/internal.h"

enum {
    /* For the slowest of several servers. Some clients give up on us after ten seconds. */
    PATIENCE_MS = 8000,
    /* For the list of a server that has a question, and may not list before it has the answer. */
    HASTE_MS = 500,
};

static bool is_handshake(const mcpw_request *request)
{
    return mw_equal(mcpw_request_method(request), "initialize") ||
           mw_equal(mcpw_request_method(request), "server/discover");
}

static bool is_list(const mcpw_request *request)
{
    return mw_equal(mcpw_request_method(request), "tools/list");
}

/* The tool of ours that the request calls, or NULL. */
static const mw_own_tool *own_tool_of(const mcpw_proxy *proxy, const mcpw_request *request)
{
    const char *name = mw_string(mw_get(mw_request_params(request), "name"));
    mw_each(own, &proxy->listing.own)
        if (mw_equal(own->name, name) && mw_equal(mcpw_request_method(request), "tools/call"))
            return own;
    return NULL;
}

static bool needs_fresh_tools(const mcpw_proxy *proxy, const mcpw_request *request)
{
    const mw_own_tool *own = own_tool_of(proxy, request);
    return is_list(request) || (own && own->kind == MW_OWN_SEARCH);
}

static void lose_patience(mw_timer *timer)
{
    mcpw_proxy *proxy = MW_CONTAINER(timer, mcpw_proxy, patience);
    proxy->is_out_of_patience = true;
    mw_greeting_review(proxy);
}

static void make_haste(mw_timer *timer)
{
    mcpw_proxy *proxy = MW_CONTAINER(timer, mcpw_proxy, haste);
    proxy->is_in_haste = true;
    mw_greeting_review(proxy);
}

void mw_greeting_note_question(mcpw_proxy *proxy)
{
    if (mw_links_first(&proxy->held) && !mw_timer_is_set(&proxy->haste))
        mw_timer_start(&proxy->haste, proxy->loop, HASTE_MS, make_haste);
}

static void on_roots(void *data, const mcpw_reply *reply)
{
    mcpw_proxy *proxy = data;
    mw_digest roots = reply->error ? (mw_digest){0} : mw_sha256((mw_str){reply->json, reply->len});
    proxy->roots_ticket = 0;
    mw_each_upstream(upstream, proxy) {
        const char *known = upstream->offer.roots.hex;
        if (upstream->stage == MW_UPSTREAM_ASLEEP && *known && !mw_equal(known, roots.hex)) {
            mw_inventory_forget(upstream);
            mw_upstream_start(upstream);
        }
    }
    mw_greeting_review(proxy);
}

static void on_roots_dropped(void *data)
{
    mcpw_proxy *proxy = data;
    proxy->roots_ticket = 0;
}

/* A modern client's roots cannot bear on a list, since a list cannot ask for them. */
static mcpw_status check_roots(mcpw_proxy *proxy, mcpw_error **error)
{
    bool matter = false;
    mw_each_upstream(upstream, proxy)
        matter |= upstream->stage == MW_UPSTREAM_ASLEEP && *upstream->offer.roots.hex;
    mw_server_withdraw(proxy->server, proxy->roots_ticket);
    if (!matter || proxy->is_client_modern)
        return MCPW_OK;
    return mw_server_ask(proxy->server, NULL, "roots/list", MW_STR("{}"),
                         (mw_handler){on_roots, proxy, on_roots_dropped}, &proxy->roots_ticket,
                         error);
}

static const mw_node *client_info_of(mcpw_request *request)
{
    const mw_node *info = mw_get(mw_request_params(request), "clientInfo");
    info = info ? info : mw_get(mw_request_meta(request), MW_META "clientInfo");
    return mw_is(info, MW_OBJECT) ? mw_json_tree(mw_request_arena(request), info->raw, 1) : NULL;
}

static mcpw_status meet(mcpw_proxy *proxy, mcpw_request *request, mcpw_error **error)
{
    /* A server's requests about the client's tasks are not passed on. */
    static const char *const withheld[] = {"tasks", NULL};
    mw_auto(mw_buf) before = proxy->declared;
    proxy->declared = (mw_buf){0};
    mw_buf_putc(&proxy->declared, '{');
    mw_write_members(&proxy->declared, mw_request_capabilities(request), withheld);
    mw_write_end(&proxy->declared, '}');
    MW_TRY(mw_buf_status(&proxy->declared, error));
    proxy->is_client_modern = mw_request_is_modern(request);
    const mw_node *info = client_info_of(request);
    mw_auto(mw_buf) info_before = proxy->client_info;
    proxy->client_info = (mw_buf){0};
    mw_buf_add(&proxy->client_info, info ? info->raw : MW_STR(""));
    MW_TRY(mw_buf_status(&proxy->client_info, error));
    /* Our own scans are there to find out how things are now. */
    proxy->bypasses_cache = mw_equal(mw_string(mw_get(info, "name")), "mcpw");
    bool is_another = !mw_str_equal(mw_buf_str(&before), mw_buf_str(&proxy->declared)) ||
                      !mw_str_equal(mw_buf_str(&info_before), mw_buf_str(&proxy->client_info));
    /* One server is greeted as the client would have, which may know no other way. */
    if (is_another)
        proxy->protocol = proxy->is_client_modern && proxy->upstream_count == 1
                              ? MCPW_PROTOCOL_MODERN
                              : proxy->options.protocol;
    mw_each_upstream(upstream, proxy)
        if (is_another || upstream->run.lacks_roots)
            mw_upstream_prepare(upstream);
    proxy->is_out_of_patience = proxy->is_in_haste = false;
    mw_timer_start(&proxy->patience, proxy->loop, PATIENCE_MS, lose_patience);
    return check_roots(proxy, error);
}

static bool must_wait(const mcpw_proxy *proxy, const mcpw_request *request)
{
    bool has_any = false;
    bool lacks_any = false;
    mw_each_upstream(upstream, proxy) {
        bool has_spoken = mw_upstream_has_offer(upstream) ||
                          (proxy->is_in_haste && is_handshake(request) && upstream->offer.info.len);
        has_any |= has_spoken;
        lacks_any |= !has_spoken && upstream->stage != MW_UPSTREAM_ASLEEP;
        lacks_any |= upstream->run.is_renewing && needs_fresh_tools(proxy, request);
    }
    if (proxy->is_out_of_patience)
        return lacks_any && !has_any;
    return lacks_any || (proxy->roots_ticket && !is_handshake(request));
}

typedef mw_list(const mw_node *) node_list;

/* The members of all the objects. Those of one name are merged if they are objects themselves. */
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
        /* At the top, where there are exceptions, clients reject what is no object. */
        if (!first || (except && (first->kind != MW_OBJECT || mw_strv_has_str(except, first->key))))
            continue;
        if (first->kind != MW_OBJECT || (*group)->count == 1) {
            mw_write_member(out, first->key.ptr, first->raw);
            continue;
        }
        mw_buf_printf(out, "%.*s:{", MW_STR_ARG(first->raw_key));
        write_union(out, arena, *group, NULL);
        mw_write_end(out, '}');
        mw_buf_putc(out, ',');
    }
}

/* The cache may announce a change, so lists can change even where the server says otherwise. */
static void write_capabilities(mw_buf *out, const mcpw_proxy *proxy, mw_arena *arena)
{
    static const char *const lists[] = {"prompts", "resources", NULL};
    node_list offered = {0};
    bool has_prompts = false;
    bool has_resources = false;
    bool can_subscribe = false;
    mw_each_upstream(upstream, proxy) {
        /* Capabilities cannot be added later. */
        bool is_late = upstream->stage == MW_UPSTREAM_STARTING && upstream->offer.info.len == 0;
        has_prompts |= is_late || mw_upstream_offers(upstream, "prompts");
        has_resources |= is_late || mw_upstream_offers(upstream, "resources");
        can_subscribe |= mw_upstream_offers(upstream, "resources.subscribe");
        mw_push(arena, &offered, mw_json_tree(arena, mw_buf_str(&upstream->offer.capabilities), 0));
    }
    mw_buf_putc(out, '{');
    write_union(out, arena, &offered, lists);
    mw_buf_puts(out, has_prompts ? "\"prompts\":{\"listChanged\":true}," : "");
    if (has_resources)
        mw_buf_printf(out, "\"resources\":{\"listChanged\":true%s},",
                      can_subscribe ? ",\"subscribe\":true" : "");
    mw_write_end(out, '}');
}

/* Why no server is of use, or NULL if one may be. */
static const mcpw_error *total_failure(const mcpw_proxy *proxy)
{
    mw_each_upstream(upstream, proxy)
        if (!upstream->failure || mw_upstream_has_offer(upstream))
            return NULL;
    return proxy->upstreams[0].failure;
}

static mcpw_status describe(mcpw_proxy *proxy, mcpw_error **error)
{
    const mw_upstream *first = &proxy->upstreams[0];
    if (total_failure(proxy))
        return mw_fail_with(error, total_failure(proxy));
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) capabilities = {0};
    write_capabilities(&capabilities, proxy, &arena);
    if (arena.failed || capabilities.failed)
        return mw_fail_memory(error);
    mw_each_upstream(upstream, proxy)
        upstream->has_instructed =
            mw_proxy_listing(proxy)->mode == MCPW_MODE_FULL && upstream->offer.info.len > 0;
    /* Some clients name tools after the name that a server gives itself. */
    bool stands_in = proxy->upstream_count == 1 && first->offer.info.len > 0;
    return mw_server_describe(
        proxy->server, stands_in ? mw_buf_str(&first->offer.info) : (mw_str){0},
        mw_proxy_listing(proxy)->instructions, mw_buf_str(&capabilities), error);
}

static void note_list_shown(mcpw_proxy *proxy)
{
    mw_each(route, &mw_proxy_listing(proxy)->routes)
        if (route->is_advertised)
            mw_changes_note_shown(mw_upstream_of(route->server), MCPW_LIST_TOOLS, route->own_name);
}

static void admit(mcpw_proxy *proxy, mcpw_request *request)
{
    const char *method = mcpw_request_method(request);
    mw_auto(mcpw_error) *error = NULL;
    if (mw_equal(method, "server/discover") && proxy->upstream_count == 1 &&
        !proxy->upstreams[0].offer.is_modern) {
        /* The client falls back, and then its capabilities reach the server unchanged. */
        mw_request_refuse_method(request);
        return;
    }
    if ((is_handshake(request) || !proxy->is_described) && describe(proxy, &error) != MCPW_OK) {
        mw_proxy_answer_failure(request, error);
        return;
    }
    proxy->is_described = true;
    if (mw_equal(method, "logging/setLevel"))
        mw_extras_set_log_level(proxy, request);
    if (is_list(request) && total_failure(proxy)) {
        mw_proxy_answer_failure(request, total_failure(proxy));
        return;
    }
    if (is_list(request)) {
        mw_proxy_check_state(proxy);
        note_list_shown(proxy);
    }
    (void)mw_proxy_listing(proxy);
    proxy->has_shown_definitions |=
        is_list(request) || mw_equal(method, "prompts/list") || own_tool_of(proxy, request);
    if (!is_handshake(request))
        mw_events_release(proxy);
    mw_request_dispatch(request);
}

void mw_greeting_review(mcpw_proxy *proxy)
{
    mw_link *link = NULL;
    for (mw_relay *held; (link = mw_links_first(&proxy->held)) &&
                         !must_wait(proxy, (held = MW_CONTAINER(link, mw_relay, link))->request);) {
        mw_link_remove(link);
        admit(proxy, held->request);
    }
    /* With nobody to wait for, the loop can sleep. */
    bool is_settled = !link && !proxy->roots_ticket;
    mw_each_upstream(upstream, proxy)
        is_settled &= mw_upstream_has_offer(upstream) || upstream->stage == MW_UPSTREAM_ASLEEP;
    if (is_settled) {
        proxy->is_out_of_patience = true;
        mw_timer_stop(&proxy->patience);
        mw_timer_stop(&proxy->haste);
    }
}

/* A list that has expired is fetched again before it is shown. */
static void renew_lists(mcpw_proxy *proxy)
{
    mw_each_upstream(upstream, proxy) {
        mw_inventory_renew(upstream);
        if (upstream->run.is_renewing && !mw_timer_is_set(&proxy->patience)) {
            proxy->is_out_of_patience = false;
            mw_timer_start(&proxy->patience, proxy->loop, PATIENCE_MS, lose_patience);
        }
    }
}

void mw_greeting_intercept(void *data, mcpw_request *request)
{
    mcpw_proxy *proxy = data;
    const char *method = mcpw_request_method(request);
    mw_auto(mcpw_error) *error = NULL;
    if (needs_fresh_tools(proxy, request))
        renew_lists(proxy);
    if (mw_equal(method, "ping")) {
        mw_request_dispatch(request);
    } else if ((proxy->declared.len == 0 || mw_equal(method, "initialize")) &&
               meet(proxy, request, &error) != MCPW_OK) {
        mw_proxy_fail(proxy, error);
        mw_request_fail_memory(request);
    } else if (!mw_timer_is_set(&proxy->patience) && !mw_links_first(&proxy->held) &&
               !must_wait(proxy, request)) {
        admit(proxy, request);
    } else {
        mw_relay *held = mw_relay_new(proxy, request, sizeof *held);
        if (held)
            mw_link_insert(&proxy->held, &held->link);
        mw_greeting_review(proxy);
    }
}
