/*
 * Fits tables into a budget. Narrow rows are shown whole. Wide ones come first with the columns
 * that identify them, and what is left goes to more columns and longer cells, in the order of their
 * worth.
 */
#include "text/result/json/layout.h"

#include "text/result/json/weights.h"
#include "text/result/selector.h"

enum {
    MOST_ROWS = 20000,
    FIRST_CELL_BYTES = 64,
    FIRST_FIELD_BYTES = 160,
    MOST_NAME_BYTES = 320,
    MOST_WHOLE_CELL_BYTES = 1024,
    NARROW_ROW = 140,   /* Rows of fewer bytes are always shown whole. */
    MODERATE_ROW = 400, /* These are too, if rows must be left out either way. */
    LEAST_WHOLE_ROWS = 5,
    BYTES_PER_TOKEN = 2, /* Of rows, which are mostly digits and ids. */
    LONG_NAME = 120,     /* These four are the bytes of each name that a plan shows. */
    MEDIUM_NAME = 80,
    SHORT_NAME = 56,
    SHORTEST_NAME = 36,
    LEAST_ROW_TOKENS = 2,
    ESSENTIAL_SHARE = 5,     /* Essential fields get at most a fifth of the room. */
    WIDENING_SHARE = 3,      /* A column widens by a third at a time. */
    WHOLE_SUMMARY_SHARE = 3, /* The summaries of whole rows get at most a third of the room. */
    WIDE_SUMMARY_SHARE = 8,
    DETAIL_SHARE = 4,  /* If not all rows fit, a quarter of those that do make way for columns. */
    FIELDS_SHARE = 16, /* Whole rows only make way for the fields of their wrapper. */
    SUMMARY_LINE_TOKENS = 7,
    NAMING_SHARE = 2, /* The names of what is left out get a byte for every two tokens of room. */
    WIDENING_PENALTY = 4,
    LEAST_WIDENING_PRIORITY = 12,
    SPENT = -1,
};

/* A column as it was before it grew. */
typedef struct change {
    mw_json_column *column;
    size_t width;
} change;

typedef struct fitter {
    const mw_meter *meter;
    mw_layout *layout;
    int64_t room;
    mw_list(change) changes;
} fitter;

size_t mw_most_rows(int64_t budget)
{
    return (size_t)MW_MIN(MW_MAX(budget / LEAST_ROW_TOKENS, 1), MOST_ROWS);
}

static int64_t tokens_of(const fitter *f, const mw_buf *text, int64_t limit)
{
    return text->len > mw_most_bytes(limit) ? limit + 1
                                            : mw_tokens(f->meter, mw_buf_str(text), limit);
}

/* The result is negative if the layout is too large. */
static int64_t room_left(const fitter *f)
{
    mw_auto(mw_buf) text = MW_CHILD_OF(f->meter->arena);
    mw_layout_write(&text, f->layout, mw_most_bytes(f->room));
    return f->room - tokens_of(f, &text, f->room);
}

static int64_t column_tokens(const fitter *f, const mw_json_table *table,
                             const mw_json_column *column, int64_t limit)
{
    mw_auto(mw_buf) text = MW_CHILD_OF(f->meter->arena);
    mw_layout_write_column(&text, table, column, mw_most_bytes(limit));
    return tokens_of(f, &text, limit);
}

static size_t next_width(const mw_json_table *table, const mw_json_column *column)
{
    size_t first = table->is_list ? FIRST_CELL_BYTES : FIRST_FIELD_BYTES;
    size_t width = column->width > 0 ? column->width + column->width / WIDENING_SHARE + 1 : first;
    return column->is_atomic ? column->longest : MW_MIN(width, column->longest);
}

/* Show a column, or more of it, if that takes at most `left` tokens. Returns what it took. */
static int64_t grow(fitter *f, const mw_json_table *table, mw_json_column *column, int64_t left)
{
    change before = {column, column->width};
    if (column->width > 0 && column->tokens == 0)
        column->tokens = column_tokens(f, table, column, f->room);
    column->width = next_width(table, column);
    int64_t tokens = column_tokens(f, table, column, column->tokens + left);
    int64_t taken = tokens - column->tokens;
    if (taken > left) {
        column->width = before.width;
        column->priority = SPENT;
        return 0;
    }
    mw_push(f->meter->arena, &f->changes, before);
    column->tokens = tokens;
    int floor = MW_MIN(column->priority, LEAST_WIDENING_PRIORITY);
    column->priority = MW_MAX(column->priority - WIDENING_PENALTY, floor);
    return taken;
}

