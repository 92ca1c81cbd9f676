/* Gives each job a thread of its own, which tells the loop when it has finished. */
#include "core/io/work.h"

#include <signal.h>
#include <stdlib.h>
#include <uv.h>

enum {
    /* As much as a main thread has on Linux. musl would give 128 KB, and macOS 512 KB. */
    STACK_BYTES = 8 * 1024 * 1024,
};

/* This keeps libuv's header, and with it all of windows.h, out of work.h. */
typedef struct mw_thread {
    uv_thread_t uv;
} mw_thread;

static void run_unless_abandoned(mw_work *work)
{
    if (!work->is_abandoned)
        work->run(work);
}

static void run_on_thread(void *data)
{
    mw_work *work = data;
    run_unless_abandoned(work);
    mw_notify(&work->finished, 0);
}

static void on_finished(mw_notifier *notifier, MW_UNUSED unsigned number)
{
    mw_work *work = MW_CONTAINER(notifier, mw_work, finished);
    (void)uv_thread_join(&work->thread->uv);
    free(mw_take(&work->thread));
    mw_loop_release(notifier->loop);
    mw_notifier_stop(notifier);
    work->done(work);
}

static void run_on_loop(mw_timer *timer)
{
    mw_work *work = MW_CONTAINER(timer, mw_work, without_thread);
    run_unless_abandoned(work);
    work->done(work);
}

/* A new thread inherits the signal mask, so it is never open to the host's signals. */
static bool start_thread(mw_work *work)
{
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, STACK_BYTES};
    if (!(work->thread = malloc(sizeof *work->thread)))
        return false;
#ifndef _WIN32
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
#endif
    bool is_started = uv_thread_create_ex(&work->thread->uv, &options, run_on_thread, work) == 0;
#ifndef _WIN32
    pthread_sigmask(SIG_SETMASK, &before, NULL);
#endif
    if (!is_started)
        free(mw_take(&work->thread));
    return is_started;
}

void mw_work_start(mw_work *work, mcpw_loop *loop, mw_work_fn run, mw_work_fn done)
{
    *work = (mw_work){.run = run, .done = done};
    mw_notifier_start(&work->finished, loop, on_finished);
    if (start_thread(work)) {
        mw_loop_hold(loop);
        return;
    }
    mw_notifier_stop(&work->finished);
    mw_defer(&work->without_thread, loop, run_on_loop);
}
