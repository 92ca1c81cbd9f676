/* A total that is counted as data doubles a sum, and a row of units becomes a column's maximum. */
#include "text/result/rows/margins.h"

#include "core/base/unicode.h"
#include "text/result/payload.h"

#include <math.h>

enum {
    MOST_QUOTED_BYTES = 60,
    LEAST_LABELLED_TERMS = 2,
    /* Without a label, a sum must be too long and too large to match by chance. */
    LEAST_UNLABELLED_TERMS = 8,
    LEAST_TIMES_LARGEST = 2,
};

/* People round the terms, and not the sum. */
#define LABELLED_TOLERANCE 1e-2
#define UNLABELLED_TOLERANCE 1e-9

#define IS_TOTAL "is the total of the others, and is not counted"
#define MAY_BE_TOTAL "is counted, but may be a total of other rows"

static mw_str label_of(const mw_records *records)
{
    mw_each(field, &records->fields)
        if (field->len > 0)
            return mw_str_skip(*field, mw_starts_with(*field, "**") ? 2 : 0);
    return MW_STR("");
}

/* The key of an item in a map, or else its first string. */
static mw_str label_of_item(const mw_node *list, const mw_node *item)
{
    if (list->kind == MW_OBJECT)
        return item->key;
    mw_each_child(value, item)
        if (value->kind == MW_STRING && value->text.len > 0)
            return value->text;
    return MW_STR("");
}

static bool says_total(mw_str label)
{
    if (label.len == 0 || !mw_is_one_of(label.ptr[0], "GSTgst"))
        return false;
    label = mw_str_skip(label, mw_starts_with_nocase(label, "grand ") ? strlen("grand ") : 0);
    return mw_is_listed_nocase(mw_until(label, ":*"), "total totals subtotal sum");
}

bool mw_is_called_total(const mw_records *records)
{
    return says_total(label_of(records));
}

static bool ends_in_its_sum(const mw_row_column *column, bool is_labelled)
{
    const mw_running_sum *s = &column->sum;
    double error = fabs(s->last - s->earlier);
    if (is_labelled)
        return column->numbers > LEAST_LABELLED_TERMS && error < fabs(s->last) * LABELLED_TOLERANCE;
    return column->numbers > LEAST_UNLABELLED_TERMS &&
           fabs(s->last) > s->largest * LEAST_TIMES_LARGEST &&
           error < fabs(s->last) * UNLABELLED_TOLERANCE;
}

static bool is_total(const mw_rows *rows, mw_str last, mw_str label)
{
    bool is_labelled = says_total(label) || mw_find_nocase(label, MW_STR("total"));
    mw_each(column, &rows->columns)
        if ((*column)->sum.last_row == last.ptr && ends_in_its_sum(*column, is_labelled))
            return true;
    return false;
}

/* Each cell of such a row is the only word in a column of numbers or dates. */
static bool is_units(const mw_rows *rows)
{
    const mw_records *records = &rows->records;
    size_t units = 0;
    for (size_t i = 0; i < MW_MIN(records->fields.count, rows->columns.count); i++) {
        const mw_row_column *column = rows->columns.items[i];
        mw_str field = records->fields.items[i];
        if (mw_is_missing(field) || (i == 0 && mw_is_listed_nocase(field, "unit units")))
            continue;
        if (column->words != column->dates + 1 || column->numbers + column->dates < 2 ||
            mw_is_date(field) || mw_is_code(field) ||
            mw_cell_of(field, records->dialect.point).kind != MW_CELL_TEXT)
            return false;
        units++;
    }
    return units > 0 && records->dialect.has_header;
}

static void remark(mw_rows *rows, mw_str row, const char *verdict)
{
    mw_auto(mw_buf) out = MW_CHILD_OF(rows->arena);
    mw_buf_printf(&out, "%s%sthe row \"", rows->remark ? rows->remark : "",
                  rows->remark ? "; " : "");
    mw_buf_add_printable(&out, mw_utf8_prefix(row, MOST_QUOTED_BYTES));
    mw_buf_printf(&out, "%s\" %s", row.len > MOST_QUOTED_BYTES ? "…" : "", verdict);
    rows->remark = mw_buf_keep(rows->arena, &out).ptr;
}

static void remark_on_item(mw_rows *rows, const mw_node *item, const char *verdict)
{
    mw_auto(mw_buf) row = MW_CHILD_OF(rows->arena);
    if (rows->list->kind == MW_OBJECT)
        mw_buf_add(&row, item->key);
    else
        mw_write_compact(&row, item, MOST_QUOTED_BYTES);
    remark(rows, mw_buf_str(&row), verdict);
}

void mw_drop_total_item(mw_rows *rows)
{
    const mw_node *suspect = NULL;
    mw_each_child(item, rows->count < 2 ? NULL : rows->list) {
        mw_str label = label_of_item(rows->list, item);
        if (!item->next && is_total(rows, item->raw, label)) {
            remark_on_item(rows, item, IS_TOTAL);
            rows->end = item;
            rows->count--;
        } else if (!suspect && says_total(label)) {
            suspect = item;
        }
    }
    if (suspect)
        remark_on_item(rows, suspect, MAY_BE_TOTAL);
}

static bool read_first(mw_rows *rows, mw_str text)
{
    rows->records.rest = text;
    return mw_records_next(&rows->records, rows->arena);
}

mw_str mw_drop_margins(mw_rows *rows, mw_str body, mw_str last)
{
    if (rows->count < 2)
        return body;
    if (read_first(rows, last) && is_total(rows, last, label_of(&rows->records))) {
        remark(rows, last, IS_TOTAL);
        body = mw_str_between(body.ptr, last.ptr);
        rows->count--;
    }
    if (rows->called_total.ptr && rows->called_total.ptr < body.ptr + body.len)
        remark(rows, rows->called_total, MAY_BE_TOTAL);
    if (read_first(rows, body) && is_units(rows)) {
        remark(rows, rows->records.source, "gives units, and is not counted");
        body = rows->records.rest;
        rows->count--;
    }
    return body;
}
