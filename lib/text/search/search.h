/* Ranking tools for a query. docs/reference/search.md says how. */
#pragma once

#include "core/doc/json.h"

typedef struct mw_searchable {
    const char *server;
    const mw_node *tool; /* a whole definition */
} mw_searchable;

typedef struct mw_hit {
    size_t index;
    double score;
} mw_hit;

typedef mw_list(mw_hit) mw_hits;

/* Load libstemmer. mw_search() finds nothing without it, so call this first to get an error. */
mcpw_status mw_search_load(mcpw_error **error);

/* The tools that match at all: best first, ties in list order. A failure stays in the arena. */
mw_hits mw_search(mw_arena *arena, const mw_searchable *tools, size_t count, const char *query);
