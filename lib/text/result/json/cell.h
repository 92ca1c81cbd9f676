/* A cell of a table. If an item has arrays, all their values for a column share one cell. */
#pragma once

#include "core/base/arena.h"

/* Where a value is in the arrays of its item. Arrays with a single element are not counted. */
typedef struct mw_array_position {
    uint8_t outers; /* the length of the outermost array; 0 if there is none */
    uint8_t outer;  /* the index in it */
    uint8_t inner;  /* the index in the array within that */
    bool is_nested; /* in an array within the outermost */
    bool has_inner;
} mw_array_position;

typedef struct mw_json_cell {
    mw_str text;
    size_t capacity;        /* Nonzero if `text` is our own copy. */
    bool has_more;          /* Some values did not fit into `text`. */
    mw_array_position last; /* The position of the last value. */
} mw_json_cell;

/* Add a value. Each skipped position gets a "-", so that the cells of one array line up. */
void mw_cell_add(mw_arena *arena, mw_json_cell *cell, mw_str value, mw_array_position position);
/* Add a "-" for each position after the last value. */
void mw_cell_finish(mw_arena *arena, mw_json_cell *cell);
/* `text` up to the end of its first line that has words. */
mw_str mw_first_line(mw_str text);
/* At most `most` bytes of `text`. Half an id or half a number would be another, so those go. */
mw_str mw_cut(mw_str text, size_t most);
/* Write that much on one line, and "…" if there is more. */
void mw_write_cut(mw_buf *out, mw_str text, size_t most);
