/* The life of a session, and the handler for each of its client's messages. */
#include "gateway/proxy/session/internal.h"

void mw_request_fail_with(mcpw_request *request, const mcpw_error *cause)
{
    const char *text = mw_format(mw_request_arena(request), "%s%s%s", cause->message,
                                 cause->hint ? "\n" : "", cause->hint ? cause->hint : "");
    if (mw_request_is(request, "tools/call"))
        mcpw_request_reply_text(request, text, true);
    else
        mw_request_refuse(request, MW_RPC_INTERNAL_ERROR, "%s", text);
}

static void put_for_shell(mw_buf *out, const mw_route *route, const char *name, bool is_hidden)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    const mw_node *tool = mw_json_tree(&arena, mw_route_define(&arena, route, name), 1);
    if (!tool)
        return;
    mw_put_object(out, NULL) {
        if (is_hidden)
            mw_put_bool(out, MW_HIDDEN_KEY, true);
        mw_put_members(out, tool, NULL);
    }
}

/* A shell gets every tool that it may call on its server, whatever the mode. */
static void put_shell_tools(mw_buf *out, const mw_listing *listing, const mw_listed_server *server)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    size_t prefix = strlen(mw_listing_prefix(listing, &arena, server));
    mw_each(route, &listing->routes) {
        if (route->server != server || route->is_denied)
            continue;
        put_for_shell(out, route, route->own_name, !mw_route_is_findable(route));
        mw_each(alias, &route->aliases)
            put_for_shell(out, route, *alias + prefix, true);
    }
}

static void put_advertised_tools(mw_buf *out, const mw_listing *listing)
{
    mw_each(route, &listing->routes)
        if (route->is_advertised)
            mw_put_json(out, NULL, route->definition);
    mw_each(own, &listing->own)
        mw_put_json(out, NULL, mw_cstr(own->definition));
}

/* Returns whether the list differs from the last. */
static bool update_tool_list(mw_session *self)
{
    const mw_listing *listing = mw_proxy_listing(self->proxy);
    mw_auto(mw_buf) before = self->tool_list;
    self->tool_list = (mw_buf){0};
    mw_put_object(&self->tool_list, NULL) {
        mw_put_array(&self->tool_list, "tools") {
            if (self->is_shell)
                put_shell_tools(&self->tool_list, listing, &self->servers.items->listed);
            else
                put_advertised_tools(&self->tool_list, listing);
        }
    }
    return !mw_str_equal(mw_buf_str(&before), mw_buf_str(&self->tool_list));
}

void mw_session_review(mw_session *self)
{
    mw_handshake_review(self);
    if (!self->is_shell && self->tool_list.len > 0 && update_tool_list(self))
        (void)mw_server_tell(self->server, "notifications/tools/list_changed", MW_STR(""), NULL);
}

static void list_tools(mw_session *self, mcpw_request *request)
{
    if (mw_session_failure(self)) {
        mw_request_fail_with(request, mw_session_failure(self));
        return;
    }
    if (mw_string(mw_get(mw_request_params(request), "cursor"))) {
        mw_request_refuse(request, MW_RPC_INVALID_PARAMS, "The list has no further page");
        return;
    }
    mw_proxy_check_conditions(self->proxy);
    (void)update_tool_list(self);
    self->conversation->has_definitions = true;
    /*
     * The model does not see the list that a command in its shell reads. Nor does a short
     * definition show what has changed, which matters for a tool that changes things.
     */
    mw_each(route, &self->proxy->listing.routes)
        if (route->is_advertised && !self->is_shell &&
            (!route->is_shortened || route->is_read_only))
            mw_changes_note_shown(self, mw_upstream_of(route->server), MCPW_LIST_TOOLS,
                                  route->own_name);
    mw_request_reply_with(request, &self->tool_list);
}

const mw_own_tool *mw_session_own_tool(const mw_session *self, const mcpw_request *request)
{
    const char *name = mw_string(mw_get(mw_request_params(request), "name"));
    mw_each(own, &self->proxy->listing.own)
        if (mw_equal(own->name, name) && mw_request_is(request, "tools/call") && !self->is_shell)
            return own;
    return NULL;
}

static void call_tool(mw_session *self, mcpw_request *request)
{
    (void)mw_proxy_listing(self->proxy);
    mw_briefing_note_call(self->conversation);
    const mw_own_tool *own = mw_session_own_tool(self, request);
    const mw_node *params = mw_request_params(request);
    mw_tool_call call = {.name = mw_string(mw_get(params, "name")),
                         .arguments = mw_raw(mw_get(params, "arguments")),
                         .is_direct = !self->is_shell};
    if (self->is_shell) {
        call.server = &self->servers.items->listed;
        (void)mw_integer(mw_get(mw_request_meta(request), MW_BUDGET_KEY), &call.budget);
        call.is_whole = call.budget < 0;
        /* The proxy's own budget is for a model, and this result may go down a pipe. */
        call.budget = call.budget ? call.budget : MCPW_BUDGET_ZERO;
    }
    if (!call.name)
        mw_request_refuse(request, MW_RPC_INVALID_PARAMS, "The call has no \"name\"");
    else if (own)
        mw_session_call_own_tool(self, request, own);
    else
        mw_session_call_tool(self, request, &call);
}

