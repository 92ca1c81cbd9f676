/* A client's request on its way to a server of the pool, and back. */
#include "gateway/proxy/session/internal.h"

static void on_cancel(void *data, MW_UNUSED mcpw_request *request)
{
    mw_forward_cancel(data);
}

static void on_end(mw_forward *forward, const mcpw_reply *reply)
{
    mw_relay *self = MW_CONTAINER(forward, mw_relay, forward);
    bool has_expired = self->method && !forward->call.method;
    (has_expired ? mw_take(&self->on_expiry) : self->then)(self, reply);
}

void *mw_relay_new(mw_session *session, mcpw_request *request, size_t size)
{
    mw_relay *self = mw_alloc(mw_request_arena(request), 1, size);
    if (!self) {
        mw_request_fail_memory(request);
        return NULL;
    }
    self->forward.on_end = on_end;
    self->forward.call.is_relayed = true;
    self->session = session;
    self->request = request;
    self->number = ++session->conversation->relay_count;
    self->can_ask = !session->is_shell && mw_request_is_modern(request) &&
                    mw_method_is_work(mcpw_request_method(request));
    mcpw_request_on_cancel(request, on_cancel, &self->forward);
    return self;
}

void mw_relay_send(mw_relay *relay, mw_upstream *upstream, const char *method, mw_str params,
                   mw_relay_fn then)
{
    mw_arena *arena = mw_request_arena(relay->request);
    mw_call *call = &relay->forward.call;
    relay->then = then;
    relay->forward.has_roots = mw_relay_has_roots(relay);
    call->method = relay->method = method;
    call->params = params;
    call->is_bound_to_session = relay->on_expiry != NULL;
    /* A legacy client cannot read the tasks extension's results, so it must not declare that. */
    call->declared = mw_request_is_modern(relay->request)
                         ? mw_str_dup(arena, mw_request_capabilities(relay->request)->raw).ptr
                         : relay->session->proxy->primary.legacy_capabilities.data;
    if (arena->failed)
        mw_request_fail_memory(relay->request);
    else
        mw_forward_send(&relay->forward, upstream);
}

static void put_meta(mw_buf *out, const mw_relay *relay, const mw_node *meta)
{
    /* These describe the client's connection to us. */
    static const char *const ours[] = {MW_META "protocolVersion", MW_META "clientCapabilities",
                                       MW_META "clientInfo",      MW_BUDGET_KEY,
                                       "progressToken",           NULL};
    mw_put_object(out, "_meta") {
        mw_put_members(out, meta, ours);
        /* Two sessions may use the same token, so the server gets ours. */
        if (mw_get(meta, "progressToken"))
            mw_put_integer(out, "progressToken", relay->number);
    }
}

mw_str mw_relay_params(const mw_relay *relay, const char *const *keys, const mw_str *values)
{
    mw_auto(mw_buf) text = {0};
    mw_put_object(&text, NULL) {
        for (size_t i = 0; keys && keys[i]; i++)
            mw_put_json(&text, keys[i], values[i]);
        /* Go's decoder ignores case, so "Name" would replace the name that was checked. */
        mw_each_child(member, mw_request_params(relay->request))
            if (!mw_strv_has_nocase(keys, member->key) && !mw_str_is(member->key, "_meta"))
                mw_put_member(&text, member);
        if (mw_request_meta(relay->request))
            put_meta(&text, relay, mw_request_meta(relay->request));
    }
    return mw_buf_keep(mw_request_arena(relay->request), &text);
}

void mw_relay_finish(mw_relay *relay, const mcpw_reply *reply)
{
    if (reply->json)
        mw_request_reply(relay->request, (mw_str){reply->json, reply->len}, reply->error != NULL);
    else
        mw_request_fail_with(relay->request, reply->error);
}
