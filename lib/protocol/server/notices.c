/* Notifications to the client: what it has asked for, in either era, and sending them. */
#include "protocol/server/internal.h"

#define UPDATED "notifications/resources/updated"
#define WATCH_KEY "resourceSubscriptions"

/* What a modern client gets only through a subscription that has this key. */
static const struct topic {
    const char *method;
    const char *key;
    const char *capability; /* NULL for one that every server has */
} topics[] = {
    {"notifications/tools/list_changed", "toolsListChanged", NULL},
    {"notifications/prompts/list_changed", "promptsListChanged", "prompts.listChanged"},
    {"notifications/resources/list_changed", "resourcesListChanged", "resources.listChanged"},
    {UPDATED, WATCH_KEY, "resources.subscribe"},
};

static int level_of(const mw_node *name)
{
    return mw_log_level(mw_string(name));
}

void mw_notices_set_level(mcpw_request *request)
{
    int level = level_of(mw_get(request->params, "level"));
    if (level < 0) {
        mw_request_refuse(request, MW_RPC_INVALID_PARAMS, "There is no such level");
        return;
    }
    request->server->log_level = level;
    mw_request_reply(request, MW_STR("{}"), false);
}

static void note_watch(mcpw_server *server)
{
    if (server->hooks.on_watch && !server->is_done)
        server->hooks.on_watch(server->options.data);
}

void mw_notices_watch(mcpw_request *request)
{
    mcpw_server *server = request->server;
    const char *uri = mw_string(mw_get(request->params, "uri"));
    if (!uri || !*uri) {
        mw_request_refuse(request, MW_RPC_INVALID_PARAMS, "The request has no \"uri\"");
        return;
    }
    mw_auto(mw_buf) before = server->watched;
    server->watched = (mw_buf){0};
    mw_str rest = mw_buf_str(&before);
    for (mw_str other; mw_split(&rest, '\0', &other) && other.len > 0;)
        if (!mw_str_is(other, uri))
            mw_buf_add(&server->watched, (mw_str){other.ptr, other.len + 1});
    if (mw_equal(request->method, "resources/subscribe"))
        mw_buf_add(&server->watched, (mw_str){uri, strlen(uri) + 1});
    note_watch(server);
    if (server->watched.failed)
        mw_request_fail_memory(request);
    else
        mw_request_reply(request, MW_STR("{}"), false);
}

mw_strings mw_server_watched(const mcpw_server *server, mw_arena *arena)
{
    mw_strings uris = {0};
    mw_str rest = mw_buf_str(&server->watched);
    for (mw_str uri; mw_split(&rest, '\0', &uri) && uri.len > 0;)
        mw_push(arena, &uris, uri.ptr);
    mw_each_linked(mcpw_request, subscription, &server->subscriptions, link)
        mw_each_child(uri, mw_get(subscription->arguments, WATCH_KEY))
            if (mw_string(uri))
                mw_push(arena, &uris, mw_string(uri));
    return uris;
}

static mcpw_status tell_subscriber(const mcpw_request *subscription, const char *method,
                                   const mw_node *params, mcpw_error **error)
{
    mw_auto(mw_buf) tagged = {0};
    mw_put_object(&tagged, NULL) {
        mw_put_members(&tagged, params, MW_WORDS("_meta"));
        mw_put_object(&tagged, "_meta")
            mw_put_json(&tagged, MW_META "subscriptionId", subscription->id);
    }
    MW_TRY(mw_buf_status(&tagged, error));
    return mw_rpc_tell(subscription->server->rpc, method, mw_buf_str(&tagged), error);
}

static void on_unsubscribed(void *data, MW_UNUSED mcpw_request *request)
{
    note_watch(data);
}

