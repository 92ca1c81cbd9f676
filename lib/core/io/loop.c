/* The event loop: descriptors, deadlines and deferred calls on top of poll(). */
#include "core/io/loop.h"

#include "core/base/error.h"
#include "core/os/clock.h"

#include <limits.h>
#include <stdlib.h>

struct mcpw_loop {
    mcpw_context *ctx;
    /* Two parallel arrays. A stopped watch leaves a NULL until the next wait, so slots stay put. */
    mw_watch **watches;
    struct pollfd *fds;
    size_t count;
    size_t capacity;
    mw_link timers; /* by due time */
    mw_link deferred;
    mw_link on_cancel;
    mw_watch cancel_pipe;
    mw_attachment *http_pool;
    size_t holds;
    bool dispatching;
};

mcpw_context *mw_loop_context(const mcpw_loop *loop)
{
    return loop->ctx;
}

mw_attachment **mw_loop_http_pool(mcpw_loop *loop)
{
    return &loop->http_pool;
}

void mw_loop_hold(mcpw_loop *loop)
{
    loop->holds++;
}

void mw_loop_release(mcpw_loop *loop)
{
    loop->holds--;
}

static bool grow(mcpw_loop *loop)
{
    size_t capacity = MW_MAX(loop->capacity * 2, 16);
    mw_watch **watches = realloc(loop->watches, capacity * sizeof(mw_watch *));
    if (!watches)
        return false;
    loop->watches = watches;
    struct pollfd *fds = realloc(loop->fds, capacity * sizeof *fds);
    if (!fds)
        return false;
    loop->fds = fds;
    loop->capacity = capacity;
    return true;
}

mcpw_status mw_watch_start(mw_watch *watch, mcpw_loop *loop, int fd, unsigned events,
                           mw_watch_fn on_ready, mcpw_error **error)
{
    if (loop->count == loop->capacity && !grow(loop))
        return mw_fail_memory(error);
    *watch = (mw_watch){fd, events, on_ready, loop, loop->count};
    loop->watches[loop->count] = watch;
    loop->fds[loop->count++] = (struct pollfd){.fd = -1};
    return MCPW_OK;
}

void mw_watch_stop(mw_watch *watch)
{
    if (watch->loop)
        watch->loop->watches[watch->slot] = NULL;
    watch->loop = NULL;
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

static void call_ready(mcpw_loop *loop, const struct pollfd *fds, size_t count)
{
    /* A callback that starts a watch may move the loop's array. */
    bool is_ours = fds == loop->fds;
    count = MW_MIN(count, loop->count);
    for (size_t i = 0; i < count; i++) {
        const struct pollfd *fd = is_ours ? &loop->fds[i] : &fds[i];
        mw_watch *watch = loop->watches[i];
        unsigned events = watch && watch->fd == fd->fd ? mw_poll_events(fd) & watch->events : 0;
        if (events)
            watch->on_ready(watch, events);
    }
}

struct pollfd *mcpw_loop_pollfds(mcpw_loop *loop, size_t *count)
{
    size_t kept = 0;
    for (size_t i = 0; i < loop->count; i++) {
        mw_watch *watch = loop->watches[i];
        if (!watch)
            continue;
        watch->slot = kept;
        loop->watches[kept] = watch;
        /* poll() reports a hang-up even when asked for nothing, but skips a negative descriptor. */
        loop->fds[kept++] =
            (struct pollfd){.fd = watch->events ? watch->fd : -1, .events = (short)watch->events};
    }
    *count = loop->count = kept;
    return loop->fds;
}

int mcpw_loop_timeout_ms(const mcpw_loop *loop)
{
    if (mw_links_first(&loop->deferred))
        return 0;
    const mw_link *first = mw_links_first(&loop->timers);
    if (!first)
        return -1;
    int64_t left = timer_at(first)->due_ms - mw_monotonic_ms();
    return left < 0 ? 0 : (int)MW_MIN(left, INT_MAX);
}

mcpw_status mw_loop_check_may_wait(const mcpw_loop *loop, mcpw_error **error)
{
    if (loop->dispatching)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "a callback must not call a function that waits");
    return MCPW_OK;
}

mcpw_status mcpw_loop_dispatch(mcpw_loop *loop, const struct pollfd *fds, size_t count,
                               mcpw_error **error)
{
    MW_TRY(mw_loop_check_may_wait(loop, error));
    loop->dispatching = true;
    mcpw_status status = mw_check_cancelled(loop->ctx, error);
    if (status != MCPW_OK)
        call_queued(&loop->on_cancel);
    /* Input comes first: an answer that waited for a busy host has not missed its deadline. */
    call_ready(loop, fds, count);
    call_queued(&loop->deferred);
    call_due(loop);
    loop->dispatching = false;
    return status;
}

mcpw_status mcpw_loop_step(mcpw_loop *loop, int timeout_ms, mcpw_error **error)
{
    MW_TRY(mw_loop_check_may_wait(loop, error));
    size_t count = 0;
    struct pollfd *fds = mcpw_loop_pollfds(loop, &count);
    int wait_ms = mcpw_loop_timeout_ms(loop);
    if (timeout_ms >= 0 && (wait_ms < 0 || timeout_ms < wait_ms))
        wait_ms = timeout_ms;
    MW_TRY(mw_poll(fds, count, wait_ms, error));
    return mcpw_loop_dispatch(loop, fds, count, error);
}

/* The pipe is there to end the wait; every dispatch looks at the context itself. */
static void on_cancel_pipe(MW_UNUSED mw_watch *watch, MW_UNUSED unsigned events)
{
}

mcpw_status mcpw_loop_new(mcpw_loop **out, mcpw_context *ctx, mcpw_error **error)
{
    *out = NULL;
    MW_TRY(mw_wakeup_listen(&ctx->cancellation, error));
    mw_auto(mcpw_loop) *loop = calloc(1, sizeof *loop);
    if (!loop) {
        mw_wakeup_leave(&ctx->cancellation);
        return mw_fail_memory(error);
    }
    loop->ctx = ctx;
    mw_links_init(&loop->timers);
    mw_links_init(&loop->deferred);
    mw_links_init(&loop->on_cancel);
    MW_TRY(mw_watch_start(&loop->cancel_pipe, loop, ctx->cancellation.ends[0], MW_READABLE,
                          on_cancel_pipe, error));
    if (ctx->cancelled)
        mw_wakeup_send(&ctx->cancellation, 0);
    *out = mw_take(&loop);
    return MCPW_OK;
}

void mcpw_loop_free(mcpw_loop *loop)
{
    if (!loop)
        return;
    mw_watch_stop(&loop->cancel_pipe);
    while (loop->holds > 0 || mw_links_first(&loop->deferred)) {
        /* Should poll() fail, the deadlines must still pass. */
        if (mcpw_loop_step(loop, -1, NULL) != MCPW_OK)
            (void)mcpw_loop_dispatch(loop, NULL, 0, NULL);
    }
    if (loop->http_pool)
        loop->http_pool->destroy(loop->http_pool);
    mw_wakeup_leave(&loop->ctx->cancellation);
    free(loop->watches);
    free(loop->fds);
    free(loop);
}
