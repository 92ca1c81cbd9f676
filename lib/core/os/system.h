/* What each system does in its own way, where libuv has no call. */
#pragma once

#include "core/base/arena.h"

/* A copy of this process's variables, as "NAME=value". */
const char *const *mw_system_environment(mw_arena *arena);
