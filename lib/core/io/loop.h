/*
 * The inside of the loop: watches and timers, which live in their owners (see MW_CONTAINER).
 *
 * Any of them may be stopped at any time, also from a callback. An object whose callbacks may free
 * it stops at once, and releases its memory from mw_defer(), when no frame of its own is left.
 */
#pragma once

#include "core/base/linked.h"
#include "core/os/context.h"
#include "core/os/poll.h"

#include <mcpw/loop.h>

MW_DEFINE_AUTO(mcpw_loop, mcpw_loop_free)

mcpw_context *mw_loop_context(const mcpw_loop *loop);
/* MCPW_ERR_ARGUMENT inside a callback. */
mcpw_status mw_loop_check_may_wait(const mcpw_loop *loop, mcpw_error **error);

typedef struct mw_watch mw_watch;
/* `events` holds MW_READABLE, MW_WRITABLE or both. An error or a hang-up counts as either. */
typedef void (*mw_watch_fn)(mw_watch *watch, unsigned events);

/* Starts as {0}. */
struct mw_watch {
    int fd;
    unsigned events; /* what to wait for; change it at will, 0 pauses the watch */
    mw_watch_fn on_ready;
    mcpw_loop *loop; /* NULL unless started */
    size_t slot;
};

mcpw_status mw_watch_start(mw_watch *watch, mcpw_loop *loop, int fd, unsigned events,
                           mw_watch_fn on_ready, mcpw_error **error);
/* Leaves the descriptor open. Does nothing unless the watch was started. */
void mw_watch_stop(mw_watch *watch);

typedef struct mw_timer mw_timer;
typedef void (*mw_timer_fn)(mw_timer *timer);

/* A call that the loop will make once. Starts as {0}; starting it again replaces the first call. */
struct mw_timer {
    mw_link link;
    int64_t due_ms;
    mw_timer_fn on_due;
};

void mw_timer_start(mw_timer *timer, mcpw_loop *loop, int64_t delay_ms, mw_timer_fn on_due);
/* Call without waiting, but from the loop. mcpw_loop_free() still makes these calls. */
void mw_defer(mw_timer *timer, mcpw_loop *loop, mw_timer_fn on_due);
/* Call when the context is cancelled. */
void mw_on_cancel(mw_timer *timer, mcpw_loop *loop, mw_timer_fn on_due);
void mw_timer_stop(mw_timer *timer);

static inline bool mw_timer_is_set(const mw_timer *timer)
{
    return timer->link.next != NULL;
}

/* mcpw_loop_free() runs the loop until each hold is released, so a holder needs a deadline. */
void mw_loop_hold(mcpw_loop *loop);
void mw_loop_release(mcpw_loop *loop);

/* Something that the loop owns without knowing it. */
typedef struct mw_attachment {
    void (*destroy)(struct mw_attachment *attachment);
} mw_attachment;

/* Where the HTTP layer keeps its connection pool. */
mw_attachment **mw_loop_http_pool(mcpw_loop *loop);
