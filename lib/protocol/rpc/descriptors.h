/* The transport over descriptors that are already open: our own stdio, or a socket. */
#pragma once

#include "protocol/rpc/transport.h"

/* Works on copies of them. They may be the same. */
mcpw_status mw_descriptors_open(mw_transport **out, mcpw_loop *loop, int input, int output,
                                mcpw_error **error);
