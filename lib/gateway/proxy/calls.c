/* Calls of the servers' tools. Every way in ends here, so that each rule is applied in one place.
 */
#include "gateway/proxy/internal.h"

#include "gateway/tools/arguments.h"
#include "text/result/excerpt.h"
#include "text/result/trim.h"

enum {
    NOTE_TOKENS = 48,
};

typedef struct tool_call {
    mw_relay relay;
    mw_order order;
    mw_shaping shaping;
    bool has_waited;
} tool_call;

const mw_route *mw_order_route(const mw_listing *listing, const mw_order *order)
{
    if (order->is_direct)
        return mw_map_get(&listing->by_name, mw_cstr(order->name));
    const mw_route *route =
        order->server ? mw_listing_find(listing, order->server, order->name) : NULL;
    route = route ? route : mw_listing_resolve(listing, order->name);
    return route && (!order->server || route->server == order->server) ? route : NULL;
}

/* A result with a text in front, and in the form that a legacy client takes. */
static mw_str amend(mw_arena *arena, mw_str result, const char *note, bool is_for_legacy)
{
    static const char *const content_key[] = {"content", NULL};
    static const char *const both_keys[] = {"content", "structuredContent", NULL};
    const mw_node *root = mw_json_tree(arena, result, 2);
    const mw_node *content = mw_get(root, "content");
    const mw_node *structured = mw_get(root, "structuredContent");
    bool drops_structured = is_for_legacy && structured && structured->kind != MW_OBJECT;
    if (!mw_is(root, MW_OBJECT) || (!note && !drops_structured))
        return result;
    mw_auto(mw_buf) text = {0};
    mw_buf_puts(&text, "{\"content\":[");
    mw_str added[] = {note ? mw_cstr(note) : (mw_str){0},
                      drops_structured && !mw_first(content) ? structured->raw : (mw_str){0}};
    for (size_t i = 0; i < MW_COUNT(added); i++) {
        if (!added[i].ptr)
            continue;
        mw_buf_puts(&text, "{\"type\":\"text\",");
        mw_write_text_member(&text, "text", added[i]);
        mw_write_end(&text, '}');
        mw_buf_putc(&text, ',');
    }
    mw_each_child(block, content)
        mw_write_item(&text, block->raw);
    mw_write_end(&text, ']');
    mw_buf_putc(&text, ',');
    mw_write_members(&text, root, drops_structured ? both_keys : content_key);
    mw_write_end(&text, '}');
    mw_str amended = mw_buf_keep(arena, &text);
    return arena->failed ? result : amended;
}

/* What the model has yet to learn about the server, or NULL. */
static const char *take_note(mw_upstream *upstream, mw_arena *arena)
{
    const mw_listed_server *server = &upstream->listed;
    unsigned session = mw_client_session(upstream->client);
    bool has_lost_state = upstream->has_lost_state || session != upstream->run.session;
    upstream->has_lost_state = false;
    upstream->run.session = session;
    if (has_lost_state)
        return mw_format(
            arena,
            "Note: %s was restarted before this call. Any state from earlier calls was lost.",
            server->name);
    /* It was too late for the handshake. */
    if (upstream->proxy->listing.mode != MCPW_MODE_FULL || upstream->has_instructed ||
        server->instructions.len == 0)
        return NULL;
    upstream->has_instructed = true;
    return mw_format(arena, "Instructions of %s:\n%.*s", server->name,
                     MW_STR_ARG(server->instructions));
}

/* Lift what the marks do not allow. They speak of a client, so a shell gets what it asks for. */
static void obey_marks(mw_shaping *self, mw_str result)
{
    int64_t budget = self->budget;
    bool may_be_cut = self->keep || (budget > 0 && result.len > (uint64_t)budget / 2);
    if (!may_be_cut || self->is_for_shell)
        return;
    mw_result_claim claim = mw_marks_claim(self->marks, result);
    if (claim != MW_RESULT_ORDINARY)
        self->budget = 0;
    if (claim == MW_RESULT_FOR_APP)
        self->keep = NULL;
}

/* `answer` is a result, or else the "error" of the response. */
static mw_str trim(mcpw_proxy *proxy, const mw_shaping *shaping, mw_arena *arena, mw_str answer,
                   bool is_failure)
{
    mw_trimming how = {
        .ctx = proxy->config->ctx,
        .tokenizer = proxy->scale.tokenizer,
        .budget = shaping->budget,
        .keep = shaping->keep,
        .output_schema = shaping->output_schema,
        .reader = shaping->is_for_shell || proxy->listing.mode == MCPW_MODE_CODE
                      ? MW_REF_COMMAND
                      : mw_own_name(&proxy->listing, arena, MW_OWN_READ_REF),
    };
    mw_trimmed trimmed =
        is_failure ? mw_trim_failure(arena, &how, answer) : mw_trim_result(arena, &how, answer);
    mw_upkeep_add(&proxy->upkeep, &trimmed.refs);
    if (trimmed.problem)
        mw_proxy_log(proxy, "%s", trimmed.problem);
    if (how.keep || (how.budget > 0 && answer.len > (uint64_t)how.budget))
        mw_proxy_rest_soon(proxy);
    return trimmed.json;
}

