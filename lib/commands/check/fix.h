/* Defines a planned fix, which its report reads. */
#pragma once

#include "core/base/arena.h"

#include <mcpw/fix.h>

typedef struct mw_file_fix {
    mcpw_file_fix base;
    mw_str before;
    mw_str after;
} mw_file_fix;

struct mcpw_fix {
    mw_arena arena;
    mcpw_context *ctx;
    mw_list(mw_file_fix) files;
};
