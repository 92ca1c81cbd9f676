/* Tells where the running code was loaded from. */
#include "core/os/self.h"

#include "core/os/file.h"
#include "core/os/path.h"

#include <dlfcn.h>
#ifdef __APPLE__
#include <limits.h>
#include <mach-o/dyld.h>
#endif

const char *mw_own_executable(mw_arena *arena)
{
#ifdef __APPLE__
    char path[PATH_MAX];
    if (_NSGetExecutablePath(path, &(uint32_t){sizeof path}) != 0)
        return NULL;
#else
    const char *path = "/proc/self/exe";
#endif
    return mw_file_is_executable(path) ? mw_strdup(arena, mw_path_real(arena, path)) : NULL;
}

const char *mw_own_library(mw_arena *arena)
{
    static const char anchor = 0;
    Dl_info info;
    bool is_known = dladdr(&anchor, &info) && info.dli_fname && mw_path_is_absolute(info.dli_fname);
    return is_known ? mw_path_real(arena, info.dli_fname) : NULL;
}
