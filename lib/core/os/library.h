/* Loading a library at its first use, so that a process which never uses it does not pay for it. */
#pragma once

#include "core/base/util.h"

/*
 * The files to try, from a library's name on macOS and its names on other systems.
 *
 * Windows and macOS also look for a bare name in the working folder, which may be a stranger's
 * project. So macOS gets full paths, and Windows, which has no folder for libraries, gets none.
 */
#if defined(_WIN32)
#define MW_LIBRARY_FILES(dylib, ...) \
    {                                \
        NULL                         \
    }
_Static_assert(MW_LINKS_CURL &&MW_LINKS_PCRE2 &&MW_LINKS_SQLITE &&MW_LINKS_STEMMER &&MW_LINKS_YAML,
               "a build for Windows must link all libraries");
#elif defined(__APPLE__)
#define MW_LIBRARY_FILES(dylib, ...)                                            \
    {                                                                           \
        "/usr/lib/" dylib, "/opt/homebrew/lib/" dylib, "/usr/local/lib/" dylib, \
            "/opt/local/lib/" dylib, NULL                                       \
    }
#else
#define MW_LIBRARY_FILES(dylib, ...) \
    {                                \
        __VA_ARGS__, NULL            \
    }
#endif

/* A function of a library, and the function pointer that is to hold its address. */
typedef struct mw_import {
    void *pointer;
    const char *name;
    void (*linked)(void); /* NULL unless the build links the library. */
} mw_import;

/* The build defines MW_LINKS_CURL and its like as 0 or 1, to be given as `is_linked`. */
#define MW_IMPORT(is_linked, pointer, function)                                \
    {                                                                          \
        &(pointer), #function, (is_linked) ? (void (*)(void))(function) : NULL \
    }

/* A static variable describes each library. */
typedef struct mw_library {
    const char *const *files; /* The first that loads is used. */
    const mw_import *imports;
    size_t import_count;
    bool (*start)(void); /* It runs once, after the pointers are set. It may be NULL. */
    _Atomic enum {
        MW_LIBRARY_UNTRIED,
        MW_LIBRARY_READY,
        MW_LIBRARY_MISSING
    } state;
} mw_library;

/*
 * Set the pointers of all imports, or return false. Only the first call does any work, and it is
 * safe from any thread. The library stays loaded until the process ends.
 */
bool mw_library_load(mw_library *library);
