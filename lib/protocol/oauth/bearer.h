/* A transport around the HTTP one, which supplies a token and gets another when it is refused. */
#pragma once

#include "protocol/rpc/transport.h"

#include <mcpw/client.h>

/* Wrap `*transport` if OAuth applies to the endpoint. After a failure it is closed, and NULL. */
mcpw_status mw_bearer_wrap(mw_transport **transport, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                           const mcpw_oauth_options *options, mcpw_error **error);

bool mw_has_own_authorization(const mcpw_endpoint *endpoint);
