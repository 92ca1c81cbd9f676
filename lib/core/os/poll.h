/* Waiting for descriptors. */
#pragma once

#include "core/base/util.h"

#include <poll.h>

enum {
    MW_READABLE = POLLIN,
    MW_WRITABLE = POLLOUT,
};

/* A signal ends the wait early, and is no failure. */
mcpw_status mw_poll(struct pollfd *fds, size_t count, int timeout_ms, mcpw_error **error);

/* What is ready. After an error or a hang-up that is everything, since the next call will tell. */
unsigned mw_poll_events(const struct pollfd *fd);