/* The server answers the handshakes, pings and subscriptions itself. */
static void handle_other(mw_session *self, mcpw_request *request)
{
    if (!mw_request_serve_builtin(request))
        mw_resources_request(self, request);
}

static void set_log_level(mw_session *self, mcpw_request *request)
{
    const char *level = mw_string(mw_get(mw_request_params(request), "level"));
    if (mw_log_level(level) >= 0)
        mw_pool_set_log_level(&self->proxy->pool, level);
    handle_other(self, request);
}

void mw_session_dispatch(mw_session *self, mcpw_request *request)
{
    static const struct handler {
        const char *methods; /* a glob */
        void (*handle)(mw_session *self, mcpw_request *request);
        bool is_open_to_shell;
    } handlers[] = {
        {"tools/call", call_tool, true},
        {"tools/list", list_tools, true},
        {"initialize", handle_other, true},
        {"ping", handle_other, true},
        {"logging/setLevel", set_log_level, false},
        {"tasks/*", mw_tasks_request, false},
        {"*", handle_other, false},
    };
    const struct handler *handler = handlers;
    while (!mw_glob_match(handler->methods, mcpw_request_method(request)))
        handler++;
    if (self->is_shell && !handler->is_open_to_shell)
        mw_request_refuse_method(request);
    else
        handler->handle(self, request);
}

static void choose_server(mw_session *self, const char *params)
{
    mw_auto(mw_arena) arena = {0};
    const char *name = mw_string(mw_get(mw_json_tree(&arena, mw_cstr(params), 1), "server"));
    mw_each(upstream, &self->proxy->pool.servers)
        if (mw_equal(upstream->listed.name, name))
            self->servers = (mw_upstreams){upstream, 1};
}

static void on_notification(void *data, MW_UNUSED const char *id, const char *method,
                            const char *params)
{
    mw_session *self = data;
    if (self->is_shell) {
        if (mw_equal(method, MW_CHOICE_METHOD))
            choose_server(self, params);
    } else if (mw_equal(method, "notifications/initialized")) {
        self->is_listening = true;
        mw_notifications_flush(self, &self->early_events);
    } else if (mw_starts_with(mw_cstr(method), "notifications/")) {
        /* Other methods stay here, since a call without an id would get past the policy. */
        mw_pool_notify(&self->proxy->pool, method, mw_cstr(params));
    }
}

static void on_leave(void *data)
{
    mw_ending_note_leave(((mw_session *)data)->proxy);
}

static void on_backlog(void *data)
{
    mw_proxy_throttle(((mw_session *)data)->proxy);
}

void mw_session_free(void *data)
{
    mw_session_cleanup(data);
    free(data);
}

mcpw_status mw_session_init(mw_session *self, mcpw_proxy *proxy, mcpw_error **error)
{
    static const mw_server_hooks for_primary = {.intercept = mw_handshake_receive,
                                                .on_watch = mw_resources_watch,
                                                .on_leave = on_leave,
                                                .on_backlog = on_backlog};
    static const mw_server_hooks for_shell = {.intercept = mw_handshake_receive,
                                              .on_done = mw_session_free};
    self->proxy = proxy;
    self->conversation = &proxy->conversation;
    self->is_shell = self != &proxy->primary;
    self->servers = self->is_shell ? (mw_upstreams){0} : proxy->pool.servers;
    mw_links_init(&self->held);
    mw_link_insert(&proxy->sessions, &self->link);
    mcpw_server_options options = {
        .size = sizeof options, .on_notification = on_notification, .data = self};
    MW_TRY(mcpw_server_new(&self->server, proxy->loop, &options, error));
    mw_server_set_hooks(self->server, self->is_shell ? &for_shell : &for_primary);
    return MCPW_OK;
}

void mw_session_cleanup(mw_session *self)
{
    mcpw_server_free(mw_take(&self->server));
    mw_link_remove(&self->link);
    mw_timer_stop(&self->deadline);
    mw_timer_stop(&self->question_deadline);
    mw_buf_cleanup(&self->legacy_capabilities);
    mw_buf_cleanup(&self->roots);
    mw_buf_cleanup(&self->tool_list);
    mw_buf_cleanup(&self->early_events);
}
