/* What a server says unasked, on its way to the client. */
#include "gateway/proxy/internal.h"

/* Whether MCP itself defines it. Any other notification is an event that the server pushes. */
static bool is_standard(const char *method)
{
    static const char *const patterns[] = {
        "notifications/message",
        "notifications/*/list_changed",
        "notifications/resources/updated",
        "notifications/elicitation/complete",
        "notifications/tasks*",
    };
    for (size_t i = 0; i < MW_COUNT(patterns); i++)
        if (mw_glob_match(patterns[i], method))
            return true;
    return false;
}

/* A server may be ready, and push, before the client's handshake with us has ended. */
static void hold(mcpw_proxy *proxy, const char *method, const char *params)
{
    if (proxy->early_events.len > proxy->config->ctx->max_message_bytes)
        return;
    mw_buf_add(&proxy->early_events, (mw_str){method, strlen(method) + 1});
    mw_buf_add(&proxy->early_events, (mw_str){params, strlen(params) + 1});
}

void mw_events_release(mcpw_proxy *proxy)
{
    proxy->is_client_listening = true;
    if (proxy->early_events.failed)
        mw_proxy_fail(proxy, &mw_no_memory);
    mw_str rest = mw_buf_str(&proxy->early_events);
    for (mw_str method, params; mw_split(&rest, '\0', &method) && mw_split(&rest, '\0', &params);)
        (void)mw_server_tell(proxy->server, method.ptr, params, NULL);
    mw_buf_cleanup(&proxy->early_events);
}

static void pass_on(mw_upstream *upstream, mw_arena *arena, const char *method, const char *params)
{
    mcpw_proxy *proxy = upstream->proxy;
    bool is_event = !is_standard(method);
    if (is_event && !upstream->run.was_used)
        mw_inventory_distrust(upstream);
    if (mw_equal(method, "notifications/prompts/list_changed"))
        upstream->run.has_listed_prompts = false;
    if (is_event && !proxy->is_client_listening)
        hold(proxy, method, params);
    else
        (void)mw_server_tell(proxy->server, method,
                             mw_tasks_rename(upstream, arena, mw_cstr(params)), NULL);
}

void mw_events_receive(void *data, const char *method, const char *params)
{
    mw_upstream *upstream = data;
    mw_auto(mw_arena) arena = {0};
    int64_t question = 0;
    if (mw_equal(method, "notifications/progress")) {
        mw_relays_report_progress(upstream, params);
    } else if (mw_equal(method, "notifications/tools/list_changed")) {
        mw_inventory_refresh(upstream);
    } else if (mw_equal(method, "notifications/cancelled")) {
        if (mw_integer(mw_get(mw_json_tree(&arena, mw_cstr(params), 1), "requestId"), &question))
            mw_errands_withdraw(upstream, question);
    } else if (!mw_starts_with(mw_cstr(method), "notifications/subscriptions/")) {
        pass_on(upstream, &arena, method, params);
    }
}
