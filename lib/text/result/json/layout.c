/* Writes tables as text. */
#include "text/result/json/layout.h"

#include "core/base/unicode.h"

enum {
    MOST_NAMED_COLUMNS = 6,
    MOST_NAMED_BYTES = 70,
    MOST_TALLY_BYTES = 40,
};

/* End the line that began at `start`. Quote it if it looks like one of our own notes. */
static void end_line(mw_buf *out, size_t start)
{
    mw_str line = mw_trim(mw_str_skip(mw_buf_str(out), start));
    if (mw_starts_with_nocase(line, "ref:") && mw_buf_reserve(out, 1)) {
        memmove(out->data + start + 1, out->data + start, out->len - start);
        out->data[start] = '"';
        mw_buf_resize(out, out->len + 1);
        mw_buf_putc(out, '"');
    }
    mw_buf_putc(out, '\n');
}

void mw_layout_write_words(mw_buf *out, mw_str text)
{
    for (mw_str line; mw_split(&text, '\n', &line);) {
        size_t start = out->len;
        line = mw_trim(line);
        if (line.len == 0 || mw_starts_with(line, "```"))
            continue;
        mw_buf_add_printable(out, line);
        end_line(out, start);
    }
}

static void write_cell(mw_buf *out, const mw_json_column *column, size_t row)
{
    const mw_json_cell *cell = &column->cells[row];
    mw_str shown = cell->text.len > 0 ? mw_utf8_prefix(cell->text, column->width) : MW_STR("");
    if (column->width <= column->headline && column->by_first_line)
        shown = mw_first_line(shown);
    /* Half a number would be another number. */
    while (!column->is_hash && shown.len > 0 && shown.len < cell->text.len &&
           mw_is_digit(shown.ptr[shown.len]) && mw_is_digit(shown.ptr[shown.len - 1]) &&
           shown.len > column->width / 2)
        shown.len--;
    mw_buf_add_printable(out, shown);
    mw_buf_puts(out, shown.len < cell->text.len || cell->has_more ? "…" : "");
}

static const char *name_of(const mw_json_column *column)
{
    return *column->path ? column->path : "(value)";
}

static void write_constant(mw_buf *out, const mw_json_column *column)
{
    mw_buf_printf(out, "%s = ", name_of(column));
    write_cell(out, column, 0);
}

void mw_layout_write_column(mw_buf *out, const mw_json_table *table, const mw_json_column *column,
                            size_t most)
{
    mw_buf_putc(out, table->is_list ? '\t' : '\n');
    if (column->is_constant) {
        write_constant(out, column);
        return;
    }
    mw_buf_puts(out, name_of(column));
    for (size_t row = 0; row < table->shown && out->len <= most; row++) {
        mw_buf_putc(out, '\t');
        write_cell(out, column, row);
    }
}

static bool comes_before(const mw_json_column *const *a, const mw_json_column *const *b)
{
    return (*a)->worth != (*b)->worth ? (*a)->worth > (*b)->worth : a < b;
}

static void write_left_out(mw_buf *out, const mw_json_table *table, bool is_terse)
{
    size_t left = 0;
    mw_each(column, &table->columns)
        left += (*column)->width == 0;
    if (left == 0)
        return;
    mw_buf_printf(out, "(%zu of %zu fields left out", left, table->columns.count);
    const mw_json_column *const *all = (const mw_json_column *const *)table->columns.items;
    const mw_json_column *const *last = NULL;
    size_t named = 0;
    for (size_t end = out->len + MOST_NAMED_BYTES;
         !is_terse && named < MOST_NAMED_COLUMNS && out->len < end; named++) {
        const mw_json_column *const *best = NULL;
        for (const mw_json_column *const *at = all; at < all + table->columns.count; at++)
            if ((*at)->width == 0 && (*at)->cells && (!last || comes_before(last, at)) &&
                (!best || comes_before(at, best)))
                best = at;
        if (!best)
            break;
        mw_buf_printf(out, "%s%s", named > 0 ? ", " : ": ", name_of(*best));
        last = best;
    }
    mw_buf_puts(out, named > 0 && named < left ? ", …)\n" : ")\n");
}