void mw_notices_listen(mcpw_request *request)
{
    mcpw_server *server = request->server;
    mw_arena *arena = &request->arena;
    const mw_node *wanted =
        mw_json_tree(arena, mw_raw(mw_get(request->params, "notifications")), 1);
    mw_auto(mw_buf) text = {0};
    mw_put_object(&text, NULL) {
        mw_put_object(&text, "notifications") {
            for (const struct topic *topic = topics; topic < topics + MW_COUNT(topics); topic++) {
                const mw_node *filter = mw_get(wanted, topic->key);
                if ((mw_is_true(filter) || mw_is(filter, MW_ARRAY)) &&
                    (!topic->capability ||
                     mw_is_true(mw_get_path(server->capabilities, topic->capability))))
                    mw_put_json(&text, topic->key, filter->raw);
            }
        }
    }
    const mw_node *accepted = mw_json_tree(arena, mw_buf_keep(arena, &text), 0);
    if (arena->failed || tell_subscriber(request, "notifications/subscriptions/acknowledged",
                                         accepted, NULL) != MCPW_OK) {
        mw_request_fail_memory(request);
        return;
    }
    request->arguments = mw_get(accepted, "notifications");
    mw_link_remove(&request->link);
    mw_link_insert(&server->subscriptions, &request->link);
    mcpw_request_on_cancel(request, on_unsubscribed, server);
    note_watch(server);
}

/* An update may be about a part of the resource that is watched. */
static bool covers(const char *watched, const mw_node *params)
{
    return watched && mw_starts_with(mw_string_bytes(mw_get(params, "uri")), watched);
}

static bool wants(const mcpw_request *subscription, const struct topic *topic,
                  const mw_node *params)
{
    const mw_node *filter = mw_get(subscription->arguments, topic->key);
    mw_each_child(uri, filter)
        if (covers(mw_string(uri), params))
            return true;
    return mw_is_true(filter);
}

/* A modern client asks for logs with each request, and gets them while that is open. */
static bool wants_log(const mcpw_server *server, int level)
{
    mw_each_linked(mcpw_request, request, &server->requests, link) {
        int least = level_of(mw_get(request->meta, MW_META "logLevel"));
        if (least >= 0 && level >= least)
            return true;
    }
    return server->declared && MW_MAX(level, 0) >= server->log_level;
}

mcpw_status mw_server_tell(mcpw_server *server, const char *method, mw_str params,
                           mcpw_error **error)
{
    if (!server->rpc || server->is_done)
        return MCPW_OK;
    mw_auto(mw_arena) arena = {0};
    const mw_node *root = mw_json_tree(&arena, params, 1);
    MW_TRY(mw_arena_status(&arena, error));
    bool is_topic = false;
    for (const struct topic *topic = topics; topic < topics + MW_COUNT(topics); topic++) {
        is_topic |= mw_equal(topic->method, method);
        mw_each_linked(mcpw_request, subscription, &server->subscriptions, link)
            if (mw_equal(topic->method, method) && wants(subscription, topic, root))
                MW_TRY(tell_subscriber(subscription, method, root, error));
    }

    /* A modern client has no way to subscribe to an extension's events, so it gets them all. */
    bool is_wanted = server->declared || (server->has_modern_client && !is_topic);
    if (mw_equal(method, "notifications/message")) {
        is_wanted = wants_log(server, level_of(mw_get(root, "level")));
    } else if (mw_equal(method, UPDATED)) {
        is_wanted = false;
        mw_str rest = mw_buf_str(&server->watched);
        for (mw_str uri; mw_split(&rest, '\0', &uri) && uri.len > 0;)
            is_wanted |= covers(uri.ptr, root);
    }
    return is_wanted ? mw_rpc_tell(server->rpc, method, params, error) : MCPW_OK;
}

mcpw_status mcpw_server_notify(mcpw_server *server, const char *method, const char *params,
                               mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *object = NULL;
    if (!method)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "`method` is NULL");
    if (params)
        MW_TRY(mw_read_object(&object, &arena, params, "`params`", error));
    return mw_server_tell(server, method, object ? object->raw : MW_STR(""), error);
}
