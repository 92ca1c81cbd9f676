/* A cell of a row, and numbers as people write them. */
#pragma once

#include "core/base/str.h"

typedef enum mw_cell_kind {
    MW_CELL_EMPTY, /* Absent, null, blank in CSV, or "N/A" among numbers. */
    MW_CELL_INTEGER,
    MW_CELL_REAL,
    MW_CELL_BOOL,
    MW_CELL_TEXT,
    MW_CELL_JSON, /* An array or an object. */
} mw_cell_kind;

typedef struct mw_row_cell {
    mw_cell_kind kind;
    mw_str text;     /* As it was written, without quotes and escapes. It need not end in NUL. */
    int64_t integer; /* Of an integer; 0 or 1 for a bool. */
    double real;     /* Of any number. */
} mw_row_cell;

static inline bool mw_cell_is_number(const mw_row_cell *cell)
{
    return cell->kind == MW_CELL_INTEGER || cell->kind == MW_CELL_REAL;
}

/* A number such as -1.5e3, $1,200.50, (3.25) or 12%, if `text` is one; else text. `point` is . or ,
 */
mw_row_cell mw_cell_of(mw_str text, char point);
/* Digits that would not survive as a number: 007, +4930123, or too many of them. */
bool mw_is_code(mw_str text);
/* A word that stands for a missing number, such as "N/A". */
bool mw_is_missing(mw_str text);
/* Whether `text` starts like 2025-06-18, so that such texts sort by time. */
bool mw_is_date(mw_str text);
