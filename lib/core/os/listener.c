/* Listening on 127.0.0.1. */
#include "core/os/listener.h"

#include "core/os/file.h"
#include "core/os/stream.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdio.h>
#include <sys/socket.h>

static int prepared(int fd)
{
    if (fd >= 0) {
        mw_stream_close_on_exec(fd);
        mw_stream_prepare(fd);
    }
    return fd;
}

mcpw_status mw_listen(int *fd, uint32_t *port, mcpw_error **error)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons((uint16_t)*port),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };
    socklen_t size = sizeof address;
    *fd = prepared(socket(AF_INET, SOCK_STREAM, 0));
    if (*fd >= 0 && setsockopt(*fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(*fd, (struct sockaddr *)&address, size) == 0 && listen(*fd, SOMAXCONN) == 0 &&
        getsockname(*fd, (struct sockaddr *)&address, &size) == 0) {
        *port = ntohs(address.sin_port);
        return MCPW_OK;
    }
    int code = errno;
    char name[sizeof "127.0.0.1:4294967295"];
    (void)snprintf(name, sizeof name, "127.0.0.1:%u", *port);
    mw_close(fd);
    return mw_fail_errno(error, code, "listen on", name);
}

int mw_accept(int listener)
{
    return prepared(accept(listener, NULL, NULL));
}
