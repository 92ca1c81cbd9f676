/* Unix sockets. */
#include "core/os/local_socket.h"

#include "core/base/error.h"
#include "core/os/file.h"
#include "core/os/path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#include <uv.h>

#ifdef __APPLE__
/* macOS cannot set the flag as it makes the descriptor, so adopt() does. */
#undef SOCK_CLOEXEC
#define SOCK_CLOEXEC 0
#define accept4(fd, address, len, flags) accept(fd, address, len)
#endif

#define ADDRESS_BYTES sizeof((struct sockaddr_un){0}.sun_path)

struct mw_local_server {
    int fd;
};

/* An address holds about 100 bytes, so a longer path goes through a brief link to its folder. */
typedef struct shortcut {
    char folder[ADDRESS_BYTES]; /* private, so that no other user can replace the link */
    char link[ADDRESS_BYTES];
    struct sockaddr_un address;
} shortcut;

static void shortcut_cleanup(shortcut *self)
{
    if (*self->link)
        (void)unlink(self->link);
    if (*self->folder)
        (void)rmdir(self->folder);
    *self->link = *self->folder = '\0';
}

static bool join(char out[static ADDRESS_BYTES], const char *folder, const char *name)
{
    return (size_t)snprintf(out, ADDRESS_BYTES, "%s/%s", folder, name) < ADDRESS_BYTES;
}

static bool others_can_rename_in(const char *folder)
{
    struct stat status;
    return stat(folder, &status) != 0 ||
           (status.st_mode & (S_IWGRP | S_IWOTH) && !(status.st_mode & S_ISVTX));
}

static bool make_shortcut(shortcut *self, const char *base, const char *folder, const char *name)
{
    shortcut_cleanup(self);
    if (others_can_rename_in(base) || !join(self->folder, base, "mcpw-XXXXXX") ||
        !mkdtemp(self->folder))
        *self->folder = '\0';
    else if (!join(self->link, self->folder, "to") || symlink(folder, self->link) != 0)
        *self->link = '\0';
    return *self->link && join(self->address.sun_path, self->link, name);
}

/* Returns an errno. */
static int find_address(shortcut *self, const char *path)
{
    self->address.sun_family = AF_UNIX;
    if (strlen(path) < ADDRESS_BYTES) {
        memcpy(self->address.sun_path, path, strlen(path) + 1);
        return 0;
    }
    mw_auto(mw_arena) arena = {0};
    const char *folder = mw_path_parent(&arena, path);
    const char *name = mw_path_name(path);
    if (arena.failed)
        return ENOMEM;
    if (make_shortcut(self, "/tmp", folder, name))
        return 0;
    /* A sandbox may allow writing only where TMPDIR says. */
    char base[ADDRESS_BYTES];
    return uv_os_tmpdir(base, &(size_t){sizeof base}) == 0 &&
                   make_shortcut(self, base, folder, name)
               ? 0
               : ENAMETOOLONG;
}

static void adopt(int fd)
{
    mw_fd_close_on_exec(fd);
    mw_fd_prepare(fd);
}

/* Returns an errno. Nobody can connect before listen(), and by then the file is private. */
static int attach(int *fd, const char *path, bool listens)
{
    mw_auto(shortcut) way = {0};
    *fd = -1;
    int code = find_address(&way, path);
    if (code != 0)
        return code;
    const struct sockaddr *name = (const struct sockaddr *)&way.address;
    *fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool is_attached =
        *fd >= 0 && (listens ? bind(*fd, name, sizeof way.address) == 0 && chmod(path, 0600) == 0 &&
                                   listen(*fd, SOMAXCONN) == 0
                             : connect(*fd, name, sizeof way.address) == 0);
    code = is_attached ? 0 : errno;
    if (is_attached)
        adopt(*fd);
    else
        mw_close(fd);
    return code;
}

mcpw_status mw_local_listen(mw_local_server **out, const char *path, mcpw_error **error)
{
    mw_auto(mw_local_server) *server = malloc(sizeof *server);
    if (!server)
        return mw_fail_memory(error);
    int code = attach(&server->fd, path, true);
    if (code != 0)
        return mw_fail_errno(error, code, "listen on", path);
    *out = mw_take(&server);
    return MCPW_OK;
}

void mw_local_server_close(mw_local_server *server)
{
    if (server)
        mw_close(&server->fd);
    free(server);
}

mw_waitable mw_local_arrival(const mw_local_server *server)
{
    return server->fd;
}

bool mw_local_accept(mw_local_server *server, int *fd)
{
    *fd = accept4(server->fd, NULL, NULL, SOCK_CLOEXEC);
    if (*fd < 0)
        return errno == EAGAIN || errno == EINTR || errno == ECONNABORTED;
    adopt(*fd);
    return true;
}

mcpw_status mw_local_connect(int *fd, const char *path, mcpw_error **error)
{
    int code = attach(fd, path, false);
    if (code == ENOENT || code == ECONNREFUSED)
        return mw_fail(error, MCPW_ERR_CONNECTION, "nobody listens on %s", path);
    return code ? mw_fail_errno(error, code, "connect to", path) : MCPW_OK;
}
