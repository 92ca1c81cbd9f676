/* Unix sockets. */
#include "core/os/local_socket.h"

#include "core/base/error.h"
#include "core/os/descriptor.h"
#include "core/os/file.h"
#include "core/os/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

/* Returns an errno. An address holds about 100 bytes, so a longer path goes through its folder. */
static int attach(int *fd, const char *path, bool listens)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int folder = -1;
    if (snprintf(address.sun_path, sizeof address.sun_path, "%s", path) >=
        (int)sizeof address.sun_path) {
        mw_auto(mw_arena) arena = {0};
        folder = open(mw_path_parent(&arena, path), O_RDONLY | O_CLOEXEC);
        if (folder < 0)
            return arena.failed ? ENOMEM : errno;
        (void)snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", folder,
                       mw_path_name(path));
    }
    const struct sockaddr *name = (const struct sockaddr *)&address;
    *fd = socket(AF_UNIX, SOCK_STREAM, 0);
    bool is_attached =
        *fd >= 0 && (listens ? bind(*fd, name, sizeof address) == 0 && chmod(path, 0600) == 0 &&
                                   listen(*fd, SOMAXCONN) == 0
                             : connect(*fd, name, sizeof address) == 0);
    int code = is_attached ? 0 : errno;
    mw_close(&folder);
    if (!is_attached) {
        mw_close(fd);
        return code;
    }
    mw_fd_close_on_exec(*fd);
    mw_fd_prepare(*fd);
    return 0;
}

mcpw_status mw_local_listen(int *fd, const char *path, mcpw_error **error)
{
    int code = attach(fd, path, true);
    return code ? mw_fail_errno(error, code, "listen on", path) : MCPW_OK;
}

mcpw_status mw_local_connect(int *fd, const char *path, mcpw_error **error)
{
    int code = attach(fd, path, false);
    if (code == ENOENT || code == ECONNREFUSED)
        return mw_fail(error, MCPW_ERR_CONNECTION, "nobody listens on %s", path);
    return code ? mw_fail_errno(error, code, "connect to", path) : MCPW_OK;
}
