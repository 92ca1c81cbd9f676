/* The environment of a child, in the form that CreateProcessW() takes. */
#pragma once

#include "core/base/arena.h"

#include <wchar.h>

/*
 * The first of each name in `pairs`, and from our own environment those variables that programs
 * cannot start without. NULL if memory runs out.
 */
wchar_t *mw_environment_block(mw_arena *arena, const char *const *pairs);
