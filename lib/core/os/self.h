/* Tells where the running code was loaded from. Each path is absolute, or NULL if unknown. */
#pragma once

#include "core/base/arena.h"

const char *mw_own_executable(mw_arena *arena);
/* The shared library, or the executable into which the static library was linked. */
const char *mw_own_library(mw_arena *arena);
