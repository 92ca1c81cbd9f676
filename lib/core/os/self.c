/* Tells where the running code was loaded from. */
#include "core/os/self.h"

#include "core/os/path.h"
#include "core/os/system.h"

#include <uv.h>

enum {
    LONGEST_PATH = 4096
};

const char *mw_own_executable(mw_arena *arena)
{
    char found[LONGEST_PATH];
    const char *path = uv_exepath(found, &(size_t){sizeof found}) == 0
                           ? mw_path_resolve(arena, NULL, found)
                           : mw_system_executable(arena);
    return path && mw_file_is_executable(path) ? path : NULL;
}

const char *mw_own_library(mw_arena *arena)
{
    const char *path = mw_system_library(arena);
    return path && mw_path_is_absolute(path) ? mw_path_real(arena, path) : NULL;
}
