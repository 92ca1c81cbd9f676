/* Calls of the servers' tools. Every way to call one ends here, so each rule is applied once. */
#include "gateway/proxy/session/internal.h"

#include "gateway/tools/arguments.h"

typedef struct pending_call {
    mw_relay relay;
    mw_tool_call call;
    mw_result_limits limits;
    bool has_waited;
    bool is_shortened;
} pending_call;

const mw_route *mw_tool_call_route(const mw_listing *listing, const mw_tool_call *call)
{
    if (call->is_direct)
        return mw_map_get(&listing->by_name, mw_cstr(call->name));
    const mw_route *route =
        call->server ? mw_listing_find(listing, call->server, call->name) : NULL;
    route = route ? route : mw_listing_resolve(listing, call->name);
    return route && (!call->server || route->server == call->server) ? route : NULL;
}

/* A client may show a model nothing of a JSON-RPC error, so this one becomes a failed result. */
static mw_str as_failed_result(mw_arena *arena, mw_str error)
{
    return mw_cstr(mw_format(arena,
                             "{\"content\":[{\"type\":\"text\",\"text\":%s}],\"isError\":true}",
                             mw_quoted(arena, error)));
}

/* If a shortened tool has failed, perhaps for want of its definition, answer and return true. */
static bool explain_failure(pending_call *self, const mcpw_reply *reply)
{
    if (!self->is_shortened || !reply->json)
        return false;
    const mw_listing *listing = mw_proxy_listing(self->relay.session->proxy);
    mw_arena *arena = mw_request_arena(self->relay.request);
    mw_str json = {reply->json, reply->len};
    mw_auto(mw_arena) scratch = {0};
    const mw_node *answer = mw_json_tree(&scratch, json, 1);
    int64_t code = 0;
    bool has_failed =
        reply->error ? mw_integer(mw_get(answer, "code"), &code) && code == MW_RPC_INVALID_PARAMS
                     : mw_is_true(mw_get(answer, "isError"));
    const mw_route *route = has_failed ? mw_tool_call_route(listing, &self->call) : NULL;
    self->limits.postscript = route ? mw_briefing_explain_failure(&self->relay, route, json) : NULL;
    if (!self->limits.postscript)
        return false;
    json = reply->error ? as_failed_result(arena, json) : json;
    if (arena->failed)
        mw_request_fail_memory(self->relay.request);
    else
        mw_results_send(&self->relay, &self->limits, MW_ANSWER_RESULT, json);
    return true;
}

static void on_result(mw_relay *relay, const mcpw_reply *reply)
{
    pending_call *self = (pending_call *)relay;
    mw_str json = {reply->json, reply->len};
    if (relay->session->proxy->conditions.len > 0)
        mw_proxy_check_conditions(relay->session->proxy);
    mw_briefing_note_answer(relay->session->conversation);
    if (explain_failure(self, reply))
        return;
    if (!reply->json)
        mw_relay_finish(relay, reply);
    else if (reply->error)
        mw_results_send(relay, &self->limits, MW_ANSWER_ERROR, json);
    else if (!mw_tasks_take_start(relay, &self->limits, json))
        mw_results_send(relay, &self->limits, MW_ANSWER_RESULT, json);
}

/* A client may show a model nothing of a JSON-RPC error, but MCP wants one for an unknown tool. */
static void refuse(const pending_call *self, const char *text)
{
    if (self->call.is_direct)
        mw_request_refuse(self->relay.request, MW_RPC_INVALID_PARAMS, "%s", text);
    else
        mcpw_request_reply_text(self->relay.request, text, true);
}

/* Arguments are checked when the client could not do so, because it never saw the schema. */
static const char *check_arguments(const pending_call *self, const mw_route *route, mw_arena *arena)
{
    mw_auto(mw_buf) unused = {0};
    mw_auto(mcpw_error) *error = NULL;
    const mw_node *tool = mw_route_tree(arena, route);
    if (!tool)
        return mw_route_fault(arena, route);
    mw_parameters parameters = mw_parameters_of(arena, tool);
    mw_str given = self->call.arguments;
    if (mw_arguments_write(&unused, self->relay.session->proxy->ctx, &parameters,
                           given.ptr ? mw_str_dup(arena, given).ptr : NULL, NULL,
                           &error) == MCPW_OK)
        return NULL;
    return mw_format(arena, "Nothing was called: %s\n%s%s", error->message, route->name,
                     mw_signature(arena, &parameters));
}

/* Whether the client has seen which tool is called, and so has applied its own rules. */
static bool is_under_own_name(const mw_tool_call *call, const mw_route *route)
{
    return call->is_direct && mw_equal(call->name, route->name);
}

/* Why the tool may not be reached this way, or NULL. */
static const char *check_route(const pending_call *self, const mw_route *route, mw_arena *arena)
{
    const mw_tool_call *call = &self->call;
    if (route->is_denied && mw_rules_refuse_as_write(&route->server->rules, route->tool))
        return mw_format(arena, "%s was not called: the user allows only read-only tools.",
                         route->name);
    if (route->is_denied)
        return mw_format(arena, "%s is denied by the user's settings, and was not called.",
                         route->name);
    if (mw_route_is_direct_only(route) && !is_under_own_name(call, route))
        return mw_format(arena, "%s %s, so call it directly, as the MCP tool of that name.",
                         route->name,
                         route->is_named_by_rule ? "has a permission rule of its own"
                                                 : "is marked for the client to handle");
    return NULL;
}

