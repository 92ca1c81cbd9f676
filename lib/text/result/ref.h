/* Reading part of a stored result. */
#pragma once

#include "core/os/context.h"
#include "text/result/excerpt.h"

typedef struct mw_ref_sizes {
    int64_t budget; /* the tokens of an answer; 0 is off */
    int64_t
        whole_part; /* A part that a path or a range names may have this many, if it is whole. */
    bool prefers_exact; /* Give the bare selection if that fits. */
} mw_ref_sizes;

/* Text for a model, from the ref at `path`. It ends with the next query, if any. */
mcpw_status mw_ref_select(mw_str *out, mw_arena *arena, const mcpw_context *ctx,
                          const mcpw_tokenizer *tokenizer, const char *path,
                          const mw_ref_query *query, mw_ref_sizes sizes, mcpw_error **error);

/* The same in parts, from a stored text. */
mcpw_status mw_ref_excerpt(mw_excerpt *out, const mw_meter *meter, const mcpw_context *ctx,
                           mw_str text, const mw_ref_query *query, mw_ref_sizes sizes,
                           mcpw_error **error);
