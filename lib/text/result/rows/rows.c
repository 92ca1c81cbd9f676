/* Reads rows twice: first to learn their columns, and then to give their cells. */
#include "text/result/rows/rows.h"

#include "core/base/unicode.h"
#include "text/result/rows/margins.h"

#include <math.h>

enum {
    MOST_COLUMNS = 1000,
    COLUMNS_OF_ANY_TABLE = 64,
    MOST_NESTING = 3,
    MOST_NAME_BYTES = 200,
    MOST_QUOTED_NUMBER_BYTES = 16,
};

/* Every row has a cell for each column, so short rows may have few of them, to keep work linear. */
static void limit_columns(mw_rows *rows, size_t row_bytes)
{
    rows->most_columns = MW_MIN(COLUMNS_OF_ANY_TABLE + row_bytes, MOST_COLUMNS);
}

static mw_row_column *add_column(mw_rows *rows, mw_str wanted)
{
    mw_arena *arena = rows->arena;
    size_t index = rows->columns.count;
    rows->lacks_columns |= index >= rows->most_columns;
    mw_row_column *column = index < rows->most_columns ? mw_new(arena, mw_row_column) : NULL;
    if (!column)
        return NULL;
    mw_auto(mw_buf) base = MW_CHILD_OF(arena);
    mw_buf_add_printable(&base, mw_utf8_prefix(wanted, MOST_NAME_BYTES));
    if (base.len == 0)
        mw_buf_printf(&base, "c%zu", index + 1);
    mw_str name = mw_buf_keep(arena, &base);
    for (size_t n = 2; !arena->failed && mw_map_get(&rows->names, mw_str_lower(arena, name)); n++)
        name = mw_cstr(mw_format(arena, "%s_%zu", mw_buf_str(&base).ptr, n));
    mw_map_put(arena, &rows->names, mw_str_lower(arena, name), column);
    *column = (mw_row_column){.name = name.ptr, .index = index};
    mw_push(arena, &rows->columns, column);
    return arena->failed ? NULL : column;
}

/* There are no cells during the first reading, which only learns about the columns. */
static bool is_learning(const mw_rows *rows)
{
    return !rows->cells;
}

static mw_row_column *column_at(mw_rows *rows, size_t index)
{
    if (index < rows->columns.count)
        return rows->columns.items[index];
    return is_learning(rows) ? add_column(rows, MW_STR("")) : NULL;
}

static void learn_number(const mw_rows *rows, mw_row_column *column, double number)
{
    const mw_running_sum *sum = &column->sum;
    column->sum = (mw_running_sum){number, rows->source.ptr, sum->earlier + sum->last,
                                   MW_MAX(sum->largest, fabs(sum->last))};
    column->numbers++;
}

/* Text from CSV or from a string, which is a number only among other numbers. */
static void put_text(mw_rows *rows, mw_row_column *column, mw_str text, bool may_be_number)
{
    mw_row_cell cell = {.kind = MW_CELL_TEXT, .text = text};
    if (may_be_number && (is_learning(rows) || column->is_numeric))
        cell = mw_cell_of(text, rows->records.dialect.point);
    if (!is_learning(rows)) {
        if (cell.kind == MW_CELL_TEXT && column->is_numeric && mw_is_missing(text))
            cell.kind = MW_CELL_EMPTY;
        rows->cells[column->index] = cell;
    } else if (cell.kind != MW_CELL_TEXT) {
        learn_number(rows, column, cell.real);
    } else if (!mw_is_missing(text)) {
        column->words++;
        column->dates += mw_is_date(text);
        column->has_codes |= mw_is_code(text);
    }
}

static void put_record(mw_rows *rows)
{
    const mw_records *records = &rows->records;
    rows->source = records->source;
    size_t width = records->fields.count;
    while (width > 0 && records->fields.items[width - 1].len == 0)
        width--;
    for (size_t i = 0; i < width; i++) {
        mw_str field = records->fields.items[i];
        mw_row_column *column = column_at(rows, i);
        if (column && field.len > 0 && !(records->dialect.is_drawn && mw_str_is(field, "NULL")))
            put_text(rows, column, field, true);
    }
}

/* A string such as "1700000000.000200" is an id, which a double would round. */
static bool keeps_digits(mw_str text)
{
    const char *point =
        text.len > MOST_QUOTED_NUMBER_BYTES ? memchr(text.ptr, '.', text.len) : NULL;
    return point && point - text.ptr > MOST_QUOTED_NUMBER_BYTES / 2;
}

static void put_value(mw_rows *rows, mw_row_column *column, const mw_node *node)
{
    static const mw_cell_kind kinds[] = {[MW_BOOL] = MW_CELL_BOOL,
                                         [MW_ARRAY] = MW_CELL_JSON,
                                         [MW_OBJECT] = MW_CELL_JSON,
                                         [MW_DATETIME] = MW_CELL_TEXT};
    if (!column)
        return;
    if (node->kind == MW_STRING) {
        put_text(rows, column, node->text, !keeps_digits(node->text));
    } else if (is_learning(rows)) {
        if (node->kind == MW_NUMBER)
            learn_number(rows, column, mw_cell_of(node->raw, '.').real);
    } else if (node->kind != MW_NUMBER) {
        rows->cells[column->index] =
            (mw_row_cell){kinds[node->kind], node->raw, mw_is_true(node), 0};
    } else {
        mw_row_cell *cell = &rows->cells[column->index];
        *cell = mw_cell_of(node->raw, '.');
        if (cell->kind == MW_CELL_TEXT && !mw_is_code(node->raw) && mw_number(node, &cell->real))
            cell->kind = MW_CELL_REAL;
    }
}

