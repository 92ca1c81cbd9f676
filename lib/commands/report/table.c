/* Writes a table that fits the terminal, or a Markdown table. */
#include "commands/report/table.h"

#include "core/base/unicode.h"

enum {
    GAP = 2,
    BAR_WIDTH = 20,
    /* Columns shrink to the first width before any is dropped, and to the second afterwards. */
    COMFORTABLE = 32,
    NARROWEST = 10,
};

void mw_table_add(mw_table *table, const mw_cell *row)
{
    for (size_t i = 0; i < table->column_count; i++) {
        mw_cell cell = row[i];
        cell.text = mw_page_printable(table->page, mw_cstr(cell.text));
        mw_push(&table->page->arena, &table->cells, cell);
    }
}

/* A width of 0 leaves the column out. */
static void measure(const mw_table *table, size_t *widths)
{
    for (size_t i = 0; i < table->cells.count; i++) {
        const mw_cell *cell = &table->cells.items[i];
        size_t column = i % table->column_count;
        size_t width = cell->bar > 0 ? BAR_WIDTH : mw_utf8_width(mw_cstr(cell->text));
        if (width > 0)
            widths[column] =
                MW_MAX(MW_MAX(width, widths[column]), strlen(table->columns[column].title));
    }
}

static size_t excess(const mw_table *table, const size_t *widths)
{
    size_t total = 0;
    for (size_t i = 0; i < table->column_count; i++)
        total += widths[i] > 0 ? widths[i] + GAP : 0;
    size_t room = table->page->options.width + GAP;
    return total > room ? total - room : 0;
}

/* Narrow the widest column that may shrink, for as long as that helps. */
static void shrink(const mw_table *table, size_t *widths, size_t least)
{
    for (size_t over = excess(table, widths); over > 0; over--) {
        size_t *widest = NULL;
        for (size_t i = 0; i < table->column_count; i++)
            if (table->columns[i].shrinks && widths[i] > (widest ? *widest : least))
                widest = &widths[i];
        if (!widest)
            return;
        --*widest;
    }
}

static void fit(const mw_table *table, size_t *widths)
{
    shrink(table, widths, COMFORTABLE);
    for (unsigned order = 1; order <= table->column_count && excess(table, widths) > 0; order++)
        for (size_t i = 0; i < table->column_count; i++)
            if (table->columns[i].drop_order == order)
                widths[i] = 0;
    shrink(table, widths, NARROWEST);
}

static const char *bar_text(mw_page *page, double share, size_t width)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    size_t length = MW_MAX((size_t)(share * (double)width * 8), 1);
    mw_auto(mw_buf) bar = {0};
    for (size_t i = 0; i < length / 8; i++)
        mw_buf_puts(&bar, "█");
    mw_buf_puts(&bar, eighths[length % 8]);
    return mw_buf_keep(&page->arena, &bar).ptr;
}

static const char *cut_to(mw_page *page, const char *text, size_t width)
{
    mw_str rest = mw_cstr(text);
    if (mw_utf8_width(rest) <= width)
        return text;
    const char *end = text;
    for (size_t used = 0; used < width; used += mw_utf8_width(mw_str_between(end, rest.ptr))) {
        end = rest.ptr;
        mw_utf8_next(&rest);
    }
    return mw_format(&page->arena, "%.*s…", (int)(end - text), text);
}

static void write_text_row(const mw_table *table, const size_t *widths, const mw_cell *row)
{
    mw_page *page = table->page;
    size_t spaces = 0; /* Padding is written only if text follows it. */
    for (size_t i = 0; i < table->column_count; i++) {
        if (widths[i] == 0)
            continue;
        const char *text = row[i].bar > 0 ? bar_text(page, row[i].bar, widths[i])
                                          : cut_to(page, row[i].text, widths[i]);
        size_t padding = widths[i] - MW_MIN(mw_utf8_width(mw_cstr(text)), widths[i]);
        spaces += table->columns[i].numeric ? padding : 0;
        if (*text) {
            mw_buf_fill(&page->out, ' ', spaces);
            mw_page_put(page, row[i].style, "%s", text);
            spaces = 0;
        }
        spaces += GAP + (table->columns[i].numeric ? 0 : padding);
    }
    mw_page_raw(page, "\n");
}

static void write_markdown_row(const mw_table *table, const size_t *widths, const mw_cell *row)
{
    mw_page *page = table->page;
    for (size_t i = 0; i < table->column_count; i++) {
        if (widths[i] == 0)
            continue;
        mw_page_raw(page, "| ");
        mw_page_put(page, row[i].style, "%s",
                    row[i].bar > 0 ? bar_text(page, row[i].bar, BAR_WIDTH / 2) : row[i].text);
        mw_page_raw(page, " ");
    }
    mw_page_raw(page, "|\n");
}

void mw_table_write(const mw_table *table)
{
    if (table->cells.count == 0 || table->page->arena.failed)
        return;
    size_t widths[MW_MOST_COLUMNS] = {0};
    measure(table, widths);
    if (table->page->options.width > 0)
        fit(table, widths);

    mw_cell titles[MW_MOST_COLUMNS] = {{0}};
    mw_cell rules[MW_MOST_COLUMNS] = {{0}};
    for (size_t i = 0; i < table->column_count; i++) {
        titles[i] = (mw_cell){.text = table->columns[i].title, .style = MW_DIM};
        rules[i] = (mw_cell){.text = table->columns[i].numeric ? "--:" : "---"};
    }
    bool is_markdown = mw_page_is_markdown(table->page);
    void (*write_row)(const mw_table *, const size_t *, const mw_cell *) =
        is_markdown ? write_markdown_row : write_text_row;
    write_row(table, widths, titles);
    if (is_markdown)
        write_row(table, widths, rules);
    for (size_t i = 0; i < table->cells.count; i += table->column_count)
        write_row(table, widths, &table->cells.items[i]);
}
