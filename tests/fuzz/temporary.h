/* For the targets whose input must be in files. */
#pragma once

#include "core/os/path.h"
#include "fuzz/fuzz.h"

#include <uv.h>

/* A path that no other running target uses. */
static inline const char *fuzz_temporary_path(mw_arena *arena, const char *name)
{
    char folder[4096];
    require(uv_os_tmpdir(folder, &(size_t){sizeof folder}) == 0);
    return mw_path_resolve(arena, folder,
                           mw_format(arena, "mcpw-%s-%d", name, (int)uv_os_getpid()));
}
