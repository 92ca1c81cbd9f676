/* A client's request on its way through a server. It is sent once at most. */
#include "gateway/proxy/internal.h"

#include <inttypes.h>

static void on_cancel(void *data, MW_UNUSED mcpw_request *request)
{
    mw_relay *self = data;
    mw_link_remove(&self->link);
    if (self->job)
        mw_client_abandon(self->upstream->client, self->job);
}

void *mw_relay_new(mcpw_proxy *proxy, mcpw_request *request, size_t size)
{
    mw_relay *self = mw_alloc(mw_request_arena(request), 1, size);
    if (!self) {
        mw_request_fail_memory(request);
        return NULL;
    }
    self->proxy = proxy;
    self->request = request;
    self->number = ++proxy->relay_count;
    self->can_ask =
        mw_request_is_modern(request) && mw_method_is_work(mcpw_request_method(request));
    mcpw_request_on_cancel(request, on_cancel, self);
    return self;
}

static void end(mw_relay *self, const mcpw_reply *reply)
{
    mw_link_remove(&self->link);
    self->job = 0;
    self->then(self, reply);
}

static void on_reply(void *data, const mcpw_reply *reply)
{
    mw_relay *self = data;
    mw_upstream *upstream = self->upstream;
    if (!reply->error || reply->error->status == MCPW_ERR_REMOTE) {
        end(self, reply);
        return;
    }
    mw_auto(mw_arena) arena = {0};
    mcpw_error problem = mw_server_problem(&arena, self->proxy->config, upstream->listed.entry,
                                           reply->error, upstream->client);
    if (mw_client_failure(upstream->client))
        problem.message = mw_format(&arena,
                                    "%s. It may or may not have acted, and the request was not "
                                    "repeated. The next one starts it again.",
                                    problem.message);
    end(self, &(mcpw_reply){.error = arena.failed ? &mw_no_memory : &problem});
}

static void on_answer(void *data, const mcpw_reply *reply)
{
    mw_relay *self = data;
    if (!self->call.is_bound_to_session || mw_reply_setback(reply) != MW_SETBACK_EXPIRED) {
        on_reply(self, reply);
        return;
    }
    mw_link_remove(&self->link);
    self->job = 0;
    mw_relay_send(self, self->upstream, NULL, MW_STR(""), mw_take(&self->reconsider));
}

static bool only_lists(const char *method)
{
    for (size_t kind = 0; kind < MW_LIST_KINDS; kind++)
        if (mw_equal(method, mw_list_kinds[kind].method))
            return true;
    return false;
}

/* A modern request brings its own capabilities. Nobody else could take a task in place of a result.
 */
static const char *capabilities_for(const mw_relay *self)
{
    mw_arena *arena = mw_request_arena(self->request);
    if (!self->upstream->offer.is_modern)
        return NULL;
    return mw_request_is_modern(self->request)
               ? mw_str_dup(arena, mw_request_capabilities(self->request)->raw).ptr
               : mw_tasks_undeclare(arena, mw_buf_str(&self->proxy->declared));
}

static void proceed(mw_relay *self)
{
    mw_auto(mcpw_error) *error = NULL;
    self->upstream->run.was_called |= mw_method_is_work(self->call.method);
    self->upstream->run.was_used |= !only_lists(self->call.method);
    self->call.declared = capabilities_for(self);
    mw_errands_retry(self->upstream);
    if (!self->call.method)
        end(self, &(mcpw_reply){.json = "{}", .len = 2});
    else if (mw_arena_status(mw_request_arena(self->request), &error) != MCPW_OK ||
             mw_client_call(self->upstream->client, &self->call, &self->job, &error) != MCPW_OK)
        on_reply(self, &(mcpw_reply){.error = error});
}

