/* Keep rules: allowlists of the fields of a result. */
#pragma once

#include "core/doc/node.h"

typedef struct mw_kept {
    const mw_node *root;  /* a copy with only what is kept; NULL if no path matches */
    mw_strings dropped;   /* the keys of a wrapper's large members */
    mw_strings unmatched; /* the paths that match nothing */
} mw_kept;

/*
 * Paths pass through arrays, and `*` is any key. They start at the root, or at the items in a
 * wrapper, which keeps its own small values, such as a cursor. Arrays keep all their items.
 */
mw_kept mw_keep(mw_arena *arena, const mw_node *root, const char *const *paths);
