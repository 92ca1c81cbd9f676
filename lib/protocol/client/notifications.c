/* Notifications from the server: asking for them in either era, and acting on them. */
#include "protocol/client/internal.h"

enum {
    RESUBSCRIBE_MS = 1000,
    /* The longer wait, after an attempt that did not reach the server. */
    RETRY_MS = 10 * 1000,
};

static const char *const lists[] = {"tools", "prompts", "resources"};

static void ignore(MW_UNUSED void *data, MW_UNUSED const mcpw_reply *reply)
{
}

/* The answer is ignored: a server that refuses to send notifications is still of use. */
static mcpw_status ask_for(mcpw_client *client, const char *method, const char *member,
                           const char *value, mcpw_error **error)
{
    mw_auto(mw_buf) params = {0};
    mw_put_object(&params, NULL)
        mw_put_string(&params, member, value);
    MW_TRY(mw_buf_status(&params, error));
    return mw_rpc_call(client->rpc, method, mw_buf_str(&params), client->options.timeout_ms,
                       (mw_handler){.on_reply = ignore}, NULL, error);
}

static const char *const *watched_resources(const mcpw_client *client)
{
    static const char *const none[] = {NULL};
    bool is_offered = mw_is_true(mw_get_path(client->capabilities, "resources.subscribe"));
    return is_offered && client->options.watch ? client->options.watch : none;
}

/* The params of `subscriptions/listen`, which name the notifications that the server offers. */
static const mw_node *wanted_notifications(mw_arena *arena, const mcpw_client *client)
{
    const char *const *uris = watched_resources(client);
    mw_auto(mw_buf) text = {0};
    mw_put_object(&text, NULL) {
        mw_put_object(&text, "notifications") {
            for (size_t i = 0; i < MW_COUNT(lists); i++)
                if (mw_is_true(mw_get(mw_get(client->capabilities, lists[i]), "listChanged")))
                    mw_put_bool(&text, mw_format(arena, "%sListChanged", lists[i]), true);
            if (*uris)
                mw_put_array(&text, "resourceSubscriptions") {
                    for (; *uris; uris++)
                        mw_put_string(&text, NULL, *uris);
                }
        }
    }
    return mw_json_tree(arena, mw_buf_keep(arena, &text), 2);
}

static void resubscribe(mw_timer *timer)
{
    mcpw_client *client = MW_CONTAINER(timer, mcpw_client, resubscription);
    mw_auto(mcpw_error) *error = NULL;
    if (mw_notifications_subscribe(client, &error) == MCPW_ERR_MEMORY)
        mw_rpc_fail(client->rpc, error, MW_FAILURE_FINAL);
}

/* Only a subscription that the server had accepted is worth another try. */
static void on_subscription_end(void *data, const mcpw_reply *reply)
{
    mcpw_client *client = data;
    if (client->is_subscribed)
        mw_timer_start(&client->resubscription, client->loop, RESUBSCRIBE_MS, resubscribe);
    else if (client->may_have_missed && reply && !reply->json)
        mw_timer_start(&client->resubscription, client->loop, RETRY_MS, resubscribe);
    client->may_have_missed |= client->is_subscribed;
    client->subscription = 0;
    client->is_subscribed = false;
}

static mcpw_status subscribe_modern(mcpw_client *client, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) params = MW_CHILD_OF(&arena);
    const mw_node *wanted = wanted_notifications(&arena, client);
    if (!mw_first(mw_first(wanted)))
        return mw_arena_status(&arena, error);
    mw_revision_write_params(&params, wanted,
                             &(mw_additions){.revision = client->info.revision,
                                             .capabilities = client->options.capabilities,
                                             .client_info = client->options.client_info});
    MW_TRY(mw_arena_status(&arena, error));
    mw_handler handler = {.on_reply = on_subscription_end, .data = client};
    return mw_rpc_call(client->rpc, "subscriptions/listen", mw_buf_str(&params), 0, handler,
                       &client->subscription, error);
}

mcpw_status mw_notifications_subscribe(mcpw_client *client, mcpw_error **error)
{
    if (!client->options.on_notification)
        return MCPW_OK;
    if (client->rpc->stateless)
        return subscribe_modern(client, error);
    if (client->options.log_level && mw_client_server_has(client, "logging"))
        MW_TRY(ask_for(client, "logging/setLevel", "level", client->options.log_level, error));
    for (const char *const *uri = watched_resources(client); *uri; uri++)
        MW_TRY(ask_for(client, "resources/subscribe", "uri", *uri, error));
    return MCPW_OK;
}

