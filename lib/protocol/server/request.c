/* A request from its arrival to its answer. */
#include "protocol/server/internal.h"

#include "core/base/unicode.h"

enum {
    LEGACY_UNKNOWN_RESOURCE = -32002,
};

#define NO_MEMORY MW_STR("{\"code\":-32603,\"message\":\"Out of memory\"}")

static const mw_node *object_in(mw_arena *arena, const mw_node *parent, const char *key)
{
    const mw_node *member = mw_get(parent, key);
    return mw_is(member, MW_OBJECT) ? mw_json_tree(arena, member->raw, 1) : NULL;
}

/* A client must not wait for ever: if it cannot even be told, the connection ends. */
static void answer(mcpw_server *server, mw_str id, mw_str json, bool is_error)
{
    mw_auto(mcpw_error) *error = NULL;
    mcpw_status status = mw_rpc_answer(server->rpc, id, json, is_error, NULL);
    if (status != MCPW_OK && mw_rpc_answer(server->rpc, id, NO_MEMORY, true, &error) != MCPW_OK)
        mw_rpc_fail(server->rpc, error, MW_FAILURE_FINAL);
}

mcpw_request *mw_request_new(mcpw_server *server, const char *id, const char *method,
                             const char *params)
{
    mw_arena arena = {0};
    mcpw_request *self = mw_new(&arena, mcpw_request);
    if (self) {
        self->id = mw_str_dup(&arena, mw_cstr(id));
        self->method = mw_strdup(&arena, method);
        self->params = mw_json_tree(&arena, mw_str_dup(&arena, mw_cstr(params ? params : "{}")), 1);
        self->meta = object_in(&arena, self->params, "_meta");
        self->progress_token = mw_raw(mw_get(self->meta, "progressToken"));
        bool is_handshake = mw_equal(method, "initialize");
        self->is_modern = !is_handshake && mw_get(self->meta, MW_META "protocolVersion");
        if (self->is_modern)
            self->capabilities = object_in(&arena, self->meta, MW_META "clientCapabilities");
        else if (is_handshake)
            self->capabilities = object_in(&arena, self->params, "capabilities");
    }
    if (!self || arena.failed) {
        mw_arena_cleanup(&arena);
        answer(server, mw_cstr(id), NO_MEMORY, true);
        return NULL;
    }
    self->arena = arena;
    self->server = server;
    mw_link_insert(&server->requests, &self->link);
    server->request_count++;
    return self;
}

static void detach(mcpw_request *request)
{
    mcpw_server *server = mw_take(&request->server);
    if (!server)
        return;
    mw_link_remove(&request->link);
    server->request_count--;
    mw_timer_stop(&request->round);
    mw_asking_forget(server, request);
    mw_server_note_end(server);
}

void mw_request_free(mcpw_request *request)
{
    detach(request);
    mw_arena_cleanup(&request->arena);
}

void mw_request_cancel(mcpw_request *request)
{
    detach(request);
    if (request->on_cancel)
        request->on_cancel(request->cancel_data, request);
    if (request->on_cancel || request->held_answer.ptr)
        mw_request_free(request);
}

void mcpw_request_on_cancel(mcpw_request *request, mcpw_request_fn on_cancel, void *data)
{
    request->on_cancel = on_cancel;
    request->cancel_data = data;
}

static bool is_cacheable(const char *method)
{
    return mw_ends_with(mw_cstr(method), "/list") || mw_equal(method, "server/discover") ||
           mw_equal(method, "resources/read");
}

/* Write an answer with the members that revision 2026-07-28 requires in front. */
static void modernize(mw_buf *out, const mcpw_request *request, mw_str json, bool is_error)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    const mw_node *root = mw_json_tree(&arena, json, 1);
    int64_t code = 0;
    bool is_recoded =
        is_error && mw_integer(mw_get(root, "code"), &code) && code == LEGACY_UNKNOWN_RESOURCE;
    bool needs_type = !is_error && !mw_get(root, "resultType");
    bool needs_hints = needs_type && is_cacheable(request->method);
    mw_put_object(out, NULL) {
        if (is_recoded)
            mw_put_integer(out, "code", MW_RPC_INVALID_PARAMS);
        if (needs_type)
            mw_put_string(out, "resultType", "complete");
        if (needs_hints && !mw_get(root, "ttlMs"))
            mw_put_integer(out, "ttlMs", 0);
        if (needs_hints && !mw_get(root, "cacheScope"))
            mw_put_string(out, "cacheScope", "private");
        mw_put_members(out, root, is_recoded ? MW_WORDS("code") : NULL);
    }
}

void mw_request_send(mcpw_request *request, mw_str json, bool is_error)
{
    mw_auto(mw_buf) modern = {0};
    if (request->is_modern) {
        modernize(&modern, request, json, is_error);
        json = modern.failed ? NO_MEMORY : mw_buf_str(&modern);
    }
    answer(request->server, request->id, json, is_error || modern.failed);
}

