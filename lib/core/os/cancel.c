/* Cancels a context, and wakes its loops. No lock is taken, since a signal handler may do it. */
#include "core/os/context.h"

#include "core/base/error.h"

#include <uv.h>

void mcpw_context_cancel(mcpw_context *ctx)
{
    if (atomic_exchange(&ctx->cancelled, true))
        return;
    ctx->is_waking = true;
    for (mw_waker *waker = ctx->wakers; waker; waker = waker->next)
        waker->wake(waker);
    ctx->is_waking = false;
}

void mw_context_add_waker(mcpw_context *ctx, mw_waker *waker)
{
    waker->next = ctx->wakers;
    ctx->wakers = waker;
    if (ctx->cancelled)
        waker->wake(waker);
}

void mw_context_remove_waker(mcpw_context *ctx, mw_waker *waker)
{
    mw_waker *_Atomic *place = &ctx->wakers;
    while (*place != waker)
        place = &(*place)->next;
    *place = waker->next;
    /* Another thread may have found the waker just before. */
    while (ctx->is_waking)
        uv_sleep(1);
}

mcpw_status mw_check_cancelled(const mcpw_context *ctx, mcpw_error **error)
{
    return ctx->cancelled ? mw_fail(error, MCPW_ERR_CANCELLED, "cancelled") : MCPW_OK;
}
