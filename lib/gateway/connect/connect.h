/* One way to reach any source of tools. Whatever it is, it answers as an MCP server. */
#pragma once

#include "core/doc/node.h"
#include "protocol/client/client.h"

#include <mcpw/config.h>

/* The best hint for a failure: how to sign in, the server's last words, or the error's own. */
const char *mw_next_step(mw_arena *arena, const mcpw_config *config, const mcpw_entry *entry,
                         const mcpw_error *cause, mcpw_client *client);

/* The whole file, if it holds a saved `tools/list` result. */
mcpw_status mw_saved_list_read(const mw_node **root, mw_arena *arena, const mcpw_context *ctx,
                               const char *path, mcpw_error **error);
/* A transport that answers from a saved `tools/list` result. */
mcpw_status mw_saved_list_open(mw_transport **out, mcpw_loop *loop, const char *path,
                               mcpw_error **error);
