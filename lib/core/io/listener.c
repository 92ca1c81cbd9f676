/* Implements listeners with libuv. */
#include "core/io/listener.h"

#include "core/base/error.h"
#include "core/io/internal.h"
#include "core/os/file.h"
#include "core/os/local_socket.h"

#include <stdlib.h>

enum {
    /* A connection for which there was no memory waits this long for another try. */
    RETRY_MS = 100,
};

struct mw_listener {
    mw_uv_stream uv;
    mcpw_loop *loop;
    mw_connection_fn on_connection;
    void *data;
    mw_timer retry;
};

static void accept_connection(mw_timer *timer)
{
    mw_listener *listener = MW_CONTAINER(timer, mw_listener, retry);
    mw_stream *stream = mw_stream_accept(listener->loop, &listener->uv);
    if (stream)
        listener->on_connection(listener->data, stream);
    else
        mw_timer_start(timer, listener->loop, RETRY_MS, accept_connection);
}

static void on_waiting(uv_stream_t *server, int status)
{
    if (status == 0)
        accept_connection(&MW_CONTAINER(server, mw_listener, uv.stream)->retry);
}

static void on_closed(uv_handle_t *handle)
{
    free(MW_CONTAINER(handle, mw_listener, uv.handle));
}

void mw_listener_close(mw_listener *listener)
{
    if (!listener)
        return;
    mw_timer_stop(&listener->retry);
    uv_close(&listener->uv.handle, on_closed);
}

MW_DEFINE_AUTO(mw_listener, mw_listener_close)

mcpw_status mw_listen_local(mw_listener **out, mcpw_loop *loop, const char *path,
                            mw_connection_fn on_connection, void *data, mcpw_error **error)
{
    mw_auto(mw_listener) *listener = malloc(sizeof *listener);
    if (!listener)
        return mw_fail_memory(error);
    *listener = (mw_listener){.loop = loop, .on_connection = on_connection, .data = data};
    (void)uv_pipe_init(&loop->uv, &listener->uv.pipe, false);
    /* uv_pipe_bind() would cut a long path short. */
    int fd = -1;
    MW_TRY(mw_local_listen(&fd, path, error));
    int code = uv_pipe_open(&listener->uv.pipe, fd);
    if (code < 0)
        mw_close(&fd);
    else
        code = uv_listen(&listener->uv.stream, SOMAXCONN, on_waiting);
    if (code < 0)
        return mw_fail(error, MCPW_ERR_IO, "cannot listen on %s: %s", path, uv_strerror(code));
    *out = mw_take(&listener);
    return MCPW_OK;
}

mcpw_status mw_listen_loopback(mw_listener **out, mcpw_loop *loop, uint32_t *port,
                               mw_connection_fn on_connection, void *data, mcpw_error **error)
{
    mw_auto(mw_listener) *listener = malloc(sizeof *listener);
    if (!listener)
        return mw_fail_memory(error);
    *listener = (mw_listener){.loop = loop, .on_connection = on_connection, .data = data};
    (void)uv_tcp_init(&loop->uv, &listener->uv.tcp);
    struct sockaddr_in address;
    (void)uv_ip4_addr("127.0.0.1", (int)*port, &address);
    int code = uv_tcp_bind(&listener->uv.tcp, (struct sockaddr *)&address, 0);
    if (code == 0)
        code = uv_listen(&listener->uv.stream, SOMAXCONN, on_waiting);
    if (code == 0)
        code = uv_tcp_getsockname(&listener->uv.tcp, (struct sockaddr *)&address,
                                  &(int){sizeof address});
    if (code < 0)
        return mw_fail(error, MCPW_ERR_IO, "cannot listen on 127.0.0.1:%u: %s", *port,
                       uv_strerror(code));
    *port = ntohs(address.sin_port);
    *out = mw_take(&listener);
    return MCPW_OK;
}
