/* A manifest or an OpenAPI document as an MCP server inside this process. */
#pragma once

#include "protocol/rpc/transport.h"

/* `endpoint` has today's size. Its variables need not be set until a call uses them. */
mcpw_status mw_api_server_open(mw_transport **out, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                               mcpw_error **error);
