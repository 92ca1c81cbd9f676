/* The public ways to make a request: their arguments, and waiting for the answer. */
#include "protocol/client/internal.h"

#include "core/base/unicode.h"
#include "protocol/rpc/envelope.h"

static mcpw_status send_call(mcpw_client *client, const char *method, const char *params,
                             mw_handler handler, int64_t *id, mcpw_error **error)
{
    if (!method || !handler.on_reply)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "`method` or `on_reply` is NULL");
    mw_auto(mw_arena) arena = {0};
    const mw_node *root = NULL;
    if (params)
        MW_TRY(mw_read_object(&root, &arena, params, "`params`", error));
    return mw_client_call(client, &(mw_call){method, mw_raw(root), .handler = handler}, id, error);
}

mcpw_status mcpw_client_send(mcpw_client *client, const char *method, const char *params,
                             mcpw_reply_fn on_reply, void *data, int64_t *id, mcpw_error **error)
{
    mw_handler handler = {.on_reply = on_reply, .data = data};
    return send_call(client, method, params, handler, id, error);
}

mcpw_status mcpw_client_when_ready(mcpw_client *client, mcpw_reply_fn on_reply, void *data,
                                   int64_t *id, mcpw_error **error)
{
    if (!on_reply)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "`on_reply` is NULL");
    mw_handler handler = {.on_reply = on_reply, .data = data};
    return mw_client_call(client, &(mw_call){.handler = handler}, id, error);
}

static mcpw_status wait_for(mcpw_client *client, mw_waiter *waiter, int64_t id, char **result,
                            mcpw_error **error)
{
    mcpw_status status = mw_waiter_wait(waiter, client->loop, result, error);
    if (!waiter->done) {
        mw_jobs_drop(client, id);
        mcpw_error_free(waiter->error);
    }
    return status;
}

mcpw_status mcpw_client_request(mcpw_client *client, const char *method, const char *params,
                                char **result, mcpw_error **error)
{
    *result = NULL;
    mw_waiter waiter = {0};
    int64_t id = 0;
    MW_TRY(mw_loop_check_may_wait(client->loop, error));
    MW_TRY(send_call(client, method, params, mw_waiter_handler(&waiter), &id, error));
    return wait_for(client, &waiter, id, result, error);
}

mcpw_status mcpw_client_wait_ready(mcpw_client *client, mcpw_error **error)
{
    mw_waiter waiter = {0};
    mw_auto(char) *nothing = NULL;
    int64_t id = 0;
    MW_TRY(mw_loop_check_may_wait(client->loop, error));
    if (client->is_ready && !client->failure)
        return MCPW_OK;
    MW_TRY(mw_client_call(client, &(mw_call){.handler = mw_waiter_handler(&waiter)}, &id, error));
    return wait_for(client, &waiter, id, &nothing, error);
}

mcpw_status mcpw_client_get_list(mcpw_client *client, mcpw_list_kind kind, char **result,
                                 mcpw_error **error)
{
    *result = NULL;
    mw_waiter waiter = {0};
    int64_t id = 0;
    MW_TRY(mw_loop_check_may_wait(client->loop, error));
    MW_TRY(mw_list_start(client, kind, mw_waiter_handler(&waiter), &id, error));
    return wait_for(client, &waiter, id, result, error);
}

/* Request `method` for the thing whose `key` is `subject`. */
static mcpw_status request_by_name(mcpw_client *client, const char *method, const char *key,
                                   const char *subject, const char *arguments, char **result,
                                   mcpw_error **error)
{
    *result = NULL;
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) params = {0};
    if (!subject || mw_utf8_find_invalid(mw_cstr(subject)))
        return mw_fail(error, MCPW_ERR_ARGUMENT, "`%s` is NULL, or is not UTF-8", key);
    const mw_node *object = NULL;
    if (arguments)
        MW_TRY(mw_read_object(&object, &arena, arguments, "`arguments`", error));
    mw_put_object(&params, NULL) {
        mw_put_string(&params, key, subject);
        mw_put_json(&params, "arguments", mw_raw(object));
    }
    MW_TRY(mw_buf_status(&params, error));
    return mcpw_client_request(client, method, params.data, result, error);
}

/* Servers that validate a tool's arguments refuse a call that has none at all. */
mcpw_status mcpw_client_call_tool(mcpw_client *client, const char *name, const char *arguments,
                                  char **result, mcpw_error **error)
{
    return request_by_name(client, "tools/call", "name", name, arguments ? arguments : "{}", result,
                           error);
}

mcpw_status mcpw_client_get_prompt(mcpw_client *client, const char *name, const char *arguments,
                                   char **result, mcpw_error **error)
{
    return request_by_name(client, "prompts/get", "name", name, arguments ? arguments : "{}",
                           result, error);
}

mcpw_status mcpw_client_read_resource(mcpw_client *client, const char *uri, char **result,
                                      mcpw_error **error)
{
    return request_by_name(client, "resources/read", "uri", uri, NULL, result, error);
}
