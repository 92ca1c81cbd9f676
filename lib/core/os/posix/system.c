/* The environment, in the terms of POSIX. */
#include "core/os/system.h"

#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

const char *const *mw_system_environment(mw_arena *arena)
{
    static const char *const empty[] = {NULL};
    return mw_strv_dup(arena, environ ? (const char *const *)environ : empty);
}