static void write_fields(mw_buf *out, const mw_json_table *table)
{
    mw_each(column, &table->columns) {
        size_t start = out->len;
        if ((*column)->width == 0)
            continue;
        write_constant(out, *column);
        end_line(out, start);
    }
}

/* `row` is SIZE_MAX for the names of the columns. */
static void write_row(mw_buf *out, const mw_json_table *table, const size_t *indexes, size_t row)
{
    size_t start = out->len;
    size_t cells = indexes != NULL;
    if (indexes && row == SIZE_MAX)
        mw_buf_putc(out, '#');
    else if (indexes)
        mw_buf_printf(out, "%zu", indexes[row]);
    for (size_t i = 0; i < table->columns.count + 2; i++) {
        const mw_json_column *column = i == 0   ? table->id
                                       : i == 1 ? table->name
                                                : table->columns.items[i - 2];
        if (!column || column->width == 0 || column->is_constant ||
            (i >= 2 && (column == table->id || column == table->name)))
            continue;
        mw_buf_puts(out, cells++ > 0 ? "\t" : "");
        if (row == SIZE_MAX)
            mw_buf_puts(out, name_of(column));
        else
            write_cell(out, column, row);
    }
    if (cells > 0)
        end_line(out, start);
}

static void write_tallies(mw_buf *out, const mw_json_table *table, const mw_json_column *column)
{
    size_t empty = table->total;
    mw_buf_printf(out, "in all %zu, %s:", table->total, name_of(column));
    for (size_t i = 0; i < column->tallies.count; i++) {
        const struct mw_tally *tally = &column->tallies.of[i];
        mw_str shown = mw_utf8_prefix(tally->value, MOST_TALLY_BYTES);
        mw_buf_puts(out, i > 0 ? ", " : " ");
        mw_buf_add_printable(out, shown);
        mw_buf_printf(out, "%s (%zu)", shown.len < tally->value.len ? "…" : "", tally->items);
        empty -= tally->items;
    }
    if (empty > 0)
        mw_buf_printf(out, ", empty (%zu)", empty);
    mw_buf_putc(out, '\n');
}

static void write_list(mw_buf *out, const mw_layout *layout, const mw_json_table *table,
                       size_t most)
{
    size_t start = out->len;
    mw_buf_printf(out, "%s%s", table->path, *table->path ? " has " : "");
    mw_buf_printf(out, "%zu items", table->total);
    if (table->shown < table->total)
        mw_buf_printf(out, ", %zu shown", table->shown);
    mw_buf_putc(out, table->shown > 0 ? ':' : '.');
    end_line(out, start);
    if (table->shown == 0)
        return;

    start = out->len;
    mw_each(column, &table->columns) {
        if ((*column)->width == 0 || !(*column)->is_constant)
            continue;
        mw_buf_puts(out, out->len == start ? "in every row: " : "\t");
        write_constant(out, *column);
    }
    mw_buf_puts(out, out->len > start ? "\n" : "");
    mw_each(column, &table->columns) {
        bool is_hidden_state =
            (*column)->role == MW_ROLE_STATE && (*column)->width == 0 && !layout->is_terse;
        if ((*column)->is_counted && (table->shown < table->total || is_hidden_state))
            write_tallies(out, table, *column);
    }
    write_row(out, table, layout->indexes, SIZE_MAX);
    for (size_t row = 0; row < table->shown && out->len <= most; row++)
        write_row(out, table, layout->indexes, row);
}

void mw_layout_write(mw_buf *out, const mw_layout *layout, size_t most)
{
    mw_each(at, &layout->tables) {
        const mw_json_table *table = *at;
        if (table->is_list)
            write_list(out, layout, table, most);
        else
            write_fields(out, table);
        if (!table->is_list || table->shown > 0)
            write_left_out(out, table, layout->is_terse);
    }
}
