/* Tells where the running code was loaded from. */
#include "core/os/self.h"

#include "core/os/file.h"
#include "core/os/path.h"

#include <dlfcn.h>
#include <limits.h>
#include <uv.h>

const char *mw_own_executable(mw_arena *arena)
{
    char path[PATH_MAX];
    bool is_known = uv_exepath(path, &(size_t){sizeof path}) == 0 && mw_file_is_executable(path);
    return is_known ? mw_strdup(arena, path) : NULL;
}

const char *mw_own_library(mw_arena *arena)
{
    static const char anchor = 0;
    Dl_info info;
    bool is_known = dladdr(&anchor, &info) && info.dli_fname && mw_path_is_absolute(info.dli_fname);
    return is_known ? mw_path_real(arena, info.dli_fname) : NULL;
}
