/* Reads with a wait that a cancellation can end. */
#include "core/os/disk.h"

#include <poll.h>

/* macOS answers POLLNVAL for a terminal. The read then waits, until a signal interrupts it. */
int mw_system_read(size_t *got, int fd, char *into, size_t room, const mcpw_context *ctx)
{
    *got = 0;
    struct pollfd waiting = {.fd = fd, .events = POLLIN};
    if (poll(&waiting, 1, MW_CANCEL_LOOK_MS) <= 0 || ctx->cancelled)
        return UV_EAGAIN;
    return mw_disk_read(got, fd, into, room);
}
