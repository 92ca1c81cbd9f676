/* Implements the wake-up with a pipe. */
#include "core/os/wakeup.h"

#include "core/os/descriptor.h"
#include "core/os/file.h"

#include <errno.h>
#include <sched.h>
#include <unistd.h>

mcpw_status mw_wakeup_listen(mw_wakeup *wakeup, mcpw_error **error)
{
    if (wakeup->listeners == 0) {
        MW_TRY(mw_pipe(wakeup->ends, error));
        mw_fd_prepare(wakeup->ends[0]);
        mw_fd_prepare(wakeup->ends[1]);
    }
    wakeup->listeners++;
    return MCPW_OK;
}

void mw_wakeup_leave(mw_wakeup *wakeup)
{
    if (--wakeup->listeners > 0)
        return;
    /* Another thread may be about to write, and the number could by then be another file's. */
    while (wakeup->senders > 0)
        sched_yield();
    mw_close(&wakeup->ends[0]);
    mw_close(&wakeup->ends[1]);
}

void mw_wakeup_send(mw_wakeup *wakeup)
{
    int interrupted_errno = errno;
    wakeup->senders++;
    if (wakeup->listeners > 0) {
        MW_UNUSED ssize_t written = write(wakeup->ends[1], "", 1);
    }
    wakeup->senders--;
    errno = interrupted_errno;
}
