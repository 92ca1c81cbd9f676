/* The inside of a catalog. */
#pragma once

#include "gateway/tools/parameters.h"

#include <mcpw/tools.h>

typedef struct mw_tool {
    mcpw_tool base;
    const mw_node *node;
    mw_parameters parameters;
} mw_tool;

struct mcpw_catalog {
    mw_arena arena;
    mw_list(mw_tool) tools;
    mw_list(mcpw_error) problems;
    bool is_one_tool; /* it was asked for by name */
    bool is_one_server;
    const char *instructions;
};
