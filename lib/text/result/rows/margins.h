/* The rows at the edges of a table that are not data: units at the top, and a total. */
#pragma once

#include "text/result/rows/rows.h"

/* Whether the current record calls itself a total. */
bool mw_is_called_total(const mw_records *records);
/* Once all items of a list have been read, leave out a last one that is their total, and say so. */
void mw_drop_total_item(mw_rows *rows);
/*
 * Once all of `body` has been read, return it without such rows, and say so in `rows->remark`.
 * `last` is the source of its last row.
 */
mw_str mw_drop_margins(mw_rows *rows, mw_str body, mw_str last);
