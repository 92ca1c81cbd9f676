/* Loading a library once for the process. */
#include "core/os/library.h"

#include <string.h>
#include <uv.h>

static uv_mutex_t lock;
static bool has_lock;

static void make_lock(void)
{
    has_lock = uv_mutex_init(&lock) == 0;
}

static bool open_first(uv_lib_t *opened, const char *const *files)
{
    for (; *files; files++) {
        if (uv_dlopen(*files, opened) == 0)
            return true;
        uv_dlclose(opened); /* This releases the error's text. */
    }
    return false;
}

static bool set_pointers(const mw_library *library)
{
    uv_lib_t opened;
    if (!library->imports[0].linked && !open_first(&opened, library->files))
        return false;
    for (size_t i = 0; i < library->import_count; i++) {
        const mw_import *import = &library->imports[i];
        if (import->linked) {
            memcpy(import->pointer, (const void *)&import->linked, sizeof import->linked);
        } else if (uv_dlsym(&opened, import->name, (void **)import->pointer) != 0) {
            uv_dlclose(&opened);
            return false;
        }
    }
    return true;
}

bool mw_library_load(mw_library *library)
{
    /* On Windows, libuv's initializer leaves out the braces of an inner struct. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
    static uv_once_t once = UV_ONCE_INIT;
#pragma GCC diagnostic pop
    if (library->state == MW_LIBRARY_READY)
        return true;
    uv_once(&once, make_lock);
    if (!has_lock)
        return false;
    uv_mutex_lock(&lock);
    if (library->state == MW_LIBRARY_UNTRIED)
        library->state = set_pointers(library) && (!library->start || library->start())
                             ? MW_LIBRARY_READY
                             : MW_LIBRARY_MISSING;
    uv_mutex_unlock(&lock);
    return library->state == MW_LIBRARY_READY;
}
