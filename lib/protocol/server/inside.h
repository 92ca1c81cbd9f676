/* A server inside this process, as a transport that a client can be opened on. */
#pragma once

#include "protocol/rpc/transport.h"

#include <mcpw/server.h>

/*
 * Takes `server`, also on failure. Once the transport is closed, the server is freed, which
 * cancels its requests, and then `release` is called with `data`.
 */
mcpw_status mw_server_open_inside(mw_transport **out, mcpw_server *server,
                                  void (*release)(void *data), void *data, mcpw_error **error);
