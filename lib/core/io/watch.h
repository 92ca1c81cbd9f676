/* Waits for what is not a stream: libcurl's sockets, the exit of a child, and a new connection. */
#pragma once

#include "core/io/loop.h"
#include "core/os/descriptor.h"

enum {
    MW_READABLE = 1,
    MW_WRITABLE = 2,
};

typedef struct mw_watch mw_watch;
/* `events` holds MW_READABLE, MW_WRITABLE or both. An error counts as all that was asked for. */
typedef void (*mw_watch_fn)(mw_watch *watch, unsigned events);

/* A watch starts as {0}, lives in its owner, and may be stopped at any time. */
struct mw_watch {
    struct uv_poll_s *poll;
    struct mw_handle_wait *wait; /* only on Windows */
    unsigned events;
    mw_watch_fn on_ready;
};

/* A loop can have only one watch for each socket. */
mcpw_status mw_watch_start(mw_watch *watch, mcpw_loop *loop, mw_waitable socket, unsigned events,
                           mw_watch_fn on_ready, mcpw_error **error);
/* Only for a socket's watch. */
void mw_watch_change(mw_watch *watch, unsigned events);
/*
 * Call `on_ready` while a descriptor is readable, or on Windows while a process or an event is
 * signalled. There it may be called once more than that.
 */
mcpw_status mw_watch_ready(mw_watch *watch, mcpw_loop *loop, mw_waitable object,
                           mw_watch_fn on_ready, mcpw_error **error);
/* Call this before what is watched is closed. */
void mw_watch_stop(mw_watch *watch);

static inline bool mw_watch_is_started(const mw_watch *watch)
{
    return watch->poll || watch->wait;
}
