/* Implements listeners: with libuv for TCP, and with a watch for a local socket. */
#include "core/io/listener.h"

#include "core/base/error.h"
#include "core/io/internal.h"
#include "core/io/watch.h"
#include "core/os/file.h"
#include "core/os/local_socket.h"

#include <stdlib.h>

enum {
    /* A connection for which there was no memory or descriptor waits this long for another try. */
    RETRY_MS = 100,
};

struct mw_listener {
    mcpw_loop *loop;
    mw_connection_fn on_connection;
    void *data;
    mw_timer retry;
    uv_tcp_t tcp;
    mw_local_server *local;
    mw_watch arrival;
};

static mw_listener *new_listener(mcpw_loop *loop, mw_connection_fn on_connection, void *data)
{
    mw_listener *listener = malloc(sizeof *listener);
    if (!listener)
        return NULL;
    *listener = (mw_listener){.loop = loop, .on_connection = on_connection, .data = data};
    (void)uv_tcp_init(&loop->uv, &listener->tcp);
    return listener;
}

static void on_closed(uv_handle_t *handle)
{
    free(MW_CONTAINER((uv_tcp_t *)handle, mw_listener, tcp));
}

void mw_listener_close(mw_listener *listener)
{
    if (!listener)
        return;
    mw_timer_stop(&listener->retry);
    mw_watch_stop(&listener->arrival);
    mw_local_server_close(listener->local);
    uv_close((uv_handle_t *)&listener->tcp, on_closed);
}

MW_DEFINE_AUTO(mw_listener, mw_listener_close)

static void watch_again(mw_timer *timer);

static void accept_local(mw_watch *watch, MW_UNUSED unsigned events)
{
    mw_listener *listener = MW_CONTAINER(watch, mw_listener, arrival);
    mw_stream *stream = NULL;
    int fd = -1;
    if (!mw_local_accept(listener->local, &fd)) {
        mw_watch_stop(watch);
        mw_timer_start(&listener->retry, listener->loop, RETRY_MS, watch_again);
    } else if (fd >= 0 && mw_stream_open(&stream, listener->loop, &fd, NULL) == MCPW_OK) {
        listener->on_connection(listener->data, stream);
    }
}

static mcpw_status watch_local(mw_listener *listener, mcpw_error **error)
{
    return mw_watch_ready(&listener->arrival, listener->loop, mw_local_arrival(listener->local),
                          accept_local, error);
}

static void watch_again(mw_timer *timer)
{
    mw_listener *listener = MW_CONTAINER(timer, mw_listener, retry);
    if (watch_local(listener, NULL) != MCPW_OK)
        mw_timer_start(timer, listener->loop, RETRY_MS, watch_again);
}

mcpw_status mw_listen_local(mw_listener **out, mcpw_loop *loop, const char *path,
                            mw_connection_fn on_connection, void *data, mcpw_error **error)
{
    mw_auto(mw_listener) *listener = new_listener(loop, on_connection, data);
    if (!listener)
        return mw_fail_memory(error);
    MW_TRY(mw_local_listen(&listener->local, path, error));
    mcpw_status status = watch_local(listener, error);
    if (status == MCPW_OK)
        *out = mw_take(&listener);
    else
        (void)mw_file_remove(path, NULL);
    return status;
}

static void accept_tcp(mw_timer *timer)
{
    mw_listener *listener = MW_CONTAINER(timer, mw_listener, retry);
    mw_stream *stream = mw_stream_accept(listener->loop, &listener->tcp);
    if (stream)
        listener->on_connection(listener->data, stream);
    else
        mw_timer_start(timer, listener->loop, RETRY_MS, accept_tcp);
}

static void on_waiting(uv_stream_t *server, int status)
{
    if (status == 0)
        accept_tcp(&MW_CONTAINER((uv_tcp_t *)server, mw_listener, tcp)->retry);
}

mcpw_status mw_listen_loopback(mw_listener **out, mcpw_loop *loop, uint32_t *port,
                               mw_connection_fn on_connection, void *data, mcpw_error **error)
{
    mw_auto(mw_listener) *listener = new_listener(loop, on_connection, data);
    if (!listener)
        return mw_fail_memory(error);
    struct sockaddr_in address;
    (void)uv_ip4_addr("127.0.0.1", (int)*port, &address);
    int code = uv_tcp_bind(&listener->tcp, (struct sockaddr *)&address, 0);
    if (code == 0)
        code = uv_listen((uv_stream_t *)&listener->tcp, SOMAXCONN, on_waiting);
    if (code == 0)
        code =
            uv_tcp_getsockname(&listener->tcp, (struct sockaddr *)&address, &(int){sizeof address});
    if (code < 0)
        return mw_fail(error, MCPW_ERR_IO, "cannot listen on 127.0.0.1:%u: %s", *port,
                       uv_strerror(code));
    *port = ntohs(address.sin_port);
    *out = mw_take(&listener);
    return MCPW_OK;
}
