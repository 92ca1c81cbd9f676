/* A JSON-RPC peer: its life, and the messages that it sends. inbox.c handles what arrives. */
#include "protocol/rpc/peer.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/writer.h"
#include "core/os/clock.h"
#include "protocol/rpc/envelope.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

MW_PRINTF(3, 4)
static void log_line(const mcpw_rpc *rpc, mcpw_log_level level, const char *format, ...)
{
    const mcpw_context *ctx = mw_loop_context(rpc->loop);
    if (!ctx->on_log || level > ctx->log_level)
        return;
    mw_auto(mw_arena) arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *text = mw_vformat(&arena, format, arguments);
    va_end(arguments);
    mw_str line = mw_journal_mask(&rpc->journal, &arena, mw_cstr(text));
    if (!arena.failed && line.len > 0)
        ctx->on_log(ctx->log_data, level,
                    mw_str_dup(&arena, (mw_str){line.ptr, strcspn(line.ptr, "\r\n")}).ptr);
}

static mw_request **slot_of(const mcpw_rpc *rpc, int64_t id)
{
    return &rpc->slots[(size_t)id & (rpc->slot_count - 1)];
}

mw_request *mw_rpc_find(const mcpw_rpc *rpc, int64_t id)
{
    mw_request *request = rpc->slot_count ? *slot_of(rpc, id) : NULL;
    return request && request->id == id ? request : NULL;
}

/* Ids that had different slots still do in a table twice the size. */
static bool make_room(mcpw_rpc *rpc)
{
    if (rpc->pending_count < rpc->slot_count / 2)
        return true;
    size_t count = MW_MAX(rpc->slot_count * 2, 8);
    mw_request **slots = calloc(count, sizeof(mw_request *));
    if (!slots)
        return false;
    for (size_t i = 0; i < rpc->slot_count; i++)
        if (rpc->slots[i])
            slots[(size_t)rpc->slots[i]->id & (count - 1)] = rpc->slots[i];
    free(rpc->slots);
    rpc->slots = slots;
    rpc->slot_count = count;
    return true;
}

static void finish(mw_request *request, bool answered)
{
    mw_transport *transport = request->rpc->transport;
    if (transport && transport->ops->finish)
        transport->ops->finish(transport, &request->exchange, answered);
}

static mw_handler retire(mw_request *request, bool answered)
{
    mcpw_rpc *rpc = request->rpc;
    mw_handler handler = request->handler;
    finish(request, answered);
    *slot_of(rpc, request->id) = NULL;
    rpc->pending_count--;
    mw_link_remove(&request->link);
    mw_timer_stop(&request->deadline);
    free(request);
    return handler;
}

void mw_rpc_withdraw(mcpw_rpc *rpc, int64_t id)
{
    mw_request *request = mw_rpc_find(rpc, id);
    if (request)
        (void)retire(request, false);
}

void mw_request_answer(mw_request *request, const mcpw_reply *reply)
{
    mw_reply answer = {.reply = *reply};
    log_line(request->rpc, MCPW_LOG_DEBUG, "request %" PRId64 " was answered", request->id);
    mw_handler handler = retire(request, true);
    handler.on_reply(handler.data, &answer.reply);
}

void mw_request_fail(mw_request *request, const mcpw_error *cause, mw_reply reply)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mcpw_error) *error = NULL;
    mcpw_error named = *cause;
    named.message = mw_format(&arena, "%s failed: %s", request->method, cause->message);
    (void)mw_journal_fail(&request->rpc->journal, &error, arena.failed ? &mw_no_memory : &named);
    if (error->status == MCPW_ERR_MEMORY)
        reply = (mw_reply){0};
    reply.reply.error = error;
    log_line(request->rpc, MCPW_LOG_WARNING, "%s", error->message);
    mw_handler handler = retire(request, reply.reply.json != NULL);
    handler.on_reply(handler.data, &reply.reply);
}

void mw_rpc_fail(mcpw_rpc *rpc, const mcpw_error *cause, mw_failure_kind failure_kind)
{
    mw_timer_stop(&rpc->framing);
    (void)mw_journal_fail(&rpc->journal, &rpc->failure, cause);
    if (cause->status != MCPW_ERR_CANCELLED)
        log_line(rpc, MCPW_LOG_ERROR, "the connection has ended: %s", cause->message);
    /* A handler may restart the connection; what it sends then is not part of this failure. */
    mw_link failing;
    mw_links_init(&failing);
    mw_links_move(&failing, &rpc->pending);
    for (mw_link *link; (link = mw_links_first(&failing));)
        mw_request_fail(MW_CONTAINER(link, mw_request, link), cause,
                        (mw_reply){.failure_kind = failure_kind});
    if (rpc->on_end && rpc->transport)
        rpc->on_end(rpc->options.data);
}

