/* Tables as text, in which no value can start a line or a cell of its own. */
#pragma once

#include "text/result/json/outline.h"
#include "text/result/meter.h"

typedef struct mw_layout {
    mw_json_tables tables;
    const size_t *indexes; /* of the rows of the only list, for a first column; may be NULL */
    bool is_all_wanted;    /* someone chose these fields, so even a link is worth its room */
    size_t naming_bytes;   /* for the names of the columns that a table leaves out */
} mw_layout;

/* Write the `shown` rows of the columns that have a `width`. Stop after `most` bytes. */
void mw_layout_write(mw_buf *out, const mw_layout *layout, size_t most);
/* Write only what one column adds to the layout, so that it can be measured. */
void mw_layout_write_column(mw_buf *out, const mw_json_table *table, const mw_json_column *column,
                            size_t most);
/* End the line that began at `start`. Quote it if it looks like one of our own notes. */
void mw_layout_end_line(mw_buf *out, size_t start);
/* The words that were around some JSON, without its code fence. */
void mw_layout_write_words(mw_buf *out, mw_str text);

/* fit.c */

/* How many items of an array are worth outlining for a budget. */
size_t mw_most_rows(int64_t budget);

/* The text of `layout` in at most `room` tokens. Its tables then say what is shown. */
mw_str mw_fit(const mw_meter *meter, mw_layout *layout, int64_t room);

/* What a fitted layout lacks. */
typedef struct mw_gap {
    const mw_json_table *unfinished; /* the first list with rows to come, or NULL */
    const char *path;                /* a whole item or value, to read next; or NULL */
} mw_gap;

mw_gap mw_fit_gap(mw_arena *arena, const mw_layout *layout);
