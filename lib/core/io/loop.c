/*
 * The event loop. libuv does the waiting. Timers are kept here, because a libuv handle cannot be
 * freed at once with its owner.
 */
#include "core/io/loop.h"

#include "core/base/error.h"
#include "core/io/internal.h"
#include "core/os/clock.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

enum {
    NOTIFIER_NUMBERS = 64,
    /* How often a host has to dispatch where it has nothing to wait for. */
    HOST_LOOK_MS = 10,
};

mcpw_context *mw_loop_context(const mcpw_loop *loop)
{
    return loop->ctx;
}

mw_attachment **mw_loop_http_pool(mcpw_loop *loop)
{
    return &loop->http_pool;
}

mw_plain_variables *mw_loop_plain_variables(mcpw_loop *loop)
{
    return &loop->plain_variables;
}

void mw_loop_hold(mcpw_loop *loop)
{
    loop->holds++;
}

size_t mw_loop_holds(const mcpw_loop *loop)
{
    return loop->holds;
}

void mw_loop_release(mcpw_loop *loop)
{
    loop->holds--;
}

static mw_timer *timer_at(const mw_link *link)
{
    return MW_CONTAINER(link, mw_timer, link);
}

void mw_timer_stop(mw_timer *timer)
{
    mw_link_remove(&timer->link);
}

/* The first timer that is due after `due_ms`. Nearly all belong at one end, so try both. */
static mw_link *first_later(mw_link *timers, int64_t due_ms)
{
    for (mw_link *front = timers->next, *back = timers->prev;;
         front = front->next, back = back->prev) {
        if (back == timers || timer_at(back)->due_ms <= due_ms)
            return back->next;
        if (timer_at(front)->due_ms > due_ms)
            return front;
    }
}

void mw_timer_start(mw_timer *timer, mcpw_loop *loop, int64_t delay_ms, mw_timer_fn on_due)
{
    mw_timer_stop(timer);
    timer->due_ms = mw_monotonic_ms() + delay_ms;
    timer->on_due = on_due;
    mw_link_insert(first_later(&loop->timers, timer->due_ms), &timer->link);
}

static void enqueue(mw_link *queue, mw_timer *timer, mw_timer_fn on_due)
{
    mw_timer_stop(timer);
    timer->on_due = on_due;
    mw_link_insert(queue, &timer->link);
}

void mw_defer(mw_timer *timer, mcpw_loop *loop, mw_timer_fn on_due)
{
    enqueue(&loop->deferred, timer, on_due);
}

void mw_on_cancel(mw_timer *timer, mcpw_loop *loop, mw_timer_fn on_due)
{
    enqueue(&loop->on_cancel, timer, on_due);
}

/* Make the calls that are queued now. Those that they queue wait, so that I/O gets its turn. */
static void call_queued(mw_link *queue)
{
    mw_link batch;
    mw_links_init(&batch);
    mw_links_move(&batch, queue);
    for (mw_link *link; (link = mw_links_first(&batch));) {
        mw_link_remove(link);
        timer_at(link)->on_due(timer_at(link));
    }
}

static void call_due(mcpw_loop *loop)
{
    int64_t now = mw_monotonic_ms();
    mw_link due;
    mw_links_init(&due);
    for (mw_link *link; (link = mw_links_first(&loop->timers)) && timer_at(link)->due_ms <= now;) {
        mw_link_remove(link);
        mw_link_insert(&due, link);
    }
    call_queued(&due);
}

void mw_notifier_start(mw_notifier *notifier, mcpw_loop *loop, mw_notifier_fn on_notified)
{
    *notifier = (mw_notifier){.loop = loop, .on_notified = on_notified};
    mw_link_insert(&loop->notifiers, &notifier->link);
}

void mw_notifier_stop(mw_notifier *notifier)
{
    mw_link_remove(&notifier->link);
}

void mcpw_loop_wake(mcpw_loop *loop)
{
    int interrupted_errno = errno;
    (void)uv_async_send(&loop->notified);
    errno = interrupted_errno;
}

void mw_notify(mw_notifier *notifier, unsigned number)
{
    mcpw_loop *loop = notifier->loop;
    if (number < NOTIFIER_NUMBERS)
        notifier->pending |= UINT64_C(1) << number;
    mcpw_loop_wake(loop);
}

