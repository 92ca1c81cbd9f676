/* A file is always ready, and a device that is not is simply tried again. */
#include "core/io/direct.h"

#include "core/os/file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <uv.h>

enum {
    RETRY_MS = 10,
};

struct mw_direct {
    mcpw_loop *loop;
    int fd;
    mw_direct_fn on_ready;
    void *data;
    mw_timer retry;
};

bool mw_direct_is_needed(int fd, MW_UNUSED bool is_borrowed)
{
#ifdef __APPLE__
    /* kqueue refuses /dev/tty and misses the end of a FIFO. Pipes and sockets have no path. */
    char path[PATH_MAX];
    if (fcntl(fd, F_GETPATH, path) == 0)
        return true;
#endif
    uv_handle_type type = uv_guess_handle(fd);
    return type != UV_NAMED_PIPE && type != UV_TCP && type != UV_TTY;
}

mw_direct *mw_direct_open(mcpw_loop *loop, int fd, mw_direct_fn on_ready, void *data)
{
    mw_direct *direct = malloc(sizeof *direct);
    if (direct)
        *direct = (mw_direct){.loop = loop, .fd = fd, .on_ready = on_ready, .data = data};
    return direct;
}

void mw_direct_close(mw_direct *direct)
{
    if (!direct)
        return;
    mw_timer_stop(&direct->retry);
    mw_close(&direct->fd);
    free(direct);
}

static void on_retry(mw_timer *timer)
{
    mw_direct *direct = MW_CONTAINER(timer, mw_direct, retry);
    direct->on_ready(direct->data);
}

static mw_flow retry_if_blocked(mw_direct *direct, mw_flow flow)
{
    if (flow == MW_FLOW_BLOCKED && !mw_timer_is_set(&direct->retry))
        mw_timer_start(&direct->retry, direct->loop, RETRY_MS, on_retry);
    return flow;
}

mw_flow mw_direct_read(mw_direct *direct, char *into, size_t room, size_t *count)
{
    return retry_if_blocked(direct, mw_fd_read(direct->fd, into, room, count));
}

mw_flow mw_direct_write(mw_direct *direct, mw_str bytes, size_t *count)
{
    return retry_if_blocked(direct, mw_fd_write(direct->fd, bytes, count));
}
