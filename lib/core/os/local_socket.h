/* Unix sockets. The descriptors are fit for a stream or a listener; the caller closes them. */
#pragma once

#include "core/base/util.h"

/* Only its owner can connect. The path may be longer than a socket's address, on Linux. */
mcpw_status mw_local_listen(int *fd, const char *path, mcpw_error **error);
/* MCPW_ERR_CONNECTION if nobody listens there. */
mcpw_status mw_local_connect(int *fd, const char *path, mcpw_error **error);
