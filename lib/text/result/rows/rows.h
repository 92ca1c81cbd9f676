/*
 * The one reader of rows. It gives the columns of a table in text or of a JSON list, and then one
 * row at a time:
 *
 *     mw_auto(mw_rows) rows = {0};
 *     if (mw_rows_of_text(&rows, arena, text))
 *         while (mw_rows_next(&rows))
 *             use(rows.cells, rows.columns.count);
 *
 * Opening reads all rows once, since the last one may add a column or change its kind.
 */
#pragma once

#include "core/base/map.h"
#include "core/doc/node.h"
#include "text/result/rows/cell.h"
#include "text/result/rows/records.h"

/* The name of the column that holds the keys of a map, and of the one that holds bare values. */
#define MW_KEY_COLUMN "key"
#define MW_VALUE_COLUMN "value"

/* What it takes to tell whether the last number of a column is the sum of the others. */
typedef struct mw_running_sum {
    double last;
    const char *last_row;
    double earlier; /* the sum of those before the last */
    double largest; /* of those, without its sign */
} mw_running_sum;

typedef struct mw_row_column {
    /* Never empty, and unlike the others in any case: "c3" stands in, and "id_2" follows "id". */
    const char *name;
    /* Most of its cells are numbers. If not, "12" in a string or in CSV stays text, like "007". */
    bool is_numeric;

    /* The rest is the reader's own. */
    size_t index;
    size_t numbers;
    size_t words;
    size_t dates; /* They count as words too. */
    mw_running_sum sum;
    bool has_codes;
    mw_str key;
    mw_map members;
    struct mw_row_column *successor; /* The member that came next in the last item. */
} mw_row_column;

typedef struct mw_rows {
    mw_list(mw_row_column *) columns;
    size_t count;
    bool lacks_columns; /* There were too many to give them all. */
    mw_str before;      /* Text only: what stands above the header, and below the last row. */
    mw_str after;
    const char *remark; /* On rows that may not be data, or numbers that are unclear; or NULL. */

    /* The current row. The text of a cell lasts until the next row is read. */
    mw_row_cell *cells; /* One for each column. */
    mw_str source;

    /* The rest is the reader's own. */
    mw_arena *arena;
    mw_map names;
    size_t most_columns;
    mw_records records;
    mw_str called_total; /* The first row that calls itself a total. */
    const mw_node *list;
    const mw_node *item;
    const mw_node *end; /* The item after the last row, or NULL. */
    mw_row_column root;
} mw_rows;

/* CSV, TSV, or a table with semicolons or bars. False if `text` is not clearly one of these. */
bool mw_rows_of_text(mw_rows *rows, mw_arena *arena, mw_str text);
/*
 * The items of an array, or the members of an object. The members of a nested object get columns
 * too, such as "user.login". `root` is searched for the names of rows that are arrays. JSON Lines
 * are an array once mw_payload_read() has read them. False if `list` is not a container.
 */
bool mw_rows_of_list(mw_rows *rows, mw_arena *arena, const mw_node *list, const mw_node *root);
bool mw_rows_next(mw_rows *rows);
void mw_rows_cleanup(mw_rows *rows);

/* lists.c */

/*
 * The list at any depth that has the most bytes, and its path; NULL if there is none. A list of a
 * few items that only wraps a longer one does not count.
 */
const mw_node *mw_largest_list(const char **path, mw_arena *arena, const mw_node *root);
/* The names that stand beside a list of arrays somewhere in `root`, as "columns" do by "rows". */
mw_strings mw_names_beside(mw_arena *arena, const mw_node *list, const mw_node *root);
