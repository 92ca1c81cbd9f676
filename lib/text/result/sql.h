/* One read-only SQL query over the rows of a result, which are the table `t`. */
#pragma once

#include "core/os/context.h"
#include "text/result/excerpt.h"

/*
 * Run `query->sql` over the rows of `text` at `query->path`, or else over its largest list. The
 * excerpt's text is a table, and its note counts the rows. Both fit `budget` together; without one
 * the table is whole and tab-separated. Safe on any thread. Cancelling `ctx` stops the query.
 */
mcpw_status mw_sql_query(mw_excerpt *out, const mw_meter *meter, const mcpw_context *ctx,
                         mw_str text, const mw_ref_query *query, int64_t budget,
                         mcpw_error **error);
