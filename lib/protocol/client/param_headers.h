/* `x-mcp-header`, with which a tool's schema has arguments copied into `Mcp-Param-*` headers. */
#pragma once

#include "core/doc/schema.h"
#include "protocol/rpc/journal.h"

/* What is wrong with the annotation `name` on `sub`, or NULL. `seen` starts as {0} for a tool. */
const char *mw_param_header_flaw(mw_arena *arena, mw_map *seen, const mw_subschema *sub,
                                 mw_str name);

/* The tools of the last list that have such annotations. Starts as {0}. */
typedef struct mw_header_tools {
    mw_arena arena;
    mw_map tools;
    bool is_current;
} mw_header_tools;

void mw_header_tools_cleanup(mw_header_tools *header_tools);
/* Learn from the JSON array `tools`, and take those with a wrong annotation out of it. */
mcpw_status mw_header_tools_learn(mw_header_tools *header_tools, mw_buf *tools, mw_journal *journal,
                                  mcpw_error **error);
/* The header lines, in `arena`, for the `params` of a `tools/call`. */
mcpw_status mw_param_headers(const mw_header_tools *header_tools, mw_arena *arena,
                             const mw_node *params, const char *const **headers,
                             mcpw_error **error);
