/* Finding a text whatever the case of its letters, and however its accents are encoded. */
#pragma once

#include "core/base/arena.h"

/* The folded code points of what is sought. */
typedef mw_list(int32_t) mw_needle;

mw_needle mw_needle_for(mw_arena *arena, const char *wanted);
/* The first occurrence, which may differ in length from what is sought; else `ptr` is NULL. */
mw_str mw_needle_find(const mw_needle *match, mw_str text);
