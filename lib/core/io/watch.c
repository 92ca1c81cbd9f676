/* Implements watches with uv_poll, which on Windows takes only sockets. */
#include "core/io/watch.h"

#include "core/base/error.h"
#include "core/io/internal.h"

#include <stdlib.h>

_Static_assert((int)MW_READABLE == UV_READABLE && (int)MW_WRITABLE == UV_WRITABLE, "same events");

static void on_poll(uv_poll_t *poll, int status, int events)
{
    mw_watch *watch = poll->data;
    /* libuv stops polling after an error, but only the owner can tell whether it is final. */
    if (status < 0)
        mw_watch_change(watch, watch->events);
    watch->on_ready(watch, status < 0 ? watch->events : (unsigned)events);
}

void mw_watch_change(mw_watch *watch, unsigned events)
{
    watch->events = events;
    (void)uv_poll_start(watch->poll, (int)events, on_poll);
}

mcpw_status mw_watch_start(mw_watch *watch, mcpw_loop *loop, mw_waitable socket, unsigned events,
                           mw_watch_fn on_ready, mcpw_error **error)
{
    uv_poll_t *poll = malloc(sizeof *poll);
    if (!poll)
        return mw_fail_memory(error);
    int code = uv_poll_init_socket(&loop->uv, poll, (uv_os_sock_t)socket);
    if (code < 0) {
        free(poll);
        return mw_fail(error, MCPW_ERR_IO, "cannot wait for events: %s", uv_strerror(code));
    }
    *watch = (mw_watch){.poll = poll, .on_ready = on_ready};
    poll->data = watch;
    mw_watch_change(watch, events);
    return MCPW_OK;
}

#ifdef _WIN32
/* The system's thread pool waits for the handle, and tells the loop. */
typedef struct mw_handle_wait {
    mw_watch *watch;
    HANDLE handle;
    PTP_WAIT pooled;
    mw_notifier signalled;
} mw_handle_wait;

static void CALLBACK tell_loop(MW_UNUSED PTP_CALLBACK_INSTANCE instance, void *data,
                               MW_UNUSED PTP_WAIT pooled, MW_UNUSED TP_WAIT_RESULT result)
{
    mw_notify(data, 0);
}

/* Each wait reports once. The next begins before the call, which may stop the watch. */
static void on_signalled(mw_notifier *notifier, MW_UNUSED unsigned number)
{
    mw_handle_wait *wait = MW_CONTAINER(notifier, mw_handle_wait, signalled);
    SetThreadpoolWait(wait->pooled, wait->handle, NULL);
    wait->watch->on_ready(wait->watch, MW_READABLE);
}

mcpw_status mw_watch_ready(mw_watch *watch, mcpw_loop *loop, mw_waitable object,
                           mw_watch_fn on_ready, mcpw_error **error)
{
    mw_handle_wait *wait = malloc(sizeof *wait);
    PTP_WAIT pooled = wait ? CreateThreadpoolWait(tell_loop, &wait->signalled, NULL) : NULL;
    if (!pooled) {
        free(wait);
        return mw_fail_memory(error);
    }
    *wait = (mw_handle_wait){.watch = watch, .handle = (HANDLE)object, .pooled = pooled};
    *watch = (mw_watch){.wait = wait, .on_ready = on_ready};
    mw_notifier_start(&wait->signalled, loop, on_signalled);
    SetThreadpoolWait(pooled, wait->handle, NULL);
    return MCPW_OK;
}

static void stop_waiting(mw_handle_wait *wait)
{
    SetThreadpoolWait(wait->pooled, NULL, NULL);
    WaitForThreadpoolWaitCallbacks(wait->pooled, TRUE);
    CloseThreadpoolWait(wait->pooled);
    mw_notifier_stop(&wait->signalled);
    free(wait);
}
#else
mcpw_status mw_watch_ready(mw_watch *watch, mcpw_loop *loop, mw_waitable object,
                           mw_watch_fn on_ready, mcpw_error **error)
{
    return mw_watch_start(watch, loop, object, MW_READABLE, on_ready, error);
}
#endif

static void free_handle(uv_handle_t *handle)
{
    free(handle);
}

void mw_watch_stop(mw_watch *watch)
{
    if (watch->poll)
        uv_close((uv_handle_t *)mw_take(&watch->poll), free_handle);
#ifdef _WIN32
    if (watch->wait)
        stop_waiting(mw_take(&watch->wait));
#endif
}
