/* Writes the rows of a query as tab-separated lines, and fits them to a budget. */
#include "core/base/error.h"
#include "core/base/real.h"
#include "core/base/unicode.h"
#include "text/result/sql/internal.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

enum {
    USUAL_DIGITS = 12,
    LEAST_DECIMALS = 4,
};

typedef struct answer {
    const mw_meter *meter;
    const char *remark;
    mw_buf lines;         /* The header, and the rows that may fit. */
    mw_list(size_t) ends; /* Where each of those lines ends. */
    size_t rows;          /* All that the query gave. */
    int64_t room;
} answer;

static void answer_cleanup(answer *a)
{
    mw_buf_cleanup(&a->lines);
}

/* Escapes keep a row on one line, so a backslash is doubled, as in PostgreSQL's text format. */
static void add_text(mw_buf *out, mw_str text)
{
    for (const char *slash; (slash = memchr(text.ptr, '\\', text.len));) {
        mw_str before = mw_str_between(text.ptr, slash);
        mw_buf_add_printable(out, before);
        mw_buf_puts(out, "\\\\");
        text = mw_str_skip(text, before.len + 1);
    }
    mw_buf_add_printable(out, text);
}

/* The last digits of a sum are noise, so a real gets only as many as the table's own values need.
 */
static void add_real(mw_buf *out, double real, size_t table_digits)
{
    int whole_digits = isfinite(real) && fabs(real) >= 1 ? (int)log10(fabs(real)) + 1 : 0;
    int usual = MW_MIN(MW_MAX(USUAL_DIGITS, whole_digits + LEAST_DECIMALS), DBL_DIG);
    int most = (int)MW_MIN(MW_MAX((size_t)usual, table_digits), DBL_DECIMAL_DIG);
    char text[2 * DBL_DECIMAL_DIG];
    for (int digits = MW_MIN(most, DBL_DIG); digits <= most; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, real);
        if (digits < most && mw_read_real(text) == real)
            break;
    }
    /* The host's locale may have another decimal mark. */
    mw_str whole = mw_span(mw_cstr(text), mw_is_alnum, "+-");
    const char *fraction = strpbrk(text + whole.len, "0123456789");
    mw_buf_printf(out, "%.*s%s%s", MW_STR_ARG(whole), fraction ? "." : "",
                  fraction ? fraction : "");
}

static void add_value(mw_buf *out, const mw_database *db, int index)
{
    int type = db->sqlite->column_type(db->statement, index);
    if (type == SQLITE_NULL) {
        mw_buf_puts(out, "NULL");
        return;
    }
    if (type == SQLITE_FLOAT) {
        add_real(out, db->sqlite->column_double(db->statement, index), db->real_digits);
        return;
    }
    const char *start = (const char *)db->sqlite->column_text(db->statement, index);
    size_t length = (size_t)db->sqlite->column_bytes(db->statement, index);
    add_text(out, start ? (mw_str){start, length} : MW_STR(""));
}

static void add_line(answer *a, const mw_database *db, bool is_header)
{
    int count = db->sqlite->column_count(db->statement);
    for (int i = 0; i < count && a->lines.len <= MW_SQL_MOST_BYTES; i++) {
        if (is_header)
            add_text(&a->lines, mw_cstr(db->sqlite->column_name(db->statement, i)));
        else
            add_value(&a->lines, db, i);
        mw_buf_putc(&a->lines, i + 1 < count ? '\t' : '\n');
    }
    mw_push(a->meter->arena, &a->ends, a->lines.len);
}

static mw_excerpt whole(const answer *a)
{
    return (mw_excerpt){
        .text = mw_buf_str(&a->lines),
        .note =
            mw_format(a->meter->arena, "%zu row%s%s", a->rows, a->rows == 1 ? "" : "s", a->remark),
        .is_exact = true,
    };
}

static bool rows_fit(void *data, size_t count)
{
    const answer *a = data;
    return mw_fits(a->meter, (mw_str){a->lines.data, a->ends.items[count]}, a->room);
}

static mw_excerpt first_rows(void *data, int64_t room)
{
    answer *a = data;
    mw_arena *arena = a->meter->arena;
    a->room = room;
    size_t shown = mw_largest(0, a->ends.count - 1, rows_fit, a);
    if (shown == a->rows && rows_fit(a, shown))
        return whole(a);
    if (shown > 0)
        return (mw_excerpt){
            .text = {a->lines.data, a->ends.items[shown]},
            .note = mw_format(arena, "%zu of %zu rows; for the other %zu, use limit and offset%s",
                              shown, a->rows, a->rows - shown, a->remark)};
    size_t most = a->ends.items[MW_MIN(a->ends.count - 1, 1)];
    return (mw_excerpt){
        .text = mw_prefix_within(a->meter, (mw_str){a->lines.data, most}, room),
        .note = mw_format(arena, "cut in row 1 of %zu; select fewer columns, or substr()%s",
                          a->rows, a->remark)};
}

mcpw_status mw_sql_answer(mw_excerpt *out, mw_database *db, const mw_meter *meter, int64_t budget,
                          const char *remark, mcpw_error **error)
{
    mw_auto(answer) a = {.meter = meter, .remark = remark, .lines = MW_CHILD_OF(meter->arena)};
    add_line(&a, db, true);
    int code;
    for (; (code = db->sqlite->step(db->statement)) == SQLITE_ROW; a.rows++) {
        if (a.lines.len <= mw_most_bytes(budget))
            add_line(&a, db, false);
        if (a.lines.len > MW_SQL_MOST_BYTES)
            return mw_fail(error, MCPW_ERR_LIMIT, "the answer has more than %d MiB; add a limit",
                           MW_SQL_MOST_MIB);
    }
    if (code != SQLITE_DONE)
        return mw_database_fail(db, error);
    MW_TRY(mw_arena_status(meter->arena, error));
    *out = budget < MW_NO_BUDGET ? mw_excerpt_within(meter, budget, "", "\n", first_rows, &a)
                                 : whole(&a);
    out->text = mw_str_dup(meter->arena, out->text);
    return mw_arena_status(meter->arena, error);
}
