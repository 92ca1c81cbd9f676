/* Between our UTF-8 and the UTF-16 of Windows. Without memory, each result is empty. */
#pragma once

#include "core/base/arena.h"

#include <wchar.h>

const wchar_t *mw_wide(mw_arena *arena, const char *text);
const char *mw_narrow(mw_arena *arena, const wchar_t *text);
/* The full path with backslashes, which starts with \\?\ if it is too long to do without. */
const wchar_t *mw_wide_path(mw_arena *arena, const char *path);
