/* Finding a text whatever the case of its letters, and however its accents are encoded. */
#pragma once

#include "core/base/arena.h"

/* The folded code points of what is sought. */
typedef mw_list(int32_t) mw_match;

mw_match mw_match_for(mw_arena *arena, const char *wanted);
/* The first occurrence, which may differ in length from what is sought; else `ptr` is NULL. */
mw_str mw_match_find(const mw_match *match, mw_str text);

static inline bool mw_matches(const mw_match *match, mw_str text)
{
    return mw_match_find(match, text).ptr != NULL;
}