/* Items mostly have their members in one order, so `expected` saves a look-up. */
static mw_row_column *member_column(mw_rows *rows, mw_row_column *parent, mw_row_column *expected,
                                    mw_str key)
{
    if (expected && mw_str_equal(expected->key, key))
        return expected;
    mw_row_column *column = mw_map_get(&parent->members, key);
    if (column || !is_learning(rows))
        return column;
    /* A nested member can also be read from its parent, so it leaves room for those at the top. */
    if (parent->name && rows->columns.count >= rows->most_columns / 2)
        return NULL;
    column = add_column(
        rows, parent->name ? mw_cstr(mw_format(rows->arena, "%s.%s", parent->name, key.ptr)) : key);
    if (column) {
        column->key = key;
        mw_map_put(rows->arena, &parent->members, key, column);
    }
    return column;
}

static void put_members(mw_rows *rows, mw_row_column *parent, const mw_node *object, unsigned depth)
{
    mw_row_column *previous = NULL;
    mw_each_child(member, object) {
        mw_row_column *column =
            member_column(rows, parent, previous ? previous->successor : NULL, member->key);
        if (previous)
            previous->successor = column;
        previous = column;
        put_value(rows, column, member);
        if (column && member->kind == MW_OBJECT && depth < MOST_NESTING)
            put_members(rows, column, member, depth + 1);
    }
}

static void put_item(mw_rows *rows, const mw_node *item)
{
    rows->source = item->raw;
    size_t index = rows->list->kind == MW_OBJECT;
    mw_row_column *keys = index > 0 ? column_at(rows, 0) : NULL;
    if (keys)
        put_text(rows, keys, item->key, true);
    if (item->kind == MW_OBJECT) {
        put_members(rows, &rows->root, item, 0);
    } else if (item->kind == MW_ARRAY && !mw_is(item->first, MW_OBJECT)) {
        mw_each_child(value, item)
            put_value(rows, column_at(rows, index++), value);
    } else if (item->kind != MW_NULL) {
        put_value(rows, member_column(rows, &rows->root, NULL, MW_STR(MW_VALUE_COLUMN)), item);
    }
}

static bool finish_learning(mw_rows *rows)
{
    if (rows->columns.count == 0)
        add_column(rows, MW_STR(MW_VALUE_COLUMN));
    mw_each(column, &rows->columns)
        (*column)->is_numeric = (*column)->numbers > (*column)->words && !(*column)->has_codes;
    rows->cells = mw_new_array(rows->arena, mw_row_cell, rows->columns.count);
    return !rows->arena->failed;
}

/* Words such as "(40 rows)", or a code fence, may follow the last row. */
static bool may_be_footer(const mw_records *records)
{
    return !records->dialect.is_drawn && records->fields.count == 1 &&
           (mw_find(records->source, MW_STR(" ")) || mw_starts_with(records->source, "```"));
}

bool mw_rows_of_text(mw_rows *rows, mw_arena *arena, mw_str text)
{
    *rows = (mw_rows){.arena = arena};
    mw_records *records = &rows->records;
    if (!mw_records_open(records, arena, text))
        return false;
    if (records->dialect.is_point_guessed)
        rows->remark = mw_format(arena, "the decimal mark is unclear, and is taken to be \"%c\"",
                                 records->dialect.point);
    rows->before = mw_trim(mw_skip_bom(mw_str_between(text.ptr, records->rest.ptr)));
    size_t lines = 1;
    for (mw_str rest = text, line; mw_split(&rest, '\n', &line);)
        lines += line.len > 1;
    limit_columns(rows, 2 * text.len / lines);
    if (records->dialect.has_header && mw_records_next(records, arena))
        mw_each(name, &records->fields)
            add_column(rows, *name);

    mw_str body = {records->rest.ptr, 0};
    mw_str last = body;
    for (size_t count = 1; mw_records_next(records, arena); count++) {
        put_record(rows);
        if (may_be_footer(records))
            continue;
        rows->count = count;
        last = records->source;
        if (!rows->called_total.ptr && mw_is_called_total(records))
            rows->called_total = last;
        body = mw_str_between(body.ptr, records->rest.ptr);
    }
    rows->after = mw_trim(mw_str_between(body.ptr + body.len, text.ptr + text.len));
    records->rest = mw_drop_margins(rows, body, last);
    return finish_learning(rows);
}

bool mw_rows_of_list(mw_rows *rows, mw_arena *arena, const mw_node *list, const mw_node *root)
{
    *rows = (mw_rows){.arena = arena, .list = list, .records.dialect.point = '.'};
    if (!mw_is(list, MW_ARRAY) && !mw_is(list, MW_OBJECT))
        return false;
    rows->count = list->count;
    rows->item = list->first;
    limit_columns(rows, list->raw.len / MW_MAX(rows->count, 1));
    if (list->kind == MW_OBJECT)
        add_column(rows, MW_STR(MW_KEY_COLUMN));
    mw_strings names = mw_names_beside(arena, list, root);
    mw_each(name, &names)
        add_column(rows, mw_cstr(*name));
    mw_each_child(item, list)
        put_item(rows, item);
    mw_drop_total_item(rows);
    return finish_learning(rows);
}

bool mw_rows_next(mw_rows *rows)
{
    if (rows->list ? rows->item == rows->end : !mw_records_next(&rows->records, rows->arena))
        return false;
    for (size_t i = 0; i < rows->columns.count; i++)
        rows->cells[i] = (mw_row_cell){.text = MW_STR("")};
    if (rows->list) {
        put_item(rows, rows->item);
        rows->item = rows->item->next;
    } else {
        put_record(rows);
    }
    return true;
}

void mw_rows_cleanup(mw_rows *rows)
{
    mw_records_cleanup(&rows->records);
}
