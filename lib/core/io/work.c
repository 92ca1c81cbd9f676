/* Gives each job a thread of its own, which tells the loop when it has finished. */
#include "core/io/work.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

typedef struct mw_worker {
    mw_work *work;
    pthread_t thread;
    mw_wakeup finished;
    mw_watch watch;
} worker;

static void *run_on_thread(void *data)
{
    worker *w = data;
    if (!w->work->is_abandoned)
        w->work->run(w->work);
    mw_wakeup_send(&w->finished, 0);
    return NULL;
}

static void free_worker(worker *w)
{
    mw_watch_stop(&w->watch);
    mw_wakeup_leave(&w->finished);
    free(w);
}

static void on_finished(mw_watch *watch, MW_UNUSED unsigned events)
{
    worker *w = MW_CONTAINER(watch, worker, watch);
    mw_work *work = w->work;
    pthread_join(w->thread, NULL);
    mw_loop_release(watch->loop);
    free_worker(w);
    work->done(work);
}

static void run_on_loop(mw_timer *timer)
{
    mw_work *work = MW_CONTAINER(timer, mw_work, without_thread);
    if (!work->is_abandoned)
        work->run(work);
    work->done(work);
}

static bool start_thread(worker *w)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool is_started = pthread_create(&w->thread, NULL, run_on_thread, w) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_started;
}

void mw_work_start(mw_work *work, mcpw_loop *loop, mw_work_fn run, mw_work_fn done)
{
    *work = (mw_work){.run = run, .done = done};
    worker *w = calloc(1, sizeof *w);
    if (w && mw_wakeup_listen(&w->finished, NULL) == MCPW_OK) {
        w->work = work;
        if (mw_watch_start(&w->watch, loop, w->finished.ends[0], MW_READABLE, on_finished, NULL) ==
                MCPW_OK &&
            start_thread(w)) {
            mw_loop_hold(loop);
            return;
        }
        free_worker(w);
    } else {
        free(w);
    }
    mw_defer(&work->without_thread, loop, run_on_loop);
}
