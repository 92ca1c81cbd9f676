/* The transport over descriptors that are already open: our own stdio, or a socket. */
#pragma once

#include "protocol/rpc/transport.h"

/* The transport works on copies of the descriptors, which may be the same. */
mcpw_status mw_descriptors_open(mw_transport **out, mcpw_loop *loop, int input, int output,
                                mcpw_error **error);
/* Takes `stream`, also on failure. */
mcpw_status mw_stream_transport_open(mw_transport **out, mcpw_loop *loop, mw_stream *stream,
                                     mcpw_error **error);