/* A call may free any notifier, so each makes one call, and further numbers wait for a new turn. */
static void on_notified(uv_async_t *notified)
{
    mcpw_loop *loop = MW_CONTAINER(notified, mcpw_loop, notified);
    mw_link batch;
    mw_links_init(&batch);
    mw_links_move(&batch, &loop->notifiers);
    for (mw_link *link; (link = mw_links_first(&batch));) {
        mw_link_remove(link);
        mw_link_insert(&loop->notifiers, link);
        mw_notifier *notifier = MW_CONTAINER(link, mw_notifier, link);
        uint64_t pending = notifier->pending;
        if (!pending)
            continue;
        unsigned number = (unsigned)__builtin_ctzll(pending);
        notifier->pending &= ~(UINT64_C(1) << number);
        if (notifier->pending != 0)
            (void)uv_async_send(notified);
        notifier->on_notified(notifier, number);
    }
}

#ifdef _WIN32
static void note_forks(MW_UNUSED mcpw_loop *loop)
{
}

static void follow_fork(MW_UNUSED mcpw_loop *loop)
{
}

bool mw_loop_is_inherited(MW_UNUSED const mcpw_loop *loop)
{
    return false;
}

/* libuv waits on a completion port, which nobody else can wait for without taking its events. */
struct pollfd *mcpw_loop_pollfds(MW_UNUSED mcpw_loop *loop, size_t *count)
{
    *count = 0;
    return NULL;
}
#else
/* Counting forks saves each step a call of getpid(). */
static unsigned forks;

static void count_fork(void)
{
    forks++;
}

static void start_counting_forks(void)
{
    (void)pthread_atfork(NULL, NULL, count_fork);
}

static void note_forks(mcpw_loop *loop)
{
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, start_counting_forks);
    loop->forks = forks;
}

bool mw_loop_is_inherited(const mcpw_loop *loop)
{
    return loop->is_claimed && loop->forks != forks;
}

/* A forked process shares the kernel's list of events with its parent until it makes its own. */
static void follow_fork(mcpw_loop *loop)
{
    if (!loop->is_claimed && loop->forks != forks && uv_loop_fork(&loop->uv) == 0)
        loop->forks = forks;
}

struct pollfd *mcpw_loop_pollfds(mcpw_loop *loop, size_t *count)
{
    follow_fork(loop);
    loop->backend = (struct pollfd){.fd = uv_backend_fd(&loop->uv), .events = POLLIN};
    *count = 1;
    return &loop->backend;
}
#endif

mcpw_status mw_loop_check_process(const mcpw_loop *loop, mcpw_error **error)
{
    if (!mw_loop_is_inherited(loop))
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_ARGUMENT,
                 "this connection or server is from before a fork, and belongs to the parent");
    mw_error_hint(error, "open a new one in this process");
    return MCPW_ERR_ARGUMENT;
}

mcpw_status mw_loop_claim(mcpw_loop *loop, mcpw_error **error)
{
    follow_fork(loop);
    loop->is_claimed = true;
    return mw_loop_check_process(loop, error);
}

/* The shorter of two waits, where -1 is without end. */
static int shorter(int first_ms, int second_ms)
{
    return first_ms < 0 || (second_ms >= 0 && second_ms < first_ms) ? second_ms : first_ms;
}

static int until_next_call_ms(const mcpw_loop *loop)
{
    /* After a cancellation, only mcpw_loop_free() still waits. */
    if (mw_links_first(&loop->deferred) || (loop->ctx->cancelled && !loop->is_ending))
        return 0;
    const mw_link *first = mw_links_first(&loop->timers);
    if (!first)
        return -1;
    int64_t left = timer_at(first)->due_ms - mw_monotonic_ms();
    return left < 0 ? 0 : (int)MW_MIN(left, INT_MAX);
}

int mcpw_loop_timeout_ms(const mcpw_loop *loop)
{
    if (mw_loop_is_inherited(loop) || uv_backend_timeout(&loop->uv) == 0)
        return 0;
    return shorter(until_next_call_ms(loop), uv_backend_fd(&loop->uv) < 0 ? HOST_LOOK_MS : -1);
}

mcpw_status mw_loop_check_may_wait(const mcpw_loop *loop, mcpw_error **error)
{
    MW_TRY(mw_loop_check_process(loop, error));
    if (loop->dispatching)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "a callback must not call a function that waits");
    return MCPW_OK;
}

void mw_loop_guard_writes(mcpw_loop *loop)
{
    if (loop->writes == 0 || !loop->dispatching || loop->blocks_sigpipe)
        return;
    mw_pipe_guard_enter(&loop->pipe_guard);
    loop->blocks_sigpipe = true;
}

static void on_alarm(uv_timer_t *alarm)
{
    uv_stop(alarm->loop);
}

static void handle_io(mcpw_loop *loop, int wait_ms)
{
    if (wait_ms > 0) {
        uv_update_time(&loop->uv);
        (void)uv_timer_start(&loop->alarm, on_alarm, (uint64_t)wait_ms, 0);
    }
    mw_loop_guard_writes(loop);
    (void)uv_run(&loop->uv, wait_ms == 0 ? UV_RUN_NOWAIT : UV_RUN_ONCE);
    (void)uv_timer_stop(&loop->alarm);
}