static void on_failure(mw_receiver *receiver, mw_exchange *exchange, const mcpw_error *cause,
                       mw_failure_kind failure_kind)
{
    if (exchange)
        mw_request_fail(MW_CONTAINER(exchange, mw_request, exchange), cause,
                        (mw_reply){.failure_kind = failure_kind});
    else
        mw_rpc_fail(MW_CONTAINER(receiver, mcpw_rpc, receiver), cause, failure_kind);
}

mcpw_status mw_rpc_fail_silent(const mcpw_rpc *rpc, const char *method, uint32_t waited_ms,
                               mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    const mw_transport *transport = rpc->transport;
    const char *within = waited_ms ? mw_format(&arena, " within %u ms", waited_ms) : "";
    mcpw_error cause = {
        .status = MCPW_ERR_TIMEOUT,
        .message = mw_format(&arena, "no answer to %s%s", method, within),
        .hint = "allow more time, or look at the server's log",
    };
    const mcpw_finding *clue = mw_journal_find(&rpc->journal, "malformed-message");
    clue = clue ? clue : mw_journal_find(&rpc->journal, "stray-reply");
    clue = clue || rpc->has_heard ? clue : mw_journal_find(&rpc->journal, "invalid-reply");
    if (clue)
        cause.hint = mw_format(&arena, "this may have been the answer: %s", clue->message);
    else if (!rpc->has_heard && transport && transport->ops->explain_silence)
        cause.hint = transport->ops->explain_silence(transport);
    MW_TRY(mw_arena_status(&arena, error));
    return mw_journal_fail(&rpc->journal, error, &cause);
}

static void on_deadline(mw_timer *timer)
{
    mw_request *request = MW_CONTAINER(timer, mw_request, deadline);
    mw_auto(mcpw_error) *error = NULL;
    (void)mw_rpc_fail_silent(request->rpc, request->method, request->timeout_ms, &error);
    log_line(request->rpc, MCPW_LOG_WARNING, "%s", error->message);
    mw_handler handler = retire(request, false);
    mw_handler_fail(&handler, error);
}

void mw_rpc_extend(mcpw_rpc *rpc, int64_t id, uint32_t ms, int64_t limit_ms)
{
    mw_request *request = mw_rpc_find(rpc, id);
    if (!request)
        return;
    int64_t now = mw_monotonic_ms();
    int64_t due = MW_MIN(now + ms, limit_ms);
    request->timeout_ms = (uint32_t)(due - request->sent_ms);
    mw_timer_start(&request->deadline, rpc->loop, MW_MAX(due - now, 0), on_deadline);
}

static bool is_harmless(const char *method)
{
    static const char *const methods[] = {
        "initialize",
        "notifications/initialized",
        "server/discover",
        "notifications/cancelled",
        "tools/list",
        "prompts/list",
        "resources/list",
        "resources/templates/list",
        "ping",
        NULL,
    };
    return !method || mw_strv_has(methods, method);
}

static mcpw_status transmit(mcpw_rpc *rpc, mw_message *message, const mw_buf *bytes,
                            mcpw_error **error)
{
    MW_TRY(mw_loop_check_process(rpc->loop, error));
    if (!mw_equal(message->method, "notifications/cancelled"))
        MW_TRY(mw_check_cancelled(mw_loop_context(rpc->loop), error));
    if (rpc->failure)
        return mw_fail_with(error, rpc->failure);
    MW_TRY(mw_buf_status(bytes, error));
    /* Strict readers drop the connection at the first byte that is not UTF-8. */
    mw_auto(mw_arena) arena = {0};
    message->bytes = mw_utf8_clean(&arena, mw_buf_str(bytes));
    MW_TRY(mw_arena_status(&arena, error));
    message->revision = rpc->revision;
    message->stateless = rpc->stateless;
    message->listens = rpc->listens;
    message->harmless = is_harmless(message->method);
    mw_auto(mcpw_error) *cause = NULL;
    if (rpc->transport->ops->send(rpc->transport, message, &cause) != MCPW_OK)
        return mw_journal_fail(&rpc->journal, error, cause);
    return MCPW_OK;
}

static mcpw_status write_and_transmit(mcpw_rpc *rpc, mw_message *message, mcpw_error **error)
{
    mw_auto(mw_buf) bytes = {0};
    mw_put_object(&bytes, NULL) {
        mw_put_string(&bytes, "jsonrpc", "2.0");
        if (message->exchange)
            mw_put_integer(&bytes, "id", message->id);
        mw_put_string(&bytes, "method", message->method);
        if (message->params.len > 0)
            mw_put_json(&bytes, "params", message->params);
    }
    return transmit(rpc, message, &bytes, error);
}