/* Why the call may not go ahead, or NULL. Only a current list can show a tool to be read-only. */
static const char *check_call(const pending_call *self, const mw_listing *listing,
                              const mw_route *route, mw_arena *arena)
{
    const mw_tool_call *call = &self->call;
    if (call->must_be_read_only && !route->is_read_only)
        return mw_format(arena, "%s is not marked read-only, and was not called. Use %s.",
                         route->name,
                         call->server ? mw_format(arena, "%s" MW_GROUP_WRITE,
                                                  mw_listing_label(listing, route->server))
                                      : mw_own_name(listing, arena, MW_OWN_CALL));
    return call->is_direct || self->relay.session->is_shell ? NULL
                                                            : check_arguments(self, route, arena);
}

static void send_call(pending_call *self, const mw_route *route)
{
    mw_arena *arena = mw_request_arena(self->relay.request);
    const mw_tool_call *call = &self->call;
    /* Servers that validate a tool's arguments refuse a call that has none at all. */
    mw_str values[] = {mw_cstr(mw_quoted(arena, mw_cstr(route->own_name))),
                       call->arguments.ptr || call->is_direct ? call->arguments : MW_STR("{}")};
    self->limits = (mw_result_limits){.budget = call->budget,
                                      .marks = route->marks,
                                      .is_for_shell = self->relay.session->is_shell,
                                      .is_default = call->has_default_budget,
                                      .tool = mw_strdup(arena, route->own_name)};
    self->is_shortened = route->is_shortened;
    self->limits.names_file =
        call->has_default_budget && mw_call_names_file(route->own_name, call->arguments);
    if (!call->is_whole)
        self->limits.keep = mw_rules_keep(arena, &route->server->rules, route->tool);
    /* This holds even for a tool that is hidden now, since the client may remember its schema. */
    if (call->is_direct)
        self->limits.output_schema = mw_str_dup(arena, mw_raw(mw_get(route->tool, "outputSchema")));
    mw_relay_send(&self->relay, mw_upstream_of(route->server), "tools/call",
                  mw_relay_params(&self->relay, MW_WORDS("name", "arguments"), values), on_result);
}

/* The server whose cached list may be all that makes the name unknown, or NULL. */
static mw_upstream *find_unconfirmed_server(const pending_call *self, const mw_listing *listing,
                                            mw_arena *arena)
{
    mw_each(upstream, &self->relay.session->servers) {
        const char *prefix = mw_listing_prefix(listing, arena, &upstream->listed);
        mw_str name = mw_cstr(self->call.name);
        if (self->call.server
                ? self->call.server == &upstream->listed
                : mw_starts_with(name, prefix) ||
                      mw_starts_with(name, mw_format(arena, "%s.", upstream->listed.name)))
            return self->has_waited || mw_upstream_is_ready(upstream, true) ? NULL : upstream;
    }
    return NULL;
}

/* If the client cannot see which tool is called, its present permission rules are read first. */
static const mw_route *find_route(const pending_call *self)
{
    mcpw_proxy *proxy = self->relay.session->proxy;
    const mw_route *route = mw_tool_call_route(mw_proxy_listing(proxy), &self->call);
    if (!route || is_under_own_name(&self->call, route))
        return route;
    mw_proxy_check_rules(proxy, route);
    return mw_tool_call_route(mw_proxy_listing(proxy), &self->call);
}

static void advance(mw_relay *relay, const mcpw_reply *waited)
{
    pending_call *self = (pending_call *)relay;
    mw_auto(mw_arena) arena = {0};
    if (waited && waited->error) {
        mw_relay_finish(relay, waited);
        return;
    }
    const mw_route *route = find_route(self);
    const mw_listing *listing = mw_proxy_listing(relay->session->proxy);
    const char *refusal = route ? check_route(self, route, &arena) : NULL;
    mw_upstream *upstream =
        route ? mw_upstream_of(route->server) : find_unconfirmed_server(self, listing, &arena);
    self->has_waited = true;
    relay->forward.needs_list = !route || self->call.must_be_read_only ||
                                route->server->rules.is_read_only || route->is_shortened;
    if (upstream && !refusal && mw_relay_has_roots(relay))
        mw_upstream_retry_roots(upstream);
    bool is_ready =
        route && upstream && !refusal && mw_upstream_is_ready(upstream, relay->forward.needs_list);
    if (is_ready && (mw_changes_refuse_call(relay, route, self->call.arguments) ||
                     mw_briefing_refuse_call(relay, route, self->call.arguments)))
        return;
    if (is_ready)
        refusal = check_call(self, listing, route, &arena);
    if (!upstream) {
        mw_auto(mw_buf) text = {0};
        mw_guide_suggest(&text, listing, self->call.server, self->call.name);
        refusal = mw_buf_keep(&arena, &text).ptr;
    }
    if (arena.failed)
        mw_request_fail_memory(relay->request);
    else if (refusal || !upstream)
        refuse(self, refusal);
    else if (is_ready)
        send_call(self, route);
    else
        mw_relay_send(relay, upstream, NULL, MW_STR(""), advance);
}

void mw_session_call_tool(mw_session *session, mcpw_request *request, const mw_tool_call *call)
{
    pending_call *self = mw_relay_new(session, request, sizeof *self);
    if (!self)
        return;
    self->call = *call;
    self->relay.on_expiry = advance;
    self->call.has_default_budget =
        !call->is_whole && !call->budget && !session->proxy->settings.has_result_budget;
    self->call.budget =
        call->is_whole ? 0 : mw_budget(call->budget, 0, session->proxy->settings.result_budget);
    advance(&self->relay, NULL);
}
