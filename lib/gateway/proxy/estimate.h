/* What a server would cost behind the proxy, by the proxy's own code and without a launch. */
#pragma once

#include "clients/permissions/guard.h"

#include <mcpw/policy.h>
#include <mcpw/tokenizer.h>

/* The tokens of the tools and instructions that it would advertise. `tools` is a JSON array. */
mcpw_status mw_proxy_weigh(int64_t *tokens, const mcpw_context *ctx,
                           const mcpw_tokenizer *tokenizer, const mcpw_policy *policy,
                           const mw_guards *guards, const char *server, mw_str tools,
                           mw_str instructions, mcpw_error **error);
