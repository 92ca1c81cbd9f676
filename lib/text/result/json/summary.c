/* Sums up a column. Every count is exact; where that would cost too much, there is none. */
#include "text/result/json/summary.h"

#include "core/base/unicode.h"
#include "text/result/json/cell.h"

enum {
    FEW_VALUES = 12, /* So many are all named. */
    COMMONEST_VALUES = 5,
    MOST_VALUES = 16384,
    MOST_VALUE_BYTES = 60,
    LEAST_COMMON_PERCENT = 1,
};

static bool is_less(const mw_row_cell *a, const mw_row_cell *b)
{
    if (a->kind == MW_CELL_TEXT) {
        int order = memcmp(a->text.ptr, b->text.ptr, MW_MIN(a->text.len, b->text.len));
        return order < 0 || (order == 0 && a->text.len < b->text.len);
    }
    return a->kind == MW_CELL_INTEGER && b->kind == MW_CELL_INTEGER ? a->integer < b->integer
                                                                    : a->real < b->real;
}

static void extend(mw_extent *extent, const mw_row_cell *cell)
{
    if (extent->rows == 0 || is_less(cell, &extent->least))
        extent->least = *cell;
    if (extent->rows++ == 0 || is_less(&extent->most, cell))
        extent->most = *cell;
}

void mw_summary_add(mw_arena *arena, mw_summary *s, const mw_row_cell *cell)
{
    bool is_short = cell->text.len <= MOST_VALUE_BYTES;
    bool is_ordered = mw_cell_is_number(cell) || (is_short && mw_is_date(cell->text));
    if (is_ordered)
        extend(mw_cell_is_number(cell) ? &s->numbers : &s->dates, cell);
    s->filled++;
    if (s->is_varied)
        return;

    mw_tally *tally = mw_map_get(&s->by_value, cell->text);
    if (!tally) {
        bool is_label = is_short && !is_ordered;
        s->is_varied = s->tallies.count >= (is_label ? MOST_VALUES : FEW_VALUES);
        tally = mw_new(arena, mw_tally);
        if (!tally)
            return;
        tally->value = cell->text;
        mw_map_put(arena, &s->by_value, cell->text, tally);
        mw_push(arena, &s->tallies, tally);
    }
    tally->rows++;
}

/* Returns false if no value is common enough to be worth naming. */
static bool write_commonest(mw_buf *out, const mw_summary *s)
{
    const mw_tally *best[FEW_VALUES + 1] = {0};
    mw_each(tally, &s->tallies) {
        size_t at = FEW_VALUES;
        for (; at > 0 && (!best[at - 1] || best[at - 1]->rows < (*tally)->rows); at--)
            best[at] = best[at - 1];
        best[at] = *tally;
    }
    size_t count = s->tallies.count;
    if (s->is_varied || !best[0] ||
        (count > FEW_VALUES &&
         (best[0]->rows == 1 || best[0]->rows * 100 < s->filled * LEAST_COMMON_PERCENT)))
        return false;
    size_t named = count > FEW_VALUES ? COMMONEST_VALUES : count;
    for (size_t i = 0; i < named && best[i]; i++) {
        mw_buf_puts(out, i > 0 ? ", " : "");
        mw_write_cut(out, best[i]->value, MOST_VALUE_BYTES);
        mw_buf_printf(out, " (%zu)", best[i]->rows);
    }
    if (named < count)
        mw_buf_printf(out, ", %zu other values", count - named);
    return true;
}

const char *mw_summary_words(mw_arena *arena, const mw_summary *s, size_t total)
{
    mw_auto(mw_buf) out = MW_CHILD_OF(arena);
    const mw_extent *extent = s->numbers.rows > s->dates.rows ? &s->numbers : &s->dates;
    if (extent->rows * 2 > s->filled && (s->is_varied || s->tallies.count > COMMONEST_VALUES)) {
        mw_buf_add_printable(&out, extent->least.text);
        mw_buf_puts(&out, " to ");
        mw_buf_add_printable(&out, extent->most.text);
        if (extent->rows < s->filled)
            mw_buf_printf(&out, ", other text (%zu)", s->filled - extent->rows);
    } else if (!write_commonest(&out, s)) {
        return NULL;
    }
    if (s->filled < total)
        mw_buf_printf(&out, ", empty (%zu)", total - s->filled);
    return mw_buf_keep(arena, &out).ptr;
}
