/* What a server does with each message: the two handshakes, and who gets the rest. */
#include "protocol/server/internal.h"

enum {
    MAX_OPEN_REQUESTS = 10000,
};

static void put_description(mw_buf *out, const mcpw_server *server)
{
    mw_put_object(out, "capabilities") {
        mw_put_members(out, server->capabilities, MW_WORDS("tools"));
        mw_put_object(out, "tools")
            mw_put_bool(out, "listChanged", true);
    }
    mw_put_text(out, "instructions", server->instructions);
}

static void initialize(mcpw_request *request)
{
    mcpw_server *server = request->server;
    mw_auto(mw_buf) result = {0};
    const char *wanted = mw_string(mw_get(request->params, "protocolVersion"));
    const char *revision = mw_revision_find(MCPW_PROTOCOL_LEGACY, wanted);
    mw_arena_reset(&server->session);
    mw_str declared = request->capabilities ? request->capabilities->raw : MW_STR("{}");
    server->declared = mw_json_tree(&server->session, mw_str_dup(&server->session, declared), 1);
    mw_put_object(&result, NULL) {
        mw_put_string(&result, "protocolVersion",
                      revision ? revision : mw_revision_newest(MCPW_PROTOCOL_LEGACY));
        put_description(&result, server);
        mw_put_json(&result, "serverInfo", server->info);
    }
    if (server->session.failed)
        mw_request_fail_memory(request);
    else
        mw_request_reply_with(request, &result);
}

static void put_revisions(mw_buf *out, const char *key)
{
    mw_put_array(out, key)
        for (const char *const *name = mw_revisions(MCPW_PROTOCOL_MODERN); *name; name++)
            mw_put_string(out, NULL, *name);
}

static void discover(mcpw_request *request)
{
    mw_auto(mw_buf) result = {0};
    mw_put_object(&result, NULL) {
        put_revisions(&result, "supportedVersions");
        put_description(&result, request->server);
        mw_put_object(&result, "_meta")
            mw_put_json(&result, MW_META "serverInfo", request->server->info);
    }
    mw_request_reply_with(request, &result);
}

static void ping(mcpw_request *request)
{
    mw_request_reply(request, MW_STR("{}"), false);
}

enum {
    LEGACY = 1 << 0,
    MODERN = 1 << 1,
};

static const struct method {
    const char *name;
    void (*handle)(mcpw_request *request);
    unsigned eras;
    const char *capability; /* a path that the server must have declared, or NULL */
} methods[] = {
    {"tools/call", mw_tools_call, LEGACY | MODERN, NULL},
    {"tools/list", mw_tools_list, LEGACY | MODERN, NULL},
    {"initialize", initialize, LEGACY, NULL},
    {"server/discover", discover, MODERN, NULL},
    {"ping", ping, LEGACY | MODERN, NULL},
    {"subscriptions/listen", mw_notices_listen, MODERN, NULL},
    {"resources/subscribe", mw_notices_watch, LEGACY, "resources.subscribe"},
    {"resources/unsubscribe", mw_notices_watch, LEGACY, "resources.subscribe"},
    {"logging/setLevel", mw_notices_set_level, LEGACY, "logging"},
};

bool mw_request_serve_builtin(mcpw_request *request)
{
    mcpw_server *server = request->server;
    const struct method *known = methods;
    while (known < methods + MW_COUNT(methods) && !mw_equal(known->name, request->method))
        known++;
    if (known == methods + MW_COUNT(methods))
        return false;
    if (known->eras & (request->is_modern ? MODERN : LEGACY) &&
        (!known->capability || mw_get_path(server->capabilities, known->capability)))
        known->handle(request);
    else
        mw_request_refuse_method(request);
    return true;
}

static void dispatch(mcpw_request *request)
{
    const mcpw_server_options *options = &request->server->options;
    if (mw_request_serve_builtin(request))
        return;
    if (options->on_request)
        options->on_request(options->data, request);
    else
        mw_request_refuse_method(request);
}

static void refuse_revision(mcpw_request *request, const mw_node *wanted)
{
    mw_auto(mw_buf) error = {0};
    mw_put_object(&error, NULL) {
        mw_put_integer(&error, "code", MW_CODE_UNSUPPORTED_REVISION);
        mw_put_string(&error, "message", "Unsupported protocol version");
        mw_put_object(&error, "data") {
            put_revisions(&error, "supported");
            mw_put_json(&error, "requested", wanted->raw);
        }
    }
    if (error.failed)
        mw_request_fail_memory(request);
    else
        mw_request_reply(request, mw_buf_str(&error), true);
}

static void receive_request(mcpw_request *request)
{
    mcpw_server *server = request->server;
    const mw_node *revision = mw_get(request->meta, MW_META "protocolVersion");
    server->has_modern_client |= request->is_modern;
    if (server->request_count > MAX_OPEN_REQUESTS)
        mw_request_refuse(request, MW_RPC_INTERNAL_ERROR,
                          "More than the limit of %d requests are open", MAX_OPEN_REQUESTS);
    else if (!mw_is(request->params, MW_OBJECT))
        mw_request_refuse(request, MW_RPC_INVALID_PARAMS, "The params must be an object");
    else if (request->is_modern && !mw_revision_find(MCPW_PROTOCOL_MODERN, mw_string(revision)))
        refuse_revision(request, revision);
    else if (request->is_modern && !request->capabilities)
        mw_request_refuse(request, MW_RPC_INVALID_PARAMS, "_meta lacks the client's capabilities");
    else if (mw_asking_resume(request))
        return;
    else if (server->hooks.intercept)
        server->hooks.intercept(server->options.data, request);
    else
        dispatch(request);
}

static void cancel(mcpw_server *server, const char *params)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *id = mw_get(mw_json_tree(&arena, mw_cstr(params), 1), "requestId");
    mw_link *lists[] = {&server->requests, &server->subscriptions};
    for (size_t i = 0; id && i < MW_COUNT(lists); i++) {
        mw_each_linked(mcpw_request, request, lists[i], link) {
            if (mw_str_equal(request->id, id->raw)) {
                mw_request_cancel(request);
                return;
            }
        }
    }
}

void mw_server_receive(void *data, const char *id, const char *method, const char *params)
{
    mcpw_server *server = data;
    if (server->is_done)
        return;
    if (id) {
        mcpw_request *request = mw_request_new(server, id, method, params);
        if (request)
            receive_request(request);
        return;
    }
    if (mw_equal(method, "notifications/cancelled")) {
        cancel(server, params);
        return;
    }
    if (mw_equal(method, "notifications/initialized"))
        mw_asking_begin(server);
    if (server->options.on_notification)
        server->options.on_notification(server->options.data, NULL, method, params);
}