mcpw_status mw_rpc_call(mcpw_rpc *rpc, const char *method, mw_str params, uint32_t timeout_ms,
                        mw_handler handler, int64_t *id, mcpw_error **error)
{
    return mw_rpc_call_with(rpc, (mw_message){.method = method, .params = params}, timeout_ms,
                            handler, id, error);
}

mcpw_status mw_rpc_call_with(mcpw_rpc *rpc, mw_message message, uint32_t timeout_ms,
                             mw_handler handler, int64_t *id, mcpw_error **error)
{
    size_t method_size = strlen(message.method) + 1;
    mw_request *request = make_room(rpc) ? malloc(sizeof *request + method_size) : NULL;
    if (!request)
        return mw_fail_memory(error);
    while (*slot_of(rpc, ++rpc->last_id))
        continue;
    *request =
        (mw_request){.rpc = rpc, .handler = handler, .id = rpc->last_id, .timeout_ms = timeout_ms};
    memcpy(request->method, message.method, method_size);
    request->sent_ms = mw_monotonic_ms();

    message.id = request->id;
    message.exchange = &request->exchange;
    mcpw_status status = write_and_transmit(rpc, &message, error);
    if (status != MCPW_OK) {
        free(request);
        return status;
    }
    *slot_of(rpc, request->id) = request;
    rpc->pending_count++;
    log_line(rpc, MCPW_LOG_DEBUG, "sent request %" PRId64 ", %s", request->id, request->method);
    mw_link_insert(&rpc->pending, &request->link);
    if (timeout_ms)
        mw_timer_start(&request->deadline, rpc->loop, timeout_ms, on_deadline);
    if (id)
        *id = request->id;
    return MCPW_OK;
}

static mcpw_status check_call(mw_str *out, const char *method, const char *params,
                              mcpw_error **error)
{
    *out = MW_STR("");
    if (!method)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "`method` is NULL");
    if (!params)
        return MCPW_OK;
    mw_auto(mw_arena) arena = {0};
    const mw_node *root = NULL;
    MW_TRY(mw_read_argument(&root, &arena, params, "`params`", error));
    if (!mw_is(root, MW_OBJECT) && !mw_is(root, MW_ARRAY))
        return mw_fail(error, MCPW_ERR_ARGUMENT, "`params` is %s, not an object or an array",
                       mw_kind_name(root));
    *out = root->raw;
    return MCPW_OK;
}

mcpw_status mcpw_rpc_send(mcpw_rpc *rpc, const char *method, const char *params,
                          mcpw_reply_fn on_reply, void *data, int64_t *id, mcpw_error **error)
{
    mw_str json;
    if (!on_reply)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "`on_reply` is NULL");
    MW_TRY(check_call(&json, method, params, error));
    mw_handler handler = {.on_reply = on_reply, .data = data};
    return mw_rpc_call(rpc, method, json, rpc->options.timeout_ms, handler, id, error);
}

mcpw_status mcpw_rpc_request(mcpw_rpc *rpc, const char *method, const char *params, char **result,
                             mcpw_error **error)
{
    *result = NULL;
    mw_str json;
    mw_waiter waiter = {0};
    int64_t id = 0;
    MW_TRY(mw_loop_check_may_wait(rpc->loop, error));
    MW_TRY(check_call(&json, method, params, error));
    MW_TRY(mw_rpc_call(rpc, method, json, rpc->options.timeout_ms, mw_waiter_handler(&waiter), &id,
                       error));
    mcpw_status status = mw_waiter_wait(&waiter, rpc->loop, result, error);
    if (!waiter.done)
        mw_rpc_withdraw(rpc, id);
    return status;
}

mcpw_status mw_rpc_tell(mcpw_rpc *rpc, const char *method, mw_str params, mcpw_error **error)
{
    return write_and_transmit(rpc, &(mw_message){.method = method, .params = params}, error);
}

mcpw_status mcpw_rpc_notify(mcpw_rpc *rpc, const char *method, const char *params,
                            mcpw_error **error)
{
    mw_str json;
    MW_TRY(check_call(&json, method, params, error));
    return mw_rpc_tell(rpc, method, json, error);
}

mcpw_status mw_rpc_answer(mcpw_rpc *rpc, mw_str id, mw_str json, bool is_error, mcpw_error **error)
{
    mw_auto(mw_buf) bytes = {0};
    mw_put_object(&bytes, NULL) {
        mw_put_string(&bytes, "jsonrpc", "2.0");
        mw_put_json(&bytes, "id", id);
        mw_put_json(&bytes, is_error ? "error" : "result", json);
    }
    return transmit(rpc, &(mw_message){0}, &bytes, error);
}

