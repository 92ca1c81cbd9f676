/* What the proxy would list for a server, by the proxy's own code and without a launch. */
#pragma once

#include "gateway/proxy/listing/listing.h"

/* What a client gets from a server or from the proxy. */
typedef struct mw_tool_list {
    mw_str tools; /* a JSON array, whose tree would be many times as large */
    mw_str instructions;
    int64_t tokens; /* of both */
} mw_tool_list;

/* `policy` gives the server's rules. The list lives in `arena`. */
mcpw_status mw_proxy_list(mw_tool_list *out, mw_arena *arena, const mcpw_context *ctx,
                          const mcpw_tokenizer *tokenizer, const mcpw_policy *policy,
                          const mw_permissions *permissions, mw_listed_server server,
                          mcpw_error **error);
