/* Waits for descriptors that are not streams: libcurl's sockets, and the exit of a child. */
#pragma once

#include "core/io/loop.h"

enum {
    MW_READABLE = 1,
    MW_WRITABLE = 2,
};

typedef struct mw_watch mw_watch;
/* `events` holds MW_READABLE, MW_WRITABLE or both. An error counts as all that was asked for. */
typedef void (*mw_watch_fn)(mw_watch *watch, unsigned events);

/* A watch starts as {0}, lives in its owner, and may be stopped at any time. */
struct mw_watch {
    struct uv_poll_s *poll; /* NULL unless the watch is started */
    unsigned events;
    mw_watch_fn on_ready;
};

/* A loop can have only one watch for each socket. */
mcpw_status mw_watch_start(mw_watch *watch, mcpw_loop *loop, int socket, unsigned events,
                           mw_watch_fn on_ready, mcpw_error **error);
void mw_watch_change(mw_watch *watch, unsigned events);
/* Call this before the socket is closed. */
void mw_watch_stop(mw_watch *watch);
