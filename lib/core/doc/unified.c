/* A unified diff. It suits a few small edits; for others it is right, but not the shortest. */
#include "core/doc/unified.h"

#include "core/base/unicode.h"
#include "core/secret/conceal.h"

enum {
    CONTEXT = 2,
    LONGEST_SEARCH = 200,
    /* A longer line may hold a whole file, so only its changed pieces are shown. */
    LONGEST_WHOLE_LINE = 100,
};

typedef mw_list(mw_str) lines;

typedef struct row {
    char mark; /* ' ', '-' or '+' */
    mw_str text;
    size_t before; /* the lines of each side that precede it */
    size_t after;
} row;

typedef mw_list(row) rows;

static lines lines_of(mw_arena *arena, mw_str text)
{
    lines found = {0};
    if (text.len == 0)
        return found;
    text.len -= mw_ends_with(text, "\n");
    for (mw_str line; mw_split(&text, '\n', &line);)
        mw_push(arena, &found, line);
    return found;
}

/* Move `*i` and `*j` to the nearest lines that agree again, or to the ends. */
static void resynchronize(const lines *old, const lines *new, size_t *i, size_t *j)
{
    for (size_t distance = 1; distance < LONGEST_SEARCH; distance++) {
        for (size_t removed = 0; removed <= distance; removed++) {
            size_t a = *i + removed;
            size_t b = *j + distance - removed;
            if (a < old->count && b < new->count &&mw_str_equal(old->items[a], new->items[b])) {
                *i = a;
                *j = b;
                return;
            }
        }
    }
    *i = MW_MIN(*i + LONGEST_SEARCH, old->count);
    *j = MW_MIN(*j + LONGEST_SEARCH, new->count);
}

static rows align(mw_arena *arena, const lines *old, const lines *new)
{
    rows all = {0};
    for (size_t i = 0, j = 0; i < old->count || j < new->count;) {
        if (i < old->count && j < new->count &&mw_str_equal(old->items[i], new->items[j])) {
            mw_push(arena, &all, (row){' ', old->items[i], i, j});
            i++;
            j++;
            continue;
        }
        size_t next_i = i;
        size_t next_j = j;
        resynchronize(old, new, &next_i, &next_j);
        for (; i < MW_MIN(next_i, old->count); i++)
            mw_push(arena, &all, (row){'-', old->items[i], i, j});
        for (; j < MW_MIN(next_j, new->count); j++)
            mw_push(arena, &all, (row){'+', new->items[j], i, j});
    }
    return all;
}

/* Whether a line or a piece only opens an object, an array or a table, and so holds no value. */
static bool is_heading(mw_str text)
{
    text = mw_trim(text);
    if (mw_starts_with(text, "[") && mw_ends_with(text, "]"))
        return mw_is_alpha(text.ptr[1]) && mw_until(text, ",").len == text.len;
    return mw_until(text, ",{[").len + 1 == text.len && !mw_ends_with(text, ",");
}

/* A config's only context is the headings that lead to a change. */
static bool is_shown(const rows *all, size_t index, bool is_config)
{
    size_t first = is_config ? index : index - MW_MIN(index, CONTEXT);
    for (size_t i = first; index < all->count && i <= index + CONTEXT && i < all->count; i++) {
        if (all->items[i].mark != ' ')
            return true;
        if (is_config && !is_heading(all->items[i].text))
            return false;
    }
    return false;
}

/* One version of a config. */
typedef struct side {
    mw_str text;
    mw_str concealed;
    bool *is_relevant; /* for each byte */
    lines pieces;      /* of its lines in the current hunk */
} side;

typedef struct writer {
    mw_buf *out;
    mw_arena *arena;
    const mw_secrets *secrets;
    side old;
    side new;
} writer;

static side side_of(mw_arena *arena, mw_str text)
{
    return (side){.text = text,
                  .concealed = mw_conceal(arena, text),
                  .is_relevant = mw_new_array(arena, bool, text.len + 1)};
}

static side *owner_of(writer *self, const row *at)
{
    return at->mark == '+' ? &self->new : &self->old;
}

static void add_pieces(mw_arena *arena, lines *pieces, mw_str line)
{
    while (line.len > 0) {
        size_t len = MW_MIN(mw_until(line, ",{[").len + 1, line.len);
        mw_push(arena, pieces, (mw_str){line.ptr, len});
        line = mw_str_skip(line, len);
    }
}

static void mark_relevant(side *version, size_t index)
{
    if (index >= version->pieces.count)
        return;
    mw_str piece = version->pieces.items[index];
    memset(version->is_relevant + (piece.ptr - version->text.ptr), true, piece.len);
}

/* Compare the changed lines of a hunk again, piece by piece. */
static void find_relevant(writer *self, const row *first, const row *last)
{
    self->old.pieces = self->new.pieces = (lines){0};
    for (const row *at = first; at <= last; at++)
        if (at->mark != ' ')
            add_pieces(self->arena, &owner_of(self, at)->pieces, at->text);
    rows pieces = align(self->arena, &self->old.pieces, &self->new.pieces);
    for (size_t i = 0; i < pieces.count; i++) {
        const row *at = &pieces.items[i];
        if (at->mark != '+' && is_shown(&pieces, i, true))
            mark_relevant(&self->old, at->before);
        if (at->mark != '-' && is_shown(&pieces, i, true))
            mark_relevant(&self->new, at->after);
    }
}

static mw_str shown_part(writer *self, const row *at)
{
    const side *version = owner_of(self, at);
    size_t offset = (size_t)(at->text.ptr - version->text.ptr);
    mw_auto(mw_buf) line = {0};
    for (size_t i = offset; i < offset + at->text.len; i++) {
        if (at->text.len <= LONGEST_WHOLE_LINE || version->is_relevant[i])
            mw_buf_putc(&line, version->concealed.ptr[i]);
        else if (i == offset || version->is_relevant[i - 1])
            mw_buf_puts(&line, "...");
    }
    return mw_redact_in_place(self->arena, self->secrets, mw_buf_keep(self->arena, &line));
}

static void write_hunk(writer *self, const row *first, const row *last)
{
    mw_buf_printf(self->out, "@@ -%zu,%zu +%zu,%zu @@\n", first->before + 1,
                  last->before - first->before + (last->mark != '+'), first->after + 1,
                  last->after - first->after + (last->mark != '-'));
    if (self->secrets)
        find_relevant(self, first, last);
    for (const row *at = first; at <= last; at++) {
        mw_str text = self->secrets ? shown_part(self, at)
                                    : mw_cstr(mw_redact_config(self->arena, NULL, at->text));
        text = mw_utf8_clean(self->arena, (mw_str){text.ptr, text.len - mw_ends_with(text, "\r")});
        mw_buf_printf(self->out, "%c%.*s\n", at->mark, MW_STR_ARG(text));
    }
}

const char *mw_unified_diff(mw_arena *arena, mw_str before, mw_str after, const mw_secrets *secrets)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_auto(mw_buf) out = {0};
    writer self = {&out, &scratch, secrets, side_of(&scratch, before), side_of(&scratch, after)};
    lines old = lines_of(&scratch, before);
    lines new = lines_of(&scratch, after);
    rows all = align(&scratch, &old, &new);
    for (size_t i = 0; i < all.count && !scratch.failed; i++) {
        size_t start = i;
        while (is_shown(&all, i, secrets != NULL))
            i++;
        if (i > start)
            write_hunk(&self, &all.items[start], &all.items[i - 1]);
    }
    return mw_buf_keep(arena, &out).ptr;
}
