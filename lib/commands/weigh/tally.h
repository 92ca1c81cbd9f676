/* Defines the inside of a tally. */
#pragma once

#include "core/base/arena.h"

#include <mcpw/count.h>

struct mcpw_tally {
    mw_arena arena;
    const char *tokenizer;
    mw_list(mcpw_file_tokens) files;
    int64_t tokens;
    bool with_ids;
};