mw_str mw_calls_shape_result(mw_relay *relay, mw_shaping shaping, mw_arena *arena, mw_str result)
{
    const char *note = take_note(relay->upstream, arena);
    obey_marks(&shaping, result);
    if (note && shaping.budget > (int64_t)2 * NOTE_TOKENS)
        shaping.budget -= NOTE_TOKENS;
    mw_str json = trim(relay->proxy, &shaping, arena, result, false);
    bool is_for_legacy = relay->upstream->offer.is_modern && !mw_request_is_modern(relay->request);
    return note || is_for_legacy ? amend(arena, json, note, is_for_legacy) : json;
}

void mw_calls_pass_failure(mw_relay *relay, const mw_shaping *shaping, const mcpw_reply *reply)
{
    mw_auto(mw_arena) arena = {0};
    mw_str failure = {reply->json, reply->len};
    if (reply->json && shaping)
        mw_request_reply(relay->request, trim(relay->proxy, shaping, &arena, failure, true), true);
    else
        mw_relay_finish(relay, reply);
}

static void on_result(mw_relay *relay, const mcpw_reply *reply)
{
    tool_call *self = (tool_call *)relay;
    mw_auto(mw_arena) arena = {0};
    mw_str result = {reply->json, reply->len};
    if (relay->proxy->state.len > 0)
        mw_proxy_check_state(relay->proxy);
    if (reply->error)
        mw_calls_pass_failure(relay, &self->shaping, reply);
    else if (!mw_tasks_take_start(relay, &self->shaping, result))
        mw_request_reply(relay->request,
                         mw_calls_shape_result(relay, self->shaping, &arena, result), false);
}

/* A client may show a model nothing of a JSON-RPC error, but MCP wants one for an unknown tool. */
static void refuse(const tool_call *self, const char *text)
{
    if (self->order.is_direct)
        mw_request_refuse(self->relay.request, MW_RPC_INVALID_PARAMS, "%s", text);
    else
        mcpw_request_reply_text(self->relay.request, text, true);
}

/* The model has not seen the schema, and the client could not check against it. */
static const char *judge_arguments(const tool_call *self, const mw_route *route, mw_arena *arena)
{
    mw_auto(mw_buf) unused = {0};
    mw_auto(mcpw_error) *error = NULL;
    mw_parameters parameters = mw_parameters_of(arena, mw_route_tree(arena, route));
    mw_str given = self->order.arguments;
    if (mw_arguments_write(&unused, self->relay.proxy->config->ctx, &parameters,
                           given.ptr ? mw_str_dup(arena, given).ptr : NULL, NULL,
                           &error) == MCPW_OK)
        return NULL;
    return mw_format(arena, "Nothing was called: %s\n%s%s", error->message, route->name,
                     mw_signature(arena, &parameters));
}

/* Whether the client has seen which tool is called, and so has applied its own rules. */
static bool is_under_own_name(const mw_order *order, const mw_route *route)
{
    return order->is_direct && mw_equal(order->name, route->name);
}

/* Why the tool may not be reached this way, or NULL. */
static const char *object_to_route(const tool_call *self, const mw_route *route, mw_arena *arena)
{
    const mw_order *order = &self->order;
    if (route->is_denied)
        return mw_format(arena, "%s is denied by the user's settings, and was not called.",
                         route->name);
    if (mw_route_is_direct_only(route) && !is_under_own_name(order, route))
        return mw_format(arena, "%s %s, so call it directly, as the MCP tool of that name.",
                         route->name,
                         route->is_guarded ? "has a permission rule of its own"
                                           : "is marked for the client to handle");
    return NULL;
}

/* Why the call may not go ahead, or NULL. Only a live list is believed about that. */
static const char *object_to_call(const tool_call *self, const mw_listing *listing,
                                  const mw_route *route, mw_arena *arena)
{
    const mw_order *order = &self->order;
    if (order->must_be_read_only && !route->is_read_only)
        return mw_format(
            arena, "%s is not marked read-only, and was not called. Use %s.", route->name,
            order->server ? mw_format(arena, "%s_write", mw_listing_label(listing, route->server))
                          : mw_own_name(listing, arena, MW_OWN_CALL));
    return order->is_direct || order->is_from_shell ? NULL : judge_arguments(self, route, arena);
}

