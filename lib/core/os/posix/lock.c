/* Locks between processes, which also hold between the threads of one. */
#include "core/os/lock.h"

#include "core/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

mcpw_status mw_lock_try(int *fd, const char *path, mcpw_error **error)
{
    *fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (*fd >= 0 && flock(*fd, LOCK_EX | LOCK_NB) == 0)
        return MCPW_OK;
    int code = errno;
    mw_close(fd);
    return code == EWOULDBLOCK ? MCPW_OK : mw_fail_errno(error, code, "lock", path);
}
