/* Recognises the lines by which we mark a result as partial. */
#include "text/result/marks.h"

#include "text/result/store.h"

enum {
    MOST_MARK_BYTES = 8192, /* a note may hold a long path */
};

typedef enum mark {
    NO_MARK,
    TOP_LINE,
    NOTE,
    COUNT, /* a note, if it starts with a digit */
    REF_LINE,
} mark;

static const struct {
    const char *pattern;
    mark mark;
} shapes[] = {
    {MW_PARTIAL_OPENING "* on the ref below with *]", TOP_LINE},
    {"[*; next: *]", NOTE},
    {"[* rows; for the other *, use limit and offset*]", NOTE},
    {"[cut in row 1 of *]", NOTE},
    {"[decoded, *; use match for the rest of this line]", NOTE},
    {"[*; in full: *path=*]", NOTE},
    {"[top levels; * count what is within*]", NOTE},
    {"[* of *, abridged]", NOTE},
    {"[matches *-* of *]", NOTE},
    {"[1 match*]", NOTE},
    {MW_INCOMPLETE_OPENING "*]", NOTE},
    {"[* matches*]", COUNT},
    {"ref: /*", REF_LINE},
    {"structuredContent: /*", REF_LINE},
    {"blocks: /*", REF_LINE},
};

/* A line also ends at the escape for a line end, since the text may be inside a JSON string. */
static mw_str take_line(mw_str *rest)
{
    size_t len = 0;
    while (len < rest->len && rest->ptr[len] != '\n' &&
           (rest->ptr[len] != '\\' || !mw_starts_with(mw_str_skip(*rest, len), "\\n")))
        len++;
    mw_str line = {rest->ptr, len};
    *rest = mw_str_skip(*rest, len < rest->len && rest->ptr[len] == '\\' ? len + 2 : len + 1);
    return mw_trim(line);
}

/* Filters add line numbers, quotes and comment signs. */
static mw_str undecorated(mw_str line)
{
    while (line.len > 0 && line.ptr[0] != '[' && !mw_is_alpha(line.ptr[0]))
        line = mw_str_skip(line, 1);
    if (mw_starts_with(line, "["))
        while (line.len > 1 && !mw_ends_with(line, "]") && !mw_is_alnum(line.ptr[line.len - 1]))
            line.len--;
    else
        line = mw_until(line, "\"");
    return line;
}

static mark mark_of(mw_arena *arena, const mcpw_context *ctx, mw_str line)
{
    line = undecorated(line);
    for (size_t i = 0; i < MW_COUNT(shapes); i++) {
        mw_str opening = mw_until(mw_cstr(shapes[i].pattern), "*");
        if (line.len > MOST_MARK_BYTES || line.len < opening.len ||
            memcmp(line.ptr, opening.ptr, opening.len) != 0)
            continue;
        char text[MOST_MARK_BYTES + 1];
        memcpy(text, line.ptr, line.len);
        text[line.len] = '\0';
        if (!mw_glob_match(shapes[i].pattern, text))
            continue;
        if (shapes[i].mark == COUNT)
            return mw_is_digit(line.ptr[1]) ? NOTE : NO_MARK;
        const char *path = text + opening.len - 1;
        if (shapes[i].mark != REF_LINE || mw_equal(mw_store_find(arena, ctx, path), path))
            return shapes[i].mark;
    }
    return NO_MARK;
}

bool mw_text_is_partial(mw_arena *arena, const mcpw_context *ctx, mw_str text)
{
    bool has_ref = false;
    bool has_note = false;
    bool is_first = true;
    mark last = NO_MARK;
    for (mw_str rest = text; rest.len > 0;) {
        mw_str line = take_line(&rest);
        mark found = mark_of(arena, ctx, line);
        if (found == TOP_LINE && is_first)
            return true;
        has_ref |= found == REF_LINE;
        has_note |= found == NOTE;
        if (line.len > 0) {
            is_first = false;
            last = found;
        }
    }
    return last == NOTE || last == REF_LINE ||
           (has_ref && (has_note || mw_find(text, MW_STR(MW_PARTIAL_OPENING))));
}
