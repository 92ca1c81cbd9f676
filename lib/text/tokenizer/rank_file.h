/* tiktoken's rank files: on each line, a token in base64 and its rank. */
#pragma once

#include "core/base/arena.h"

#define MW_RANK_BITS 21
/* Above every rank, so that "no token" loses each comparison. */
#define MW_NO_RANK ((1U << MW_RANK_BITS) - 1)

typedef struct mw_token {
    mw_str bytes;
    uint32_t rank;
} mw_token;

typedef mw_list(mw_token) mw_token_list;

/* On success, tokens and ranks are distinct, and every single byte is a token. */
mcpw_status mw_rank_file_parse(mw_token_list *out, mw_arena *arena, mw_str text, const char *path,
                               mcpw_error **error);