static void send_call(tool_call *self, const mw_route *route)
{
    static const char *const replaced[] = {"name", "arguments", NULL};
    mw_arena *arena = mw_request_arena(self->relay.request);
    const mw_order *order = &self->order;
    mw_auto(mw_buf) ours = MW_CHILD_OF(arena);
    mw_write_text_member(&ours, "name", mw_cstr(route->own_name));
    /* Servers that validate a tool's arguments refuse a call that has none at all. */
    mw_write_member(&ours, "arguments",
                    order->arguments.ptr || order->is_direct ? order->arguments : MW_STR("{}"));
    self->shaping = (mw_shaping){
        .budget = order->budget, .marks = route->marks, .is_for_shell = order->is_from_shell};
    if (!order->is_whole)
        self->shaping.keep = mw_rules_keep(arena, &route->server->rules, route->tool);
    /* Also for a tool that is hidden now: the client may remember its schema. */
    if (order->is_direct)
        self->shaping.output_schema =
            mw_str_dup(arena, mw_raw(mw_get(route->tool, "outputSchema")));
    mw_relay_send(&self->relay, mw_upstream_of(route->server), "tools/call",
                  mw_relay_params(&self->relay, mw_buf_str(&ours), replaced), on_result);
}

/* The server whose cached list may be all that makes the name unknown, or NULL. */
static mw_upstream *find_suspect(const tool_call *self, const mw_listing *listing, mw_arena *arena)
{
    mw_each_upstream(upstream, self->relay.proxy) {
        const char *prefix = mw_listing_prefix(listing, arena, &upstream->listed);
        mw_str name = mw_cstr(self->order.name);
        if (self->order.server
                ? self->order.server == &upstream->listed
                : mw_starts_with(name, prefix) ||
                      mw_starts_with(name, mw_format(arena, "%s.", upstream->listed.name)))
            return self->has_waited || mw_upstream_is_ready(upstream, true) ? NULL : upstream;
    }
    return NULL;
}

/* A call that the client cannot judge is held against the rules that it has at this moment. */
static const mw_route *find_route(const tool_call *self)
{
    mcpw_proxy *proxy = self->relay.proxy;
    const mw_route *route = mw_order_route(mw_proxy_listing(proxy), &self->order);
    if (!route || is_under_own_name(&self->order, route))
        return route;
    mw_proxy_check_rules(proxy, route);
    return mw_order_route(mw_proxy_listing(proxy), &self->order);
}

static void advance(mw_relay *relay, const mcpw_reply *waited)
{
    tool_call *self = (tool_call *)relay;
    mw_auto(mw_arena) arena = {0};
    if (waited && waited->error) {
        mw_relay_finish(relay, waited);
        return;
    }
    const mw_route *route = find_route(self);
    const mw_listing *listing = mw_proxy_listing(relay->proxy);
    const char *objection = route ? object_to_route(self, route, &arena) : NULL;
    mw_upstream *upstream =
        route ? mw_upstream_of(route->server) : find_suspect(self, listing, &arena);
    self->has_waited = true;
    relay->needs_list = !route || self->order.must_be_read_only;
    if (upstream && !objection)
        mw_roots_make_up(upstream, relay);
    bool is_ready = route && !objection && mw_upstream_is_ready(upstream, relay->needs_list);
    if (is_ready && mw_changes_refuse_call(relay, route, self->order.arguments))
        return;
    if (is_ready)
        objection = object_to_call(self, listing, route, &arena);
    if (!upstream) {
        mw_auto(mw_buf) text = {0};
        mw_guide_suggest(&text, listing, self->order.server, self->order.name);
        objection = mw_buf_keep(&arena, &text).ptr;
    }
    if (arena.failed)
        mw_request_fail_memory(relay->request);
    else if (objection || !upstream)
        refuse(self, objection);
    else if (is_ready)
        send_call(self, route);
    else
        mw_relay_send(relay, upstream, NULL, MW_STR(""), advance);
}

void mw_calls_place(mcpw_proxy *proxy, mcpw_request *request, const mw_order *order)
{
    tool_call *self = mw_relay_new(proxy, request, sizeof *self);
    if (!self)
        return;
    self->order = *order;
    self->relay.reconsider = advance;
    self->order.budget =
        order->is_whole ? 0 : mw_budget(order->budget, 0, proxy->settings.result_budget);
    advance(&self->relay, NULL);
}

void mw_calls_direct(void *data, mcpw_request *request)
{
    const mw_node *params = mw_request_params(request);
    mw_calls_place(data, request,
                   &(mw_order){.name = mw_string(mw_get(params, "name")),
                               .arguments = mw_raw(mw_get(params, "arguments")),
                               .is_direct = true});
}

mcpw_status mw_calls_register(mcpw_proxy *proxy, mcpw_error **error)
{
    mw_each(route, &proxy->listing.routes) {
        mcpw_tool_spec spec = {.name = route->name,
                               .definition = route->definition.ptr,
                               .aliases = mw_strv(&route->aliases),
                               .on_call = mw_calls_direct,
                               .data = proxy};
        if (route->is_advertised)
            MW_TRY(mw_server_add_tool(proxy->server, &spec, error));
    }
    mw_each(own, &proxy->listing.own) {
        mcpw_tool_spec spec = {.name = own->name,
                               .definition = own->definition,
                               .on_call = mw_services_call,
                               .data = proxy};
        MW_TRY(mw_server_add_tool(proxy->server, &spec, error));
    }
    return MCPW_OK;
}
