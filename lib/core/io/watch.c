/* Implements watches with uv_poll. */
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

mcpw_status mw_watch_start(mw_watch *watch, mcpw_loop *loop, int socket, unsigned events,
                           mw_watch_fn on_ready, mcpw_error **error)
{
    uv_poll_t *poll = malloc(sizeof *poll);
    if (!poll)
        return mw_fail_memory(error);
    int code = uv_poll_init_socket(&loop->uv, poll, socket);
    if (code < 0) {
        free(poll);
        return mw_fail(error, MCPW_ERR_IO, "cannot wait for events: %s", uv_strerror(code));
    }
    *watch = (mw_watch){.poll = poll, .on_ready = on_ready};
    poll->data = watch;
    mw_watch_change(watch, events);
    return MCPW_OK;
}

static void free_handle(uv_handle_t *handle)
{
    free(handle);
}

void mw_watch_stop(mw_watch *watch)
{
    if (watch->poll)
        uv_close((uv_handle_t *)mw_take(&watch->poll), free_handle);
}