mcpw_status mcpw_rpc_respond(mcpw_rpc *rpc, const char *id, const char *json, bool is_error,
                             mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *id_node = NULL;
    const mw_node *body = NULL;
    MW_TRY(mw_read_argument(&id_node, &arena, id, "`id`", error));
    MW_TRY(mw_read_argument(&body, &arena, json, "`json`", error));
    return mw_rpc_answer(rpc, id_node->raw, body->raw, is_error, error);
}

static void disconnect(mcpw_rpc *rpc)
{
    for (size_t i = 0; i < rpc->slot_count; i++)
        if (rpc->slots[i])
            finish(rpc->slots[i], false);
    mw_transport_close(mw_take(&rpc->transport));
}

static void on_cancel(mw_timer *timer)
{
    mcpw_rpc *rpc = MW_CONTAINER(timer, mcpw_rpc, end);
    mw_auto(mcpw_error) *cause = NULL;
    (void)mw_check_cancelled(mw_loop_context(rpc->loop), &cause);
    if (rpc->on_giving_up)
        rpc->on_giving_up(rpc->options.data);
    disconnect(rpc);
    mw_rpc_fail(rpc, cause, MW_FAILURE_FINAL);
}

mcpw_status mw_rpc_restart(mcpw_rpc *rpc, mcpw_error **error)
{
    mw_auto(mcpw_error) *cause = NULL;
    MW_TRY(mw_check_cancelled(mw_loop_context(rpc->loop), error));
    if (rpc->transport->ops->restart(rpc->transport, &cause) != MCPW_OK)
        return mw_journal_fail(&rpc->journal, error, cause);
    mcpw_error_free(mw_take(&rpc->failure));
    rpc->has_heard = false;
    return MCPW_OK;
}

mcpw_status mw_rpc_open_on(mcpw_rpc **out, mcpw_loop *loop, mw_transport *transport,
                           const mcpw_endpoint *endpoint, const mcpw_rpc_options *options,
                           mcpw_error **error)
{
    *out = NULL;
    mw_auto(mcpw_rpc) *rpc = calloc(1, sizeof *rpc);
    if (!rpc) {
        mw_transport_close(transport);
        return mw_fail_memory(error);
    }
    rpc->loop = loop;
    rpc->transport = transport;
    rpc->receiver = (mw_receiver){mw_rpc_receive, on_failure, .journal = &rpc->journal};
    transport->receiver = &rpc->receiver;
    mw_links_init(&rpc->pending);
    mw_on_cancel(&rpc->end, loop, on_cancel);

    MW_TRY(mw_options_copy(&rpc->options, sizeof rpc->options, options, error));
    if (rpc->options.timeout_ms == 0)
        rpc->options.timeout_ms = MW_DEFAULT_TIMEOUT_MS;
    if (endpoint)
        mw_journal_learn(&rpc->journal, loop, endpoint);
    MW_TRY(mw_journal_status(&rpc->journal, error));
    if (endpoint && (endpoint->argv || endpoint->url))
        log_line(rpc, MCPW_LOG_INFO, "connecting to %s",
                 endpoint->argv ? endpoint->argv[0] : endpoint->url);
    *out = mw_take(&rpc);
    return MCPW_OK;
}

mcpw_status mcpw_rpc_open(mcpw_rpc **out, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                          const mcpw_rpc_options *options, mcpw_error **error)
{
    *out = NULL;
    mcpw_endpoint ours;
    mw_transport *transport = NULL;
    MW_TRY(mw_options_copy(&ours, sizeof ours, endpoint, error));
    MW_TRY(mw_loop_claim(loop, error));
    MW_TRY(mw_transport_open(&transport, loop, &ours, error));
    return mw_rpc_open_on(out, loop, transport, &ours, options, error);
}

static void destroy(mw_timer *timer)
{
    mcpw_rpc *rpc = MW_CONTAINER(timer, mcpw_rpc, end);
    mcpw_error_free(rpc->failure);
    mw_journal_cleanup(&rpc->journal);
    mw_arena_cleanup(&rpc->envelope);
    free(rpc->slots);
    free(rpc);
}

void mcpw_rpc_free(mcpw_rpc *rpc)
{
    if (!rpc || mw_loop_is_inherited(rpc->loop))
        return;
    disconnect(rpc);
    for (size_t i = 0; i < rpc->slot_count; i++) {
        if (!rpc->slots[i])
            continue;
        mw_handler handler = retire(rpc->slots[i], false);
        mw_handler_drop(&handler);
    }
    mw_timer_stop(&rpc->framing);
    mw_defer(&rpc->end, rpc->loop, destroy);
}
