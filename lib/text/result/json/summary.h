/* What a column holds in all rows: the range of its numbers or dates, or its commonest values. */
#pragma once

#include "core/base/map.h"
#include "text/result/rows/cell.h"

typedef struct mw_tally {
    mw_str value;
    size_t rows;
} mw_tally;

typedef struct mw_extent {
    mw_row_cell least;
    mw_row_cell most;
    size_t rows;
} mw_extent;

/* Starts as {0}. It borrows the text of the cells. */
typedef struct mw_summary {
    size_t filled;
    mw_extent numbers;
    mw_extent dates;
    mw_map by_value;
    mw_list(mw_tally *) tallies;
    bool is_varied; /* It has too many values to count them. */
} mw_summary;

void mw_summary_add(mw_arena *arena, mw_summary *summary, const mw_row_cell *cell);
/* Such as "0 to 55.9" or "rain (641), sun (640)", for `total` rows; NULL if no value stands out. */
const char *mw_summary_words(mw_arena *arena, const mw_summary *summary, size_t total);

static inline bool mw_summary_is_constant(const mw_summary *summary, size_t total)
{
    return !summary->is_varied && summary->tallies.count == 1 && summary->filled == total;
}
