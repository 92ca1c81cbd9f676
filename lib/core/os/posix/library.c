/* Loading a library with dlopen(). */
#include "core/os/library.h"

#include <dlfcn.h>
#include <string.h>

bool mw_library_load(const char *const *files, const mw_import *imports, size_t count)
{
    void *library = NULL;
    for (size_t i = 0; i < count; i++) {
        void (*function)(void) = imports[i].linked;
        while (!function && !library && *files)
            library = dlopen(*files++, RTLD_LAZY | RTLD_LOCAL);
        if (library)
            function = (void (*)(void))dlsym(library, imports[i].name);
        if (!function)
            return false;
        memcpy(imports[i].pointer, (const void *)&function, sizeof function);
    }
    return true;
}