mcpw_status mw_client_watch(mcpw_client *client, const char *const *uris, mcpw_error **error)
{
    const char *const *before = watched_resources(client);
    MW_UNUSED mw_auto(mw_arena) previous_list = client->watched;
    client->watched = (mw_arena){0};
    client->options.watch = mw_strv_dup(&client->watched, uris);
    MW_TRY(mw_arena_status(&client->watched, error));
    const char *const *after = watched_resources(client);
    const char *const *const sides[] = {before, after};
    bool differs = false;
    for (size_t side = 0; client->is_ready && side < MW_COUNT(sides); side++) {
        for (const char *const *uri = sides[side]; *uri; uri++) {
            if (mw_strv_has(sides[!side], *uri))
                continue;
            differs = true;
            if (!client->rpc->stateless)
                MW_TRY(ask_for(client, side ? "resources/subscribe" : "resources/unsubscribe",
                               "uri", *uri, error));
        }
    }
    if (!differs || !client->rpc->stateless)
        return MCPW_OK;
    if (client->subscription) {
        mw_client_send_cancellation(client, client->subscription, "replaced");
        mw_rpc_withdraw(client->rpc, client->subscription);
    }
    mw_timer_stop(&client->resubscription);
    client->subscription = 0;
    client->is_subscribed = false;
    return subscribe_modern(client, error);
}

mcpw_status mw_client_set_log_level(mcpw_client *client, const char *level, mcpw_error **error)
{
    client->options.log_level = mw_strdup(&client->arena, level);
    MW_TRY(mw_arena_status(&client->arena, error));
    if (!client->is_ready || client->rpc->stateless || !mw_client_server_has(client, "logging"))
        return MCPW_OK;
    return ask_for(client, "logging/setLevel", "level", level, error);
}

void mw_client_notify(mcpw_client *client, const char *method, mw_str params)
{
    if (client->is_ready && !client->rpc->stateless)
        (void)mw_rpc_tell(client->rpc, method, params, NULL);
}

/* The host's callback may free the client, or change what is watched. */
void mw_notifications_catch_up(mcpw_client *client)
{
    if (!client->may_have_missed)
        return;
    client->may_have_missed = client->header_tools.is_current = false;
    mw_auto(mw_arena) arena = {0};
    const mcpw_client_options *options = &client->options;
    const char *const *uris = mw_strv_dup(&arena, watched_resources(client));
    for (size_t i = 0; i < MW_COUNT(lists) && client->rpc && options->on_notification; i++) {
        const char *method = mw_format(&arena, "notifications/%s/list_changed", lists[i]);
        if (mw_client_server_has(client, lists[i]) && !arena.failed)
            options->on_notification(options->data, method, "{}");
    }
    for (; !arena.failed && *uris && client->rpc && options->on_notification; uris++) {
        mw_auto(mw_buf) params = MW_CHILD_OF(&arena);
        mw_put_object(&params, NULL)
            mw_put_string(&params, "uri", *uris);
        if (!arena.failed)
            options->on_notification(options->data, "notifications/resources/updated", params.data);
    }
    if (arena.failed && client->rpc)
        mw_rpc_fail(client->rpc, &mw_no_memory, MW_FAILURE_FINAL);
}

/* Returns params that name the question as the host knows it, or NULL if the host never saw it. */
static const char *on_cancelled(mcpw_client *client, mw_arena *arena, const mw_node *id)
{
    int64_t number = 0;
    if (client->subscription && mw_integer(id, &number) && number == client->subscription) {
        mw_rpc_withdraw(client->rpc, number);
        on_subscription_end(client, NULL);
        return NULL;
    }
    number = id ? mw_questions_withdraw(client, id->raw) : 0;
    mw_auto(mw_buf) params = {0};
    mw_put_object(&params, NULL)
        mw_put_integer(&params, "requestId", number);
    return number ? mw_buf_keep(arena, &params).ptr : NULL;
}

void mw_notifications_receive(mcpw_client *client, const char *method, const char *params)
{
    mw_auto(mw_arena) arena = {0};
    params = params ? params : "{}";
    const mw_node *root = mw_json_tree(&arena, mw_cstr(params), 1);
    const mw_node *token = mw_get(root, "progressToken");
    if (mw_equal(method, "notifications/progress") && token) {
        /* While the host is being asked, the calls already wait as long as they may. */
        if (client->rpc->stateless || client->question_count == 0)
            mw_jobs_extend(client, token->raw, client->options.timeout_ms);
    } else if (mw_equal(method, "notifications/tools/list_changed")) {
        client->header_tools.is_current = false;
    } else if (mw_equal(method, "notifications/subscriptions/acknowledged")) {
        client->is_subscribed = client->subscription != 0;
    } else if (mw_equal(method, "notifications/cancelled")) {
        params = on_cancelled(client, &arena, mw_get(root, "requestId"));
    }
    if (arena.failed)
        mw_rpc_fail(client->rpc, &mw_no_memory, MW_FAILURE_FINAL);
    else if (params && client->options.on_notification)
        client->options.on_notification(client->options.data, method, params);
    if (client->is_subscribed)
        mw_notifications_catch_up(client);
}
