/* Searches text by its folded code points. */
#include "text/result/needle.h"

#include "core/base/unicode.h"

#include <utf8proc.h>

enum {
    MOST_FOLDED = 8, /* code points from one character */
};

/* Take a character off `text`, and return how many code points it folds to. */
static size_t take_folded(mw_str *text, int32_t folded[MOST_FOLDED])
{
    folded[0] = (unsigned char)mw_to_lower(*text->ptr);
    if (folded[0] < 0x80) {
        *text = mw_str_skip(*text, 1);
        return 1;
    }
    int32_t code = mw_utf8_next(text);
    if (code == MW_NOT_UTF8) {
        folded[0] = -folded[0];
        return 1;
    }
    /* Folding alone keeps the Turkish İ and ı apart from i. */
    code = utf8proc_tolower(utf8proc_toupper(code));
    int unused = 0;
    utf8proc_ssize_t count = utf8proc_decompose_char(
        code, folded, MOST_FOLDED, UTF8PROC_CASEFOLD | UTF8PROC_DECOMPOSE, &unused);
    return (size_t)MW_MIN(MW_MAX(count, 1), MOST_FOLDED);
}

mw_needle mw_needle_for(mw_arena *arena, const char *wanted)
{
    mw_needle match = {0};
    int32_t folded[MOST_FOLDED];
    for (mw_str rest = mw_cstr(wanted); rest.len > 0;)
        for (size_t i = 0, count = take_folded(&rest, folded); i < count; i++)
            mw_push(arena, &match, folded[i]);
    return match;
}

/* The end of the whole characters at the start of `text` that match, or NULL. */
static const char *end_of_match(const mw_needle *match, mw_str text)
{
    int32_t folded[MOST_FOLDED];
    for (size_t done = 0; done < match->count;) {
        if (text.len == 0)
            return NULL;
        for (size_t i = 0, count = take_folded(&text, folded); i < count; i++)
            if (done == match->count || folded[i] != match->items[done++])
                return NULL;
    }
    return text.ptr;
}

mw_str mw_needle_find(const mw_needle *match, mw_str text)
{
    for (size_t at = 0; at < text.len && match->count > 0; at++) {
        unsigned char first = (unsigned char)mw_to_lower(text.ptr[at]);
        bool may_start = first < 0x80 ? first == match->items[0] : first >= 0xC0;
        const char *end = may_start ? end_of_match(match, mw_str_skip(text, at)) : NULL;
        if (end)
            return mw_str_between(text.ptr + at, end);
    }
    return (mw_str){0};
}
