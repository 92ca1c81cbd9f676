/* Waiting for descriptors. */
#include "core/os/poll.h"

#include "core/os/file.h"

#include <errno.h>

mcpw_status mw_poll(struct pollfd *fds, size_t count, int timeout_ms, mcpw_error **error)
{
    if (poll(fds, (nfds_t)count, timeout_ms) >= 0 || errno == EINTR)
        return MCPW_OK;
    return mw_fail_errno(error, errno, "wait for", "the servers");
}

unsigned mw_poll_events(const struct pollfd *fd)
{
    unsigned both = MW_READABLE | MW_WRITABLE;
    return fd->revents & (POLLERR | POLLHUP | POLLNVAL) ? both : (unsigned)fd->revents & both;
}
