/* Reading and writing descriptors without waiting, and without SIGPIPE. */
#include "core/os/descriptor.h"

#include "core/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    /* libuv takes so many for the first loop of a process. */
    LOOP_DESCRIPTORS = 8,
    /* Kept among the flags of a borrowed descriptor, in a bit that no system uses. */
    HAD_NO_SIGPIPE = 1 << 30,
};

void mw_fd_prepare(int fd)
{
    (void)fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
#ifdef F_SETNOSIGPIPE
    /* macOS sends the signal to the whole process, so a thread's mask would not stop it. */
    (void)fcntl(fd, F_SETNOSIGPIPE, 1);
#endif
}

int mw_fd_borrow(int fd, int *flags)
{
    *flags = fcntl(fd, F_GETFL);
#ifdef F_SETNOSIGPIPE
    if (fcntl(fd, F_GETNOSIGPIPE) > 0)
        *flags |= HAD_NO_SIGPIPE;
#endif
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (copy >= 0)
        mw_fd_prepare(copy);
    return copy;
}

void mw_fd_restore(int fd, int flags)
{
    (void)fcntl(fd, F_SETFL, flags & ~HAD_NO_SIGPIPE);
#ifdef F_SETNOSIGPIPE
    (void)fcntl(fd, F_SETNOSIGPIPE, (flags & HAD_NO_SIGPIPE) != 0);
#endif
}

mcpw_status mw_fd_reserve_make(mw_fd_reserve *reserve, mcpw_error **error)
{
    int spare[LOOP_DESCRIPTORS];
    size_t count = 0;
    int fd = 0;
    while (count < MW_COUNT(spare) && (fd = open("/", O_RDONLY | O_CLOEXEC)) >= 0) {
        if (fd <= STDERR_FILENO)
            reserve->holds[fd] = true;
        else
            spare[count++] = fd;
    }
    int code = fd < 0 ? errno : 0;
    while (count > 0)
        close(spare[--count]);
    return code == EMFILE || code == ENFILE ? mw_fail_errno(error, code, "make", "a loop")
                                            : MCPW_OK;
}

void mw_fd_reserve_cleanup(mw_fd_reserve *reserve)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (reserve->holds[fd])
            close(fd);
}

void mw_fd_close_on_exec(mw_waitable fd)
{
    (void)fcntl((int)fd, F_SETFD, FD_CLOEXEC);
}

static mw_flow flow_of(ssize_t result, size_t *count)
{
    *count = result > 0 ? (size_t)result : 0;
    if (result > 0)
        return MW_FLOW_MOVED;
    return result < 0 && (errno == EAGAIN || errno == EINTR) ? MW_FLOW_BLOCKED : MW_FLOW_ENDED;
}

mw_flow mw_fd_read(int fd, char *into, size_t room, size_t *count)
{
    return flow_of(read(fd, into, room), count);
}

mw_flow mw_fd_write(int fd, mw_str bytes, size_t *count)
{
    mw_pipe_guard guard;
    mw_pipe_guard_enter(&guard);
    mw_flow flow = flow_of(write(fd, bytes.ptr, bytes.len), count);
    mw_pipe_guard_leave(&guard, *count < bytes.len);
    return flow;
}

size_t mw_fd_unread(int fd)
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
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &set, &before);
    guard->was_blocked = sigismember(&before, SIGPIPE);
    guard->was_pending = guard->was_blocked && sigpipe_is_pending();
}

void mw_pipe_guard_leave(const mw_pipe_guard *guard, bool may_have_broken)
{
    sigset_t set = only_sigpipe();
    int taken = 0;
    if (may_have_broken && !guard->was_pending && sigpipe_is_pending())
        sigwait(&set, &taken);
    if (!guard->was_blocked)
        pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}
