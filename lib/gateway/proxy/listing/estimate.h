/* What a server would cost behind the proxy, by the proxy's own code and without a launch. */
#pragma once

#include "gateway/proxy/listing/listing.h"

/* The tokens of the tools and instructions that it would advertise. `policy` gives its rules. */
mcpw_status mw_proxy_weigh(int64_t *tokens, const mcpw_context *ctx,
                           const mcpw_tokenizer *tokenizer, const mcpw_policy *policy,
                           const mw_permissions *permissions, mw_listed_server server,
                           mcpw_error **error);
