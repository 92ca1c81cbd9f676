/* Loading a library at its first use, so that a process which never uses it does not pay for it. */
#pragma once

#include "core/base/util.h"

/* A function of a library, and the function pointer that is to hold its address. */
typedef struct mw_import {
    void *pointer;
    const char *name;
    void (*linked)(void); /* NULL unless the build links the library. */
} mw_import;

#ifdef MW_LINK_LIBRARIES
#define MW_IMPORT(pointer, function)                      \
    {                                                     \
        &(pointer), #function, (void (*)(void))(function) \
    }
#else
#define MW_IMPORT(pointer, function) \
    {                                \
        &(pointer), #function, NULL  \
    }
#endif

/*
 * Set the pointers of all `imports` from the first of `files` that loads, or return false. `files`
 * ends in NULL. The library stays loaded until the process ends.
 */
bool mw_library_load(const char *const *files, const mw_import *imports, size_t count);
