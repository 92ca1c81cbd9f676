/* Joins the values of a cell, and cuts its text. */
#include "text/result/json/cell.h"

#include "core/base/unicode.h"

enum {
    MOST_JOINED_BYTES = 2000,
    MOST_ID_BYTES = 160,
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

static bool is_of_id(char c)
{
    return mw_is_alnum(c) || c == '-' || c == '_' || c == '.';
}

mw_str mw_cut(mw_str text, size_t most)
{
    mw_str shown = mw_utf8_prefix(text, most);
    if (shown.len == text.len || !is_of_id(text.ptr[shown.len]))
        return shown;
    size_t start = shown.len;
    while (start > 0 && shown.len - start <= MOST_ID_BYTES && is_of_id(text.ptr[start - 1]))
        start--;
    mw_str word =
        mw_span(mw_utf8_prefix(mw_str_skip(text, start), MOST_ID_BYTES + 1), is_of_id, "");
    bool is_id = word.len <= MOST_ID_BYTES && mw_until(word, "0123456789").len < word.len;
    return (mw_str){text.ptr, is_id ? start : shown.len};
}

void mw_write_cut(mw_buf *out, mw_str text, size_t most)
{
    mw_str shown = mw_cut(text, most);
    mw_buf_add_printable(out, shown);
    mw_buf_puts(out, shown.len < text.len ? "…" : "");
}
