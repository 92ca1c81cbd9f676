/* Opens, locks and renames files with the calls of POSIX, Linux and macOS. */
#include "core/os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#ifdef __linux__
#include <sys/syscall.h>
#ifndef RENAME_EXCHANGE
#define RENAME_EXCHANGE 2 /* musl has neither this nor renameat2() */
#endif
#endif

static int code_of(int result)
{
    return result < 0 ? errno : 0;
}

const char *mw_system_path(MW_UNUSED mw_arena *arena, const char *path)
{
    return path;
}

/* uv_fs_open() would go on waiting for the other end of a named pipe after Ctrl-C. */
int mw_system_open(int *fd, const char *path, mw_opening opening)
{
    static const int flags[] = {
        [MW_OPEN_READ] = O_RDONLY,
        [MW_OPEN_WRITE] = O_WRONLY,
        [MW_OPEN_PROBE] = O_WRONLY | O_NOFOLLOW | O_NONBLOCK,
    };
    *fd = open(path, flags[opening] | O_CLOEXEC | O_NOCTTY);
    return code_of(*fd);
}

int mw_system_create(int *fd, const char *path, mw_file_access access)
{
    static const mode_t modes[] = {
        [MW_FILE_PRIVATE] = 0600,
        [MW_FILE_SHARED] = 0666,
        [MW_FILE_PROGRAM] = 0700,
    };
    *fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, modes[access]);
    return code_of(*fd);
}

int mw_system_make_private_folder(const char *path)
{
    return code_of(mkdir(path, 0700));
}

int mw_system_lock(int fd)
{
    return code_of(flock(fd, LOCK_EX | LOCK_NB));
}

int mw_system_rename(const char *from, const char *to)
{
    return code_of(rename(from, to));
}

bool mw_system_swap(MW_UNUSED const char *one, MW_UNUSED const char *other)
{
#if defined(__linux__)
    return syscall(SYS_renameat2, AT_FDCWD, one, AT_FDCWD, other, RENAME_EXCHANGE) == 0;
#elif defined(__APPLE__)
    return renamex_np(one, other, RENAME_SWAP) == 0;
#else
    return false;
#endif
}

bool mw_system_is_in_use(MW_UNUSED int code)
{
    return false;
}

mcpw_status mw_pipe(int ends[2], mcpw_error **error)
{
    int made[2];
    int code = -uv_pipe(made, 0, 0);
    if (code != 0)
        return mw_fail_errno(error, code, "make", "a pipe");
    /* In a host with a closed stdout, a pipe in its place would receive what the host prints. */
    for (int i = 0; i < 2; i++) {
        ends[i] = made[i];
        if (made[i] > STDERR_FILENO)
            continue;
        ends[i] = fcntl(made[i], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        code = ends[i] < 0 ? errno : code;
        close(made[i]);
    }
    if (code == 0)
        return MCPW_OK;
    mw_close(&ends[0]);
    mw_close(&ends[1]);
    return mw_fail_errno(error, code, "make", "a pipe");
}
