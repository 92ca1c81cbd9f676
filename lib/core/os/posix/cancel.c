/* Cancels a context, and wakes its loops. */
#include "core/os/context.h"

#include "core/base/error.h"
#include "core/os/descriptor.h"
#include "core/os/file.h"

#include <errno.h>
#include <sched.h>
#include <unistd.h>

/* This is safe in a signal handler and from any thread. */
static void wake_loops(mcpw_context *ctx)
{
    int interrupted_errno = errno;
    ctx->writers++;
    if (ctx->loops > 0) {
        MW_UNUSED ssize_t written = write(ctx->cancel_pipe[1], "", 1);
    }
    ctx->writers--;
    errno = interrupted_errno;
}

void mcpw_context_cancel(mcpw_context *ctx)
{
    if (!atomic_exchange(&ctx->cancelled, true))
        wake_loops(ctx);
}

mcpw_status mw_context_add_loop(mcpw_context *ctx, mcpw_error **error)
{
    if (ctx->loops == 0) {
        MW_TRY(mw_pipe(ctx->cancel_pipe, error));
        mw_fd_prepare(ctx->cancel_pipe[1]);
    }
    ctx->loops++;
    if (ctx->cancelled)
        wake_loops(ctx);
    return MCPW_OK;
}

void mw_context_remove_loop(mcpw_context *ctx)
{
    if (--ctx->loops > 0)
        return;
    /* Another thread may be about to write, and the number could by then be another file's. */
    while (ctx->writers > 0)
        sched_yield();
    mw_close(&ctx->cancel_pipe[0]);
    mw_close(&ctx->cancel_pipe[1]);
}

mcpw_status mw_check_cancelled(const mcpw_context *ctx, mcpw_error **error)
{
    return ctx->cancelled ? mw_fail(error, MCPW_ERR_CANCELLED, "cancelled") : MCPW_OK;
}
