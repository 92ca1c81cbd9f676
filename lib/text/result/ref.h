/* Reading part of a stored result. */
#pragma once

#include "core/os/context.h"
#include "text/result/excerpt.h"

/* Text for a model, within `budget` tokens (0 is off). It ends with the next query, if any. */
mcpw_status mw_ref_select(mw_str *out, mw_arena *arena, const mcpw_context *ctx,
                          const mcpw_tokenizer *tokenizer, const char *path,
                          const mw_ref_query *query, int64_t budget, mcpw_error **error);

/* The same in parts, from a stored text. `prefers_exact` gives the bare selection if that fits. */
mcpw_status mw_ref_excerpt(mw_excerpt *out, const mw_meter *meter, mw_str text,
                           const mw_ref_query *query, int64_t budget, bool prefers_exact,
                           mcpw_error **error);
