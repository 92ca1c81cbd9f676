/* Joins the values of a cell, and counts how often each value of a column occurs. */
#include "text/result/json/cell.h"

enum {
    MOST_JOINED_BYTES = 2000
};

static void append(mw_arena *arena, mw_json_cell *cell, const char *joint, mw_str value)
{
    bool needs_quotes = mw_find(value, MW_STR(", ")) || mw_find(value, MW_STR("; "));
    mw_str quote = needs_quotes ? MW_STR("\"") : MW_STR("");
    mw_str parts[] = {mw_cstr(cell->text.len > 0 ? joint : ""), quote, value, quote};
    size_t len = cell->text.len + parts[0].len + 2 * quote.len + value.len;
    cell->has_more |= cell->text.len > 0 && len > MOST_JOINED_BYTES;
    if (cell->has_more)
        return;
    char *bytes = (char *)cell->text.ptr;
    if (len > cell->capacity) {
        cell->capacity = len + MW_MIN(len, MOST_JOINED_BYTES);
        bytes = mw_alloc_bytes(arena, cell->capacity);
        cell->has_more = !bytes;
        if (!bytes)
            return;
        if (cell->text.len > 0)
            memcpy(bytes, cell->text.ptr, cell->text.len);
    }
    cell->text.ptr = bytes;
    for (size_t i = 0; i < MW_COUNT(parts); i++) {
        memcpy(bytes + cell->text.len, parts[i].ptr, parts[i].len);
        cell->text.len += parts[i].len;
    }
}

static const char *outer_joint(mw_array_position position)
{
    return position.is_nested ? "; " : ", ";
}

void mw_cell_add(mw_arena *arena, mw_json_cell *cell, mw_str value, mw_array_position position)
{
    bool is_first = cell->text.len == 0;
    mw_array_position last = cell->last;
    cell->last = position;
    if (is_first && position.outers == 0) {
        cell->text = value;
        return;
    }
    const char *joint = outer_joint(position);
    size_t inner = 0;
    if (!is_first && last.outer == position.outer) {
        joint = position.outers > 0 && last.inner == position.inner ? " + " : ", ";
        inner = last.inner + 1U;
    }
    for (size_t outer = is_first ? 0 : last.outer + 1U; outer < position.outer; outer++)
        append(arena, cell, joint, MW_STR("-"));
    for (; inner < position.inner; inner++, joint = ", ")
        append(arena, cell, joint, MW_STR("-"));
    append(arena, cell, joint, value);
}

void mw_cell_finish(mw_arena *arena, mw_json_cell *cell)
{
    for (size_t outer = cell->last.outer + 1U; outer < cell->last.outers; outer++)
        append(arena, cell, outer_joint(cell->last), MW_STR("-"));
}

mw_str mw_first_line(mw_str text)
{
    bool has_words = false;
    for (size_t i = 0; i < text.len; i++) {
        if (has_words && (text.ptr[i] == '\n' || text.ptr[i] == '\r'))
            return (mw_str){text.ptr, i};
        has_words |= (uint8_t)text.ptr[i] > ' ';
    }
    return text;
}

void mw_tallies_add(mw_tallies *tallies, const mw_json_cell *cell)
{
    size_t at = 0;
    while (at < tallies->count && !mw_str_equal(tallies->of[at].value, cell->text))
        at++;
    tallies->gave_up |= at == MW_MOST_TALLIES || cell->has_more;
    if (tallies->gave_up)
        return;
    tallies->count += at == tallies->count;
    tallies->of[at].value = cell->text;
    tallies->of[at].items++;
}
