/*
 * Runs long computations on other threads, so that the loop keeps answering.
 *
 * A thread lives only as long as its job, and has all signals blocked. libuv's own pool is not
 * used, because its threads would stay for the life of the host's process.
 */
#pragma once

#include "core/io/loop.h"

typedef struct mw_work mw_work;
typedef void (*mw_work_fn)(mw_work *work);

/* One job. It starts as {0}, lives in its owner (see MW_CONTAINER), and must stay until `done`. */
struct mw_work {
    mw_work_fn run;
    mw_work_fn done;
    atomic_bool is_abandoned; /* `run` may read this to stop early */
    struct mw_thread *thread;
    mw_notifier finished;
    mw_timer without_thread;
};

/*
 * Call `run` on another thread, and then `done` from the loop. `run` may touch only what the loop
 * leaves alone meanwhile. `done` is called exactly once, at the latest by mcpw_loop_free(), and may
 * free the job. If the system refuses a thread, the loop makes both calls.
 */
void mw_work_start(mw_work *work, mcpw_loop *loop, mw_work_fn run, mw_work_fn done);

/* Say that nobody wants the result. `run` may be skipped, but `done` still comes, to clean up. */
static inline void mw_work_abandon(mw_work *work)
{
    work->is_abandoned = true;
}
