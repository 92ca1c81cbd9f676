/* The parts of the loop and of a stream that only this folder sees. */
#pragma once

#include "core/io/stream.h"
#include "core/os/descriptor.h"

#include <uv.h>
#ifndef _WIN32
#include <poll.h>
#endif

struct mcpw_loop {
    mcpw_context *ctx;
    uv_loop_t uv;
    unsigned forks;         /* the count of forks when `uv` was set up */
    uv_timer_t alarm;       /* ends a wait when the first of `timers` is due */
    uv_async_t notified;    /* serves all `notifiers` */
    uv_pipe_t first_stream; /* makes libuv open its spare descriptor while that is safe */
#ifndef _WIN32
    struct pollfd backend;
#endif
    mw_link timers; /* sorted by due time */
    mw_link deferred;
    mw_link on_cancel;
    mw_link notifiers;
    mw_waker cancellation;
    mw_attachment *http_pool;
    mw_plain_variables plain_variables;
    size_t holds;
    size_t writes; /* that libuv has yet to finish */
    mw_pipe_guard pipe_guard;
    bool blocks_sigpipe;
    bool dispatching;
    bool is_claimed;
    bool is_ending;
    char discarded[4096]; /* receives the input that nobody wants */
};

/* Block SIGPIPE for the rest of this turn, if libuv may write in it. */
void mw_loop_guard_writes(mcpw_loop *loop);

/* Take the connection that waits at `server`. Returns NULL if memory runs out. */
mw_stream *mw_stream_accept(mcpw_loop *loop, uv_tcp_t *server);
