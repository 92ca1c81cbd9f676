/*
 * The inside of the loop: timers and notifiers, which live in their owners (see MW_CONTAINER).
 *
 * Any of them may be stopped at any time, also from a callback. An object whose callbacks may free
 * it stops at once, and releases its memory from mw_defer(), when no frame of its own is left.
 */
#pragma once

#include "core/base/linked.h"
#include "core/base/map.h"
#include "core/os/context.h"

#include <mcpw/loop.h>

MW_DEFINE_AUTO(mcpw_loop, mcpw_loop_free)

mcpw_context *mw_loop_context(const mcpw_loop *loop);
/* Keep the loop for this process. Call it before opening what a forked process must not use. */
mcpw_status mw_loop_claim(mcpw_loop *loop, mcpw_error **error);
/* Whether the loop was claimed before a fork that made this process. Then leave it all alone. */
bool mw_loop_is_inherited(const mcpw_loop *loop);
/* MCPW_ERR_ARGUMENT if it is inherited. */
mcpw_status mw_loop_check_process(const mcpw_loop *loop, mcpw_error **error);
/* The same, and also inside a callback. */
mcpw_status mw_loop_check_may_wait(const mcpw_loop *loop, mcpw_error **error);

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

typedef struct mw_notifier mw_notifier;
typedef void (*mw_notifier_fn)(mw_notifier *notifier, unsigned number);

/* Lets another thread or a signal handler cause a call from the loop. Starts as {0}. */
struct mw_notifier {
    mw_link link;
    mcpw_loop *loop;
    mw_notifier_fn on_notified;
    _Atomic uint64_t pending; /* a bit for each number */
};

void mw_notifier_start(mw_notifier *notifier, mcpw_loop *loop, mw_notifier_fn on_notified);
void mw_notifier_stop(mw_notifier *notifier);
/* `number` is below 64. As with signals, repeats of a pending number make only one call. */
void mw_notify(mw_notifier *notifier, unsigned number);

/* mcpw_loop_free() runs the loop until each hold is released, so a holder needs a deadline. */
void mw_loop_hold(mcpw_loop *loop);
void mw_loop_release(mcpw_loop *loop);
size_t mw_loop_holds(const mcpw_loop *loop);

/* Something that the loop owns without knowing it. */
typedef struct mw_attachment {
    void (*destroy)(struct mw_attachment *attachment);
} mw_attachment;

/* Where the HTTP layer keeps its connection pool. */
mw_attachment **mw_loop_http_pool(mcpw_loop *loop);

/* The "NAME=value" pairs in which the loop's connections have searched and found no secret. */
typedef struct mw_plain_variables {
    mw_arena arena;
    mw_map pairs;
} mw_plain_variables;

mw_plain_variables *mw_loop_plain_variables(mcpw_loop *loop);
