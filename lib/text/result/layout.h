/* Tables as text, in which no value can start a line or a cell of its own. */
#pragma once

#include "text/result/outline.h"

typedef struct mw_layout {
    mw_tables tables;
    const size_t *indexes; /* of the rows of the only list, for a first column; may be NULL */
    bool is_all_wanted;    /* someone chose these fields, so even a link is worth its room */
    bool is_terse;         /* without the names of what is left out */
} mw_layout;

/* The `shown` rows of the columns that have a `width`. Gives up at over `most` bytes. */
void mw_layout_write(mw_buf *out, const mw_layout *layout, size_t most);
/* What one column adds to that. */
void mw_layout_write_column(mw_buf *out, const mw_table *table, const mw_column *column,
                            size_t most);
/* The words that were around some JSON, without its code fence. */
void mw_layout_write_words(mw_buf *out, mw_str text);
