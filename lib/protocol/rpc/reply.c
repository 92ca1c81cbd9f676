/* Handing a reply to whoever asked, be it a callback or a call that waits. */
#include "protocol/rpc/reply.h"

#include "core/base/error.h"

void mw_handler_fail(const mw_handler *handler, const mcpw_error *error)
{
    mw_reply failure = {.reply.error = error};
    handler->on_reply(handler->data, &failure.reply);
}

void mw_handler_drop(const mw_handler *handler)
{
    if (handler->on_drop)
        handler->on_drop(handler->data);
}

static void keep_reply(void *data, const mcpw_reply *reply)
{
    mw_waiter *waiter = data;
    waiter->done = true;
    if (reply->error) {
        (void)mw_fail_with(&waiter->error, reply->error);
        return;
    }
    mw_auto(mw_buf) copy = {0};
    mw_buf_add(&copy, (mw_str){reply->json, reply->len});
    (void)mw_buf_finish(&copy, &waiter->result, &waiter->error);
}

static void keep_drop(void *data)
{
    mw_waiter *waiter = data;
    waiter->done = true;
    mw_error_set(&waiter->error, MCPW_ERR_CANCELLED, "a callback freed the connection");
}

mw_handler mw_waiter_handler(mw_waiter *waiter)
{
    return (mw_handler){keep_reply, waiter, keep_drop};
}

mcpw_status mw_waiter_wait(mw_waiter *waiter, mcpw_loop *loop, char **result, mcpw_error **error)
{
    mw_auto(mcpw_error) *loop_error = NULL;
    while (!waiter->done)
        if (mcpw_loop_step(loop, -1, &loop_error) != MCPW_OK && !waiter->done)
            return mw_fail_with(error, loop_error);
    mw_auto(mcpw_error) *failure = waiter->error;
    *result = waiter->result;
    return failure ? mw_fail_with(error, failure) : MCPW_OK;
}