/* Spend up to `left` tokens on the columns whose priority is at least `least`. */
static void spend(fitter *f, int64_t left, int least)
{
    while (left > 0 && !f->meter->arena->failed) {
        const mw_json_table *best_table = NULL;
        mw_json_column *best = NULL;
        mw_each(table, &f->layout->tables) {
            if ((*table)->shown == 0)
                continue;
            mw_each(at, &(*table)->columns) {
                mw_json_column *column = *at;
                if (column->width < column->longest && column->priority >= least &&
                    (!best || column->priority > best->priority)) {
                    best = column;
                    best_table = *table;
                }
            }
        }
        if (!best)
            return;
        left -= grow(f, best_table, best, left);
    }
}

static bool rows_fit(void *data, size_t rows)
{
    const fitter *f = data;
    mw_each(table, &f->layout->tables)
        if ((*table)->is_list)
            (*table)->shown = MW_MIN(rows, (*table)->rows);
    return room_left(f) >= 0;
}

typedef struct plan {
    size_t whole_row_bytes;
    size_t name_bytes;
    bool is_terse; /* It neither names nor sums up the columns that are left out. */
    bool drops_spare;
    bool is_partial;
} plan;

static void show_identity(mw_json_table *table, const plan *p)
{
    mw_json_column *name = table->name;
    if (table->id)
        table->id->width = MW_MIN(table->id->longest, MOST_WHOLE_CELL_BYTES);
    if (name) {
        /* A long text that stands in for a name leaves room for other columns. */
        size_t most = name->headline > MOST_NAME_BYTES ? FIRST_CELL_BYTES : SIZE_MAX;
        most = MW_MIN(most, p->name_bytes);
        name->width = name->is_atomic ? name->longest : MW_MIN(name->headline, most);
    }
    if (p->drops_spare && table->spare)
        table->spare->width = 0;
}

static int summary_worth(const mw_json_column *column)
{
    return column->worth + (column->role == MW_ROLE_STATE ? SUMMARY_BONUS_IF_STATE : 0);
}

static int by_summary_worth(const void *a, const void *b)
{
    const mw_json_column *one = *(const mw_json_column *const *)a;
    const mw_json_column *other = *(const mw_json_column *const *)b;
    int order = MW_ORDER(summary_worth(other), summary_worth(one));
    return order != 0 ? order : strcmp(one->path, other->path);
}

/* Summaries stand in for rows that are left out, or else only for states that are. */
static void sum_up(fitter *f, mw_json_table *table, const plan *p, int64_t room)
{
    mw_list(mw_json_column *) best = {0};
    mw_each(at, &table->columns)
        if (!(*at)->is_constant && (table->is_whole || (*at)->worth > 0) &&
            (p->is_partial || (!table->is_whole && (*at)->role == MW_ROLE_STATE)))
            mw_push(f->meter->arena, &best, *at);
    mw_sort(&best, by_summary_worth);
    room /= table->is_whole ? WHOLE_SUMMARY_SHARE : WIDE_SUMMARY_SHARE;
    for (size_t i = 0; i < best.count && room > 0; i++) {
        mw_json_column *column = best.items[i];
        const char *words = mw_summary_words(f->meter->arena, &column->summary, table->total);
        if (words)
            room -= mw_tokens(f->meter, mw_cstr(words), room) +
                    mw_tokens(f->meter, mw_cstr(column->path), room) + SUMMARY_LINE_TOKENS;
        column->summed = room >= 0 ? words : NULL;
    }
}

static void follow_plan(fitter *f, const plan *p)
{
    size_t lists = 0;
    mw_each(table, &f->layout->tables)
        lists += (*table)->is_list;
    int64_t share = f->room / (int64_t)MW_MAX(lists, 1);
    size_t most_row_bytes = (size_t)MW_MAX(share, 0) * BYTES_PER_TOKEN / LEAST_WHOLE_ROWS;
    f->layout->naming_bytes = p->is_terse ? 0 : (size_t)MW_MAX(share, 0) / NAMING_SHARE;
    mw_each(at, &f->layout->tables) {
        mw_json_table *table = *at;
        if (!table->is_list)
            continue;
        table->is_whole = table->row_bytes < MW_MIN(p->whole_row_bytes, most_row_bytes);
        mw_each(column, &table->columns) {
            (*column)->summed = NULL;
            /* A long value that every row has is no part of a row, and waits for spare room. */
            bool waits = (*column)->is_constant && (*column)->longest > FIRST_CELL_BYTES;
            (*column)->width =
                table->is_whole && !waits ? MW_MIN((*column)->longest, MOST_WHOLE_CELL_BYTES) : 0;
        }
        if (!table->is_whole)
            show_identity(table, p);
        if (!p->is_terse)
            sum_up(f, table, p, share);
    }
}

static size_t longest_list(const fitter *f)
{
    size_t most = 0;
    mw_each(table, &f->layout->tables)
        most = MW_MAX(most, (*table)->rows);
    return most;
}

