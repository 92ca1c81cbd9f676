/* Pruning the caches while a proxy runs, and keeping its latest refs out of that. */
#pragma once

#include "core/io/loop.h"
#include "core/os/context.h"

enum {
    MW_UPKEEP_REFS = 64,
};

/* Starts as {0}. */
typedef struct mw_upkeep {
    mcpw_loop *loop;
    const mcpw_context *ctx;
    mw_timer timer;
    char *refs[MW_UPKEEP_REFS]; /* the oldest is overwritten */
    size_t count;               /* of all that were added */
} mw_upkeep;

void mw_upkeep_start(mw_upkeep *self, mcpw_loop *loop, const mcpw_context *ctx);
void mw_upkeep_cleanup(mw_upkeep *self);
/* The conversation may come back to these, however long it pauses. */
void mw_upkeep_add(mw_upkeep *self, const mw_strings *refs);