mcpw_status mcpw_loop_step(mcpw_loop *loop, int timeout_ms, mcpw_error **error)
{
    MW_TRY(mw_loop_check_may_wait(loop, error));
    loop->dispatching = true;
    follow_fork(loop);
    int wait_ms = shorter(until_next_call_ms(loop), MW_MAX(timeout_ms, -1));
    /* Input comes before timers: an answer that waited for a busy host is not late. */
    if (!loop->ctx->cancelled || !mw_links_first(&loop->on_cancel))
        handle_io(loop, wait_ms);
    mcpw_status status = mw_check_cancelled(loop->ctx, error);
    if (status != MCPW_OK)
        call_queued(&loop->on_cancel);
    call_queued(&loop->deferred);
    call_due(loop);
    if (loop->blocks_sigpipe)
        mw_pipe_guard_leave(&loop->pipe_guard, true);
    loop->blocks_sigpipe = loop->dispatching = false;
    return status;
}

mcpw_status mcpw_loop_dispatch(mcpw_loop *loop, MW_UNUSED const struct pollfd *fds,
                               MW_UNUSED size_t count, mcpw_error **error)
{
    return mcpw_loop_step(loop, 0, error);
}

/* This only ends the wait, since each step looks at the context itself. */
static void on_cancellation(mw_waker *waker)
{
    mcpw_loop_wake(MW_CONTAINER(waker, mcpw_loop, cancellation));
}

/* libuv aborts if it runs out of descriptors here, or later closes one that is 0, 1 or 2. */
static mcpw_status start_libuv(mcpw_loop *loop, mcpw_error **error)
{
    mw_auto(mw_fd_reserve) reserve = {0};
    MW_TRY(mw_fd_reserve_make(&reserve, error));
    int code = uv_loop_init(&loop->uv);
    if (code < 0)
        return mw_fail(error, code == UV_ENOMEM ? MCPW_ERR_MEMORY : MCPW_ERR_IO,
                       "cannot make a loop: %s", uv_strerror(code));
    note_forks(loop);
    (void)uv_timer_init(&loop->uv, &loop->alarm);
    (void)uv_async_init(&loop->uv, &loop->notified, on_notified);
    (void)uv_pipe_init(&loop->uv, &loop->first_stream, false);
    uv_close((uv_handle_t *)&loop->first_stream, NULL);
    return MCPW_OK;
}

mcpw_status mcpw_loop_new(mcpw_loop **out, mcpw_context *ctx, mcpw_error **error)
{
    *out = NULL;
    mcpw_loop *loop = calloc(1, sizeof *loop);
    if (!loop)
        return mw_fail_memory(error);
    loop->ctx = ctx;
    mw_links_init(&loop->timers);
    mw_links_init(&loop->deferred);
    mw_links_init(&loop->on_cancel);
    mw_links_init(&loop->notifiers);
    mcpw_status status = start_libuv(loop, error);
    if (status != MCPW_OK) {
        free(loop);
        return status;
    }
    loop->cancellation.wake = on_cancellation;
    mw_context_add_waker(ctx, &loop->cancellation);
    *out = loop;
    return MCPW_OK;
}

static void note_closing(uv_handle_t *handle, void *is_any_closing)
{
    *(bool *)is_any_closing |= uv_is_closing(handle) != 0;
}

/* On Windows a handle closes only once its cancelled calls have come back. */
static void finish_closing(uv_loop_t *uv)
{
    for (bool is_any_closing = true; is_any_closing;) {
        (void)uv_run(uv, UV_RUN_ONCE);
        is_any_closing = false;
        uv_walk(uv, note_closing, &is_any_closing);
    }
}

void mcpw_loop_free(mcpw_loop *loop)
{
    if (!loop || mw_loop_is_inherited(loop))
        return;
    follow_fork(loop);
    loop->is_ending = true;
    while (loop->holds > 0 || mw_links_first(&loop->deferred))
        (void)mcpw_loop_step(loop, -1, NULL);
    mw_context_remove_waker(loop->ctx, &loop->cancellation);
    if (loop->http_pool)
        loop->http_pool->destroy(loop->http_pool);
    mw_arena_cleanup(&loop->plain_variables.arena);
    uv_close((uv_handle_t *)&loop->alarm, NULL);
    uv_close((uv_handle_t *)&loop->notified, NULL);
    finish_closing(&loop->uv);
    (void)uv_loop_close(&loop->uv);
    free(loop);
}