void mw_request_reply(mcpw_request *request, mw_str json, bool is_error)
{
    if (request->server && request->id.len == 0) {
        mw_asking_outlast(request);
        json = mw_str_dup(&request->arena, json);
        request->held_answer = request->arena.failed ? NO_MEMORY : json;
        request->is_held_error = is_error || request->arena.failed;
        request->on_cancel = NULL;
        return;
    }
    if (request->server) {
        mw_request_send(request, json, is_error);
        if (mw_equal(request->method, "tools/call"))
            mcpw_server_refresh(request->server);
    }
    mw_request_free(request);
}

void mw_request_fail_memory(mcpw_request *request)
{
    mw_request_reply(request, NO_MEMORY, true);
}

void mw_request_reply_with(mcpw_request *request, const mw_buf *result)
{
    if (result->failed || request->arena.failed)
        mw_request_fail_memory(request);
    else
        mw_request_reply(request, mw_buf_str(result), false);
}

void mw_request_refuse(mcpw_request *request, int code, const char *format, ...)
{
    mw_auto(mw_buf) error = {0};
    va_list args;
    va_start(args, format);
    const char *message = mw_vformat(&request->arena, format, args);
    va_end(args);
    mw_put_object(&error, NULL) {
        mw_put_integer(&error, "code", code);
        mw_put_text(&error, "message", mw_utf8_clean(&request->arena, mw_cstr(message)));
    }
    mw_request_reply(request,
                     error.failed || request->arena.failed ? NO_MEMORY : mw_buf_str(&error), true);
}

void mw_request_refuse_method(mcpw_request *request)
{
    mw_request_refuse(request, MW_RPC_METHOD_NOT_FOUND, "Method not found");
}

void mw_request_reply_text(mcpw_request *request, mw_str text, bool failed)
{
    mw_auto(mw_buf) result = {0};
    mw_put_object(&result, NULL) {
        mw_put_array(&result, "content") {
            mw_put_text_block(&result, mw_utf8_clean(&request->arena, text));
        }
        if (failed)
            mw_put_bool(&result, "isError", true);
    }
    mw_request_reply_with(request, &result);
}

void mcpw_request_reply_text(mcpw_request *request, const char *text, bool failed)
{
    mw_request_reply_text(request, mw_cstr(text), failed);
}

mcpw_status mcpw_request_reply(mcpw_request *request, const char *json, bool is_error,
                               mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *object = NULL;
    mcpw_status status = mw_read_object(&object, &arena, json, "`json`", error);
    if (status == MCPW_OK)
        mw_request_reply(request, object->raw, is_error);
    else
        mw_request_refuse(request, MW_RPC_INTERNAL_ERROR, "The server could not write its answer");
    return status;
}

static void send_progress(mcpw_request *request, const mw_buf *params)
{
    if (request->server && request->id.len > 0 && request->progress_token.ptr && !params->failed)
        (void)mw_rpc_tell(request->server->rpc, "notifications/progress", mw_buf_str(params), NULL);
}

void mw_request_relay_progress(mcpw_request *request, const mw_node *params)
{
    mw_auto(mw_buf) ours = {0};
    mw_put_object(&ours, NULL) {
        mw_put_members(&ours, params, MW_WORDS("progressToken"));
        mw_put_json(&ours, "progressToken", request->progress_token);
    }
    send_progress(request, &ours);
}

void mcpw_request_progress(mcpw_request *request, double done, double total, const char *message)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) params = {0};
    mw_put_object(&params, NULL) {
        mw_put_number(&params, "progress", done);
        if (total > 0)
            mw_put_number(&params, "total", total);
        if (message)
            mw_put_text(&params, "message", mw_utf8_clean(&arena, mw_cstr(message)));
        mw_put_json(&params, "progressToken", request->progress_token);
    }
    send_progress(request, &params);
}

const char *mcpw_request_method(const mcpw_request *request)
{
    return request->method;
}

const char *mcpw_request_params(const mcpw_request *request)
{
    return request->params->raw.ptr;
}

const char *mcpw_request_arguments(mcpw_request *request)
{
    const mw_node *given = mw_get(request->params, "arguments");
    const char *json = mw_is(given, MW_OBJECT) ? mw_str_dup(&request->arena, given->raw).ptr : "";
    return *json ? json : "{}";
}

const char *mcpw_request_argument(mcpw_request *request, const char *name)
{
    if (!request->arguments)
        request->arguments = object_in(&request->arena, request->params, "arguments");
    const mw_node *value = mw_get(request->arguments, name);
    if (!value)
        return NULL;
    return value->kind == MW_STRING ? value->text.ptr : mw_str_dup(&request->arena, value->raw).ptr;
}

const mw_node *mw_request_params(const mcpw_request *request)
{
    return request->params;
}

const mw_node *mw_request_meta(const mcpw_request *request)
{
    return request->meta;
}

const mw_node *mw_request_capabilities(const mcpw_request *request)
{
    return request->capabilities || !request->server ? request->capabilities
                                                     : request->server->declared;
}

mw_arena *mw_request_arena(mcpw_request *request)
{
    return &request->arena;
}

bool mw_request_is_modern(const mcpw_request *request)
{
    return request->is_modern;
}
