/* The environment, the words of errors and our own location, on POSIX systems. */
#include "core/os/system.h"

#include "core/os/disk.h"
#include "core/os/path.h"

#include <dlfcn.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/auxv.h>
#endif
#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

const char *const *mw_system_environment(mw_arena *arena)
{
    static const char *const empty[] = {NULL};
    return mw_strv_dup(arena, environ ? (const char *const *)environ : empty);
}

const char *mw_system_reason(mw_arena *arena, int code)
{
    char buffer[128] = "";
#ifdef __GLIBC__
    return mw_strdup(arena, strerror_r(abs(code), buffer, sizeof buffer));
#else
    return strerror_r(abs(code), buffer, sizeof buffer) == 0 ? mw_strdup(arena, buffer)
                                                             : "unknown error";
#endif
}

/*
 * Linux without /proc still tells which path was started. That is not the program if it is a
 * script, and may no longer be if it is relative.
 */
const char *mw_system_executable(MW_UNUSED mw_arena *arena)
{
#ifdef __linux__
    const char *started = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    mw_auto(mw_open_file) fd = -1;
    char magic[4];
    size_t got = 0;
    if (started && mw_path_is_absolute(started) && mw_disk_open(&fd, started, MW_OPEN_READ) == 0 &&
        mw_disk_read(&got, fd, magic, sizeof magic) == 0 &&
        mw_str_is((mw_str){magic, got}, "\177ELF"))
        return mw_path_real(arena, started);
#endif
    return NULL;
}

const char *mw_system_library(MW_UNUSED mw_arena *arena)
{
    static const char anchor = 0;
    Dl_info info;
    return dladdr(&anchor, &info) ? info.dli_fname : NULL;
}