/* Returns how many rows of each list are shown, at most. */
static size_t choose_rows(fitter *f)
{
    /* The first of these plans under which all rows fit is used. */
    static const plan complete[] = {
        {MODERATE_ROW, LONG_NAME, .is_terse = false},
        {NARROW_ROW, LONG_NAME, .is_terse = false},
        {NARROW_ROW, SHORT_NAME, .is_terse = false},
        {NARROW_ROW, MEDIUM_NAME, .drops_spare = true},
        {NARROW_ROW, SHORT_NAME, .is_terse = true},
        {NARROW_ROW, SHORTEST_NAME, .is_terse = true},
        {NARROW_ROW, SHORTEST_NAME, .is_terse = true, .drops_spare = true},
    };
    static const plan partial = {MODERATE_ROW, MEDIUM_NAME, .is_partial = true};
    static const plan never_whole = {0, MEDIUM_NAME, .is_partial = true};
    size_t most = longest_list(f);
    bool all_read = true;
    mw_each(table, &f->layout->tables)
        all_read &= (*table)->rows == (*table)->total;
    for (size_t i = 0; all_read && i < MW_COUNT(complete); i++) {
        follow_plan(f, &complete[i]);
        if (rows_fit(f, most))
            return most;
    }
    /* Some rows are lost anyway, so those that stay had better say more than their names. */
    follow_plan(f, &partial);
    if (!rows_fit(f, 1))
        follow_plan(f, &never_whole);
    size_t rows = mw_largest(0, most, rows_fit, f);
    bool all_whole = true;
    mw_each(table, &f->layout->tables)
        all_whole &= !(*table)->is_list || (*table)->is_whole;
    size_t fewer = rows - rows / (all_whole ? FIELDS_SHARE : DETAIL_SHARE);
    mw_each(table, &f->layout->tables)
        if ((*table)->total <= rows)
            fewer = MW_MAX(fewer, (*table)->total);
    rows_fit(f, fewer);
    return fewer;
}

static int first_priority(const mw_layout *layout, const mw_json_column *column)
{
    return layout->is_all_wanted ? MW_MAX(column->worth, 0) : column->worth;
}

mw_str mw_fit(const mw_meter *meter, mw_layout *layout, int64_t room)
{
    fitter f = {meter, layout, room, {0}};
    mw_each(table, &layout->tables) {
        (*table)->shown = !(*table)->is_list;
        mw_each(column, &(*table)->columns) {
            (*column)->width = 0;
            (*column)->tokens = 0;
            (*column)->priority = first_priority(layout, *column);
        }
    }
    spend(&f, room / ESSENTIAL_SHARE, WORTH_ESSENTIAL);
    mw_each(table, &layout->tables)
        mw_each(column, &(*table)->columns)
            if ((*column)->priority == SPENT)
                (*column)->priority = first_priority(layout, *column);
    size_t rows = choose_rows(&f);
    spend(&f, room_left(&f), 0);

    /* Columns were measured apart, and together they may count a little more. */
    while (f.changes.count > 0 && !meter->arena->failed && room_left(&f) < 0) {
        const change *last = &f.changes.items[--f.changes.count];
        last->column->width = last->width;
    }
    /* What the columns left goes to more rows. */
    mw_auto(mw_buf) text = {0};
    if (rows_fit(&f, mw_largest(rows, longest_list(&f), rows_fit, &f)))
        mw_layout_write(&text, layout, SIZE_MAX);
    return mw_buf_keep(meter->arena, &text);
}

mw_gap mw_fit_gap(mw_arena *arena, const mw_layout *layout)
{
    mw_gap gap = {0};
    size_t most = 0;
    mw_each(at, &layout->tables) {
        const mw_json_table *table = *at;
        if (table->is_list && table->shown < table->total && !gap.unfinished)
            gap.unfinished = table;
        size_t lacking = 0;
        mw_each(cell, &table->columns) {
            const mw_json_column *column = *cell;
            size_t bytes = column->worth > 0 ? (column->longest - column->width) * table->rows : 0;
            lacking += bytes;
            if (!table->is_list && bytes > MW_MAX(most, FIRST_FIELD_BYTES) && *column->path) {
                most = bytes;
                const char *joint = *table->path && *column->path != '[' ? "." : "";
                gap.path = mw_format(arena, "%s%s%s", table->path, joint, column->path);
            }
        }
        if (!table->is_list || lacking < MW_MAX(most, 1))
            continue;
        most = lacking;
        if (table->is_map)
            gap.path = mw_selector_join(arena, table->path, table->id->cells[0].text);
        else
            gap.path =
                mw_format(arena, "%s[%zu]", table->path, layout->indexes ? layout->indexes[0] : 0);
    }
    return gap;
}
