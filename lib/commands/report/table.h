/* Writes a table that fits the terminal, or a Markdown table. */
#pragma once

#include "commands/report/page.h"

typedef struct mw_column {
    const char *title;
    bool numeric; /* Numbers are aligned to the right. */
    bool shrinks; /* Its cells may be cut short when dropping columns is not enough. */
    /* A narrow terminal drops columns in this order, from 1. A column with 0 always stays. */
    unsigned drop_order;
} mw_column;

typedef struct mw_cell {
    const char *text; /* NULL leaves the cell empty. */
    mw_style style;
    double bar; /* Above 0, a bar replaces the text. The longest bar is 1. */
} mw_cell;

enum {
    MW_MOST_COLUMNS = 12
};

/* Set the first three fields; the rest starts as zero. A column with no content is left out. */
typedef struct mw_table {
    mw_page *page;
    const mw_column *columns;
    size_t column_count;
    mw_list(mw_cell) cells;
} mw_table;

/* Add a row of `column_count` cells. */
void mw_table_add(mw_table *table, const mw_cell *row);
void mw_table_write(const mw_table *table);
