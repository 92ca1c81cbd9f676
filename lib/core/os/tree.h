/* The files in a folder and in those below it. */
#pragma once

#include "core/base/arena.h"

/* Their paths, sorted. Links are followed, but no folder is entered twice, or more than 8 deep. */
mw_strings mw_files_below(mw_arena *arena, const char *folder);
