/*
 * Connections between the processes of one user: a Unix socket at a path of any length, or on
 * Windows a pipe that is named after the user and the last part of the path.
 *
 * The descriptors are fit for a stream, and the caller closes them.
 */
#pragma once

#include "core/os/descriptor.h"

typedef struct mw_local_server mw_local_server;

/* Fails if the name is taken. The caller removes the file. */
mcpw_status mw_local_listen(mw_local_server **out, const char *path, mcpw_error **error);
/* Accepts NULL. */
void mw_local_server_close(mw_local_server *server);
MW_DEFINE_AUTO(mw_local_server, mw_local_server_close)

/* What is ready while a connection may be waiting. */
mw_waitable mw_local_arrival(const mw_local_server *server);
/* Sets `*fd` to -1 if nobody waits. False if a connection has to wait for memory or descriptors. */
bool mw_local_accept(mw_local_server *server, int *fd);

/* MCPW_ERR_CONNECTION if nobody listens there. */
mcpw_status mw_local_connect(int *fd, const char *path, mcpw_error **error);
