/* The transport over a channel that the host supplies. */
#pragma once

#include "protocol/rpc/transport.h"

#include <mcpw/transport.h>

mcpw_status mw_channel_open(mw_transport **out, mcpw_loop *loop, mcpw_channel *channel,
                            mcpw_error **error);
