/* Defines the inside of a diff. */
#pragma once

#include "commands/weigh/snapshot.h"

#include <mcpw/diff.h>

struct mcpw_diff {
    mw_arena arena;
    const mcpw_snapshot *before;
    const mcpw_snapshot *after;
    mw_list(mcpw_server_change) servers;
    /* These are the earlier weight of the comparable servers, and its change. */
    int64_t baseline;
    int64_t growth;
};

/* The index is an mcpw_change. */
extern const char *const mw_change_names[];

/* Growth from nothing is 100%, as in mcp-weight. */
double mw_growth_percent(int64_t baseline, int64_t growth);
