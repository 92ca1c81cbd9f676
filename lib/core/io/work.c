/* Gives each job a thread of its own, which tells the loop when it has finished. */
#include "core/io/work.h"

#include <signal.h>

static void run_unless_abandoned(mw_work *work)
{
    if (!work->is_abandoned)
        work->run(work);
}

static void *run_on_thread(void *data)
{
    mw_work *work = data;
    run_unless_abandoned(work);
    mw_notify(&work->finished, 0);
    return NULL;
}

static void on_finished(mw_notifier *notifier, MW_UNUSED unsigned number)
{
    mw_work *work = MW_CONTAINER(notifier, mw_work, finished);
    pthread_join(work->thread, NULL);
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
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool is_started = pthread_create(&work->thread, NULL, run_on_thread, work) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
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
