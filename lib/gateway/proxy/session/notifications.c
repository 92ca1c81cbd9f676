/* The servers' notifications on their way to the client. */
#include "gateway/proxy/session/internal.h"

/* A queue holds methods and params, each followed by a NUL. */
static void enqueue(mw_buf *queue, const char *method, mw_str params)
{
    mw_buf_add(queue, (mw_str){method, strlen(method) + 1});
    mw_buf_add(queue, params);
    mw_buf_putc(queue, '\0');
}

void mw_notifications_flush(mw_session *session, mw_buf *queue)
{
    if (queue->failed)
        mw_proxy_fail(session->proxy, &mw_no_memory);
    mw_str rest = queue->failed ? MW_STR("") : mw_buf_str(queue);
    for (mw_str method, params; mw_split(&rest, '\0', &method) && mw_split(&rest, '\0', &params);)
        (void)mw_server_tell(session->server, method.ptr, params, NULL);
    mw_buf_cleanup(queue);
}

static void report_progress(mw_session *primary, mw_upstream *upstream, const mw_node *params)
{
    int64_t token = 0;
    (void)mw_integer(mw_get(params, "progressToken"), &token);
    mw_each_linked(mw_relay, relay, &upstream->forwards, forward.link) {
        if (relay->number == token) {
            mw_request_relay_progress(relay->request, params);
            return;
        }
    }
    mw_tasks_report_progress(primary, token, params);
}

void mw_notification_pass_on(void *data, mw_upstream *upstream, const char *method,
                             const char *params)
{
    mcpw_proxy *proxy = data;
    mw_session *primary = &proxy->primary;
    mw_auto(mw_arena) arena = {0};
    if (mw_equal(method, "notifications/progress")) {
        report_progress(primary, upstream, mw_json_tree(&arena, mw_cstr(params), 1));
        return;
    }
    mw_str json = mw_tasks_rename(primary, upstream, &arena, mw_cstr(params));
    /* A server may be ready, and push an event, before the client's handshake has ended. */
    bool is_early = !primary->is_listening && !mw_notification_is_standard(method);
    mw_buf *queue = is_early ? &primary->early_events : mw_results_queue_behind(proxy, upstream);
    if (queue && queue->len <= proxy->ctx->max_message_bytes)
        enqueue(queue, method, json);
    else if (!is_early)
        (void)mw_server_tell(primary->server, method, json, NULL);
}
