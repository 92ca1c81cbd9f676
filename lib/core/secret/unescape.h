/* Reading text as if it were not escaped, whoever escaped it, to find a value in any spelling. */
#pragma once

#include "core/base/arena.h"

/* A text with some levels of escaping removed. Starts as {text}. */
typedef struct mw_unescaped {
    mw_str text;
    const size_t *origins; /* for each byte and for the end, its offset in the original */
    unsigned level;
} mw_unescaped;

/*
 * Remove one more level: the escapes of JSON, C, Python, shells, URLs and HTML. False if there is
 * none. It cannot know which of these was meant, so the result is fit only for comparing.
 */
bool mw_unescape(mw_unescaped *view, mw_arena *arena);

/* Where the byte at `offset` was in the original. */
static inline size_t mw_origin(const mw_unescaped *view, size_t offset)
{
    return view->origins ? view->origins[offset] : offset;
}
