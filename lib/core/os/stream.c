/* Reading and writing descriptors without waiting, and without SIGPIPE. */
#include "core/os/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <unistd.h>

void mw_stream_prepare(int fd)
{
    (void)fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
#ifdef F_SETNOSIGPIPE
    /* macOS sends the signal to the whole process, so a thread's mask would not stop it. */
    (void)fcntl(fd, F_SETNOSIGPIPE, 1);
#endif
}

int mw_stream_borrow(int fd, int *flags)
{
    *flags = fcntl(fd, F_GETFL);
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (copy >= 0)
        mw_stream_prepare(copy);
    return copy;
}

void mw_stream_give_back(int fd, int flags)
{
    if (fd < 0)
        return;
    (void)fcntl(fd, F_SETFL, flags);
    close(fd);
}

void mw_stream_close_on_exec(int fd)
{
    (void)fcntl(fd, F_SETFD, FD_CLOEXEC);
}

static mw_flow flow_of(ssize_t result, size_t *count)
{
    *count = result > 0 ? (size_t)result : 0;
    if (result > 0)
        return MW_FLOW_MOVED;
    return result < 0 && (errno == EAGAIN || errno == EINTR) ? MW_FLOW_BLOCKED : MW_FLOW_ENDED;
}

mw_flow mw_stream_read(int fd, char *into, size_t room, size_t *count)
{
    return flow_of(read(fd, into, room), count);
}

mw_flow mw_stream_write(int fd, mw_str bytes, size_t *count)
{
    mw_pipe_guard guard;
    mw_pipe_guard_enter(&guard);
    mw_flow flow = flow_of(write(fd, bytes.ptr, bytes.len), count);
    mw_pipe_guard_leave(&guard, *count < bytes.len);
    return flow;
}

size_t mw_stream_unread(int fd)
{
    int count = 0;
    return ioctl(fd, FIONREAD, &count) == 0 ? (size_t)count : 0;
}

static sigset_t only_sigpipe(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    return set;
}

static bool sigpipe_is_pending(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE);
}

void mw_pipe_guard_enter(mw_pipe_guard *guard)
{
    sigset_t set = only_sigpipe();
    pthread_sigmask(SIG_BLOCK, &set, &guard->mask);
    guard->was_pending = sigismember(&guard->mask, SIGPIPE) && sigpipe_is_pending();
}

void mw_pipe_guard_leave(const mw_pipe_guard *guard, bool may_have_broken)
{
    if (may_have_broken && !guard->was_pending && sigpipe_is_pending()) {
        sigset_t set = only_sigpipe();
        int taken = 0;
        sigwait(&set, &taken);
    }
    pthread_sigmask(SIG_SETMASK, &guard->mask, NULL);
}