void mw_relay_send(mw_relay *relay, mw_upstream *upstream, const char *method, mw_str params,
                   mw_relay_fn then)
{
    relay->upstream = upstream;
    relay->then = then;
    relay->call = (mw_call){
        .method = method,
        .params = params,
        .handler = {.on_reply = on_answer, .data = relay},
        .is_bound_to_session = relay->reconsider != NULL,
        .is_relayed = true,
        .timeout_ms = relay->timeout_ms,
    };
    mw_roots_make_up(upstream, relay);
    mw_upstream_start(upstream);
    mw_link_insert(&upstream->relays, &relay->link);
    if (mw_upstream_is_ready(upstream, relay->needs_list))
        proceed(relay);
    else if (upstream->stage == MW_UPSTREAM_LIVE &&
             (upstream->run.list == MW_LIST_DOUBTFUL || upstream->run.list == MW_LIST_CURRENT))
        mw_inventory_refresh(upstream);
}

void mw_relays_resume(mw_upstream *upstream, const mcpw_error *cause, bool all)
{
    mw_link turn;
    mw_links_init(&turn);
    mw_each_linked(mw_relay, relay, &upstream->relays, link) {
        if (all || !relay->job) {
            mw_link_remove(&relay->link);
            mw_link_insert(&turn, &relay->link);
        }
    }
    for (mw_link *link; (link = mw_links_first(&turn));) {
        mw_relay *relay = MW_CONTAINER(link, mw_relay, link);
        if (cause) {
            end(relay, &(mcpw_reply){.error = cause});
            continue;
        }
        mw_link_remove(link);
        mw_relay_send(relay, upstream, relay->call.method, relay->call.params, relay->then);
    }
}

void mw_relays_report_progress(mw_upstream *upstream, const char *params)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *root = mw_json_tree(&arena, mw_cstr(params), 1);
    int64_t token = 0;
    (void)mw_integer(mw_get(root, "progressToken"), &token);
    mw_each_linked(mw_relay, relay, &upstream->relays, link) {
        if (relay->number == token) {
            mw_request_relay_progress(relay->request, root);
            return;
        }
    }
    mw_tasks_report_progress(upstream->proxy, token, root);
}

/* Go's decoder ignores case, so "Name" would replace the name that the policy has judged. */
static bool is_among(const char *const *keys, mw_str key)
{
    for (; keys && *keys; keys++)
        if (mw_str_equal_nocase(key, mw_cstr(*keys)))
            return true;
    return false;
}

mw_str mw_relay_params(const mw_relay *relay, mw_str ours, const char *const *except)
{
    /* These speak of the client's connection to us. */
    static const char *const envelope[] = {MW_META "protocolVersion", MW_META "clientCapabilities",
                                           MW_META "clientInfo",      MW_BUDGET_KEY,
                                           "progressToken",           NULL};
    const mw_node *params = mw_request_params(relay->request);
    const mw_node *meta = mw_request_meta(relay->request);
    mw_auto(mw_buf) text = {0};
    mw_buf_putc(&text, '{');
    mw_buf_add(&text, ours);
    mw_each_child(member, params)
        if (!is_among(except, member->key) && !mw_str_is(member->key, "_meta"))
            mw_write_member(&text, member->key.ptr, member->raw);
    if (meta) {
        mw_buf_puts(&text, "\"_meta\":{");
        mw_write_members(&text, meta, envelope);
        /* A shell's tokens and the client's could otherwise be the same. */
        if (mw_get(meta, "progressToken"))
            mw_buf_printf(&text, "\"progressToken\":%" PRId64, relay->number);
        mw_write_end(&text, '}');
    }
    mw_write_end(&text, '}');
    return mw_buf_keep(mw_request_arena(relay->request), &text);
}

void mw_relay_finish(mw_relay *relay, const mcpw_reply *reply)
{
    if (reply->json)
        mw_request_reply(relay->request, (mw_str){reply->json, reply->len}, reply->error != NULL);
    else
        mw_proxy_answer_failure(relay->request, reply->error);
}
