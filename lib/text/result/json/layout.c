/* Writes tables as text. */
#include "text/result/json/layout.h"

#include "core/base/unicode.h"

void mw_layout_end_line(mw_buf *out, size_t start)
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
        mw_layout_end_line(out, start);
    }
}

static void write_cell(mw_buf *out, const mw_json_column *column, size_t row)
{
    const mw_json_cell *cell = &column->cells[row];
    mw_str shown = cell->text.len > 0 ? mw_cut(cell->text, column->width) : MW_STR("");
    if (column->width <= column->headline && column->by_first_line)
        shown = mw_first_line(shown);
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

/* The columns at or below one column. */
typedef struct group {
    size_t shown;
    size_t hidden;
    bool hides_values;
} group;

static void count_group(group *g, const mw_json_column *column)
{
    g->shown += column->width > 0;
    g->hidden += column->is_listed && column->width == 0;
    g->hides_values |= column->has_values && column->width == 0;
    mw_each(child, &column->children)
        count_group(g, *child);
}

/* A nested object is named once. Returns false if there was no room for all names before `end`. */
static bool write_names(mw_buf *out, const mw_json_column *parent, bool of_empty, size_t end)
{
    mw_each(at, &parent->children) {
        group g = {0};
        count_group(&g, *at);
        if (g.shown > 0 && (*at)->role == MW_ROLE_WRAPPER) {
            if (!write_names(out, *at, of_empty, end))
                return false;
        } else if (g.hidden > 0 && g.hides_values != of_empty) {
            if (out->len > end)
                return false;
            mw_buf_printf(out, "%s%s%s", out->len > 0 ? ", " : "", g.shown > 0 ? "more of " : "",
                          (*at)->path);
        }
    }
    return true;
}

static void write_left_out(mw_buf *out, const mw_json_table *table, size_t naming_bytes)
{
    size_t left = 0;
    mw_each(column, &table->columns)
        left += (*column)->width == 0;
    if (left == 0)
        return;
    mw_buf_printf(out, "(%zu of %zu fields left out", left, table->columns.count);
    for (int of_empty = 0; of_empty < 2 && naming_bytes > 0; of_empty++) {
        mw_auto(mw_buf) names = MW_CHILD_OF(out);
        bool has_all = write_names(&names, table->root, of_empty, naming_bytes);
        if (names.len > 0)
            mw_buf_printf(out, "%s: %s%s", of_empty ? "; always empty" : "", names.data,
                          has_all ? "" : ", …");
        naming_bytes -= MW_MIN(names.len, naming_bytes);
    }
    mw_buf_puts(out, ")\n");
}

static void write_fields(mw_buf *out, const mw_json_table *table)
{
    mw_each(column, &table->columns) {
        size_t start = out->len;
        if ((*column)->width == 0)
            continue;
        write_constant(out, *column);
        mw_layout_end_line(out, start);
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
    /* Whole rows keep the order of their columns. Others start with what identifies them. */
    const mw_json_column *first[] = {table->is_whole ? NULL : table->id,
                                     table->is_whole ? NULL : table->name};
    for (size_t i = 0; i < table->columns.count + 2; i++) {
        const mw_json_column *column = i < 2 ? first[i] : table->columns.items[i - 2];
        if (!column || column->width == 0 || column->is_constant ||
            (i >= 2 && (column == first[0] || column == first[1])))
            continue;
        mw_buf_puts(out, cells++ > 0 ? "\t" : "");
        if (row == SIZE_MAX)
            mw_buf_puts(out, name_of(column));
        else
            write_cell(out, column, row);
    }
    if (cells > 0)
        mw_layout_end_line(out, start);
}

static void write_list(mw_buf *out, const mw_layout *layout, const mw_json_table *table,
                       size_t most)
{
    size_t start = out->len;
    mw_buf_printf(out, "%s%s", table->path, *table->path ? " has " : "");
    mw_buf_printf(out, "%zu %s", table->total, table->starts ? "rows" : "items");
    if (table->shown < table->total)
        mw_buf_printf(out, ", %zu shown", table->shown);
    mw_buf_putc(out, table->shown > 0 ? ':' : '.');
    mw_layout_end_line(out, start);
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
    mw_each(column, &table->columns)
        if ((*column)->summed && (table->shown < table->total || (*column)->width == 0))
            mw_buf_printf(out, "in all %zu, %s: %s\n", table->total, name_of(*column),
                          (*column)->summed);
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
            write_left_out(out, table, layout->naming_bytes);
    }
}
