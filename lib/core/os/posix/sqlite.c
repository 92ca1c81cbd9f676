/* Filling the table of SQLite's functions, once for the process. */
#include "core/os/sqlite.h"

#include "core/base/error.h"
#include "core/os/library.h"

#include <pthread.h>

#ifdef __APPLE__
#define LIBRARY "libsqlite3.dylib"
#else
#define LIBRARY "libsqlite3.so.0"
#endif

static mw_sqlite table;
static bool is_loaded;

static void load(void)
{
#define IMPORT(name) MW_IMPORT(table.name, sqlite3_##name),
    const mw_import imports[] = {MW_SQLITE_FUNCTIONS(IMPORT)};
    const char *const files[] = {LIBRARY, NULL};
    is_loaded = mw_library_load(files, imports, MW_COUNT(imports));
}

mcpw_status mw_sqlite_load(const mw_sqlite **out, mcpw_error **error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    *out = &table;
    if (is_loaded)
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_UNSUPPORTED, "SQL needs " LIBRARY ", which cannot be loaded");
    mw_error_hint(error, "install SQLite's library: libsqlite3-0 on Debian, sqlite-libs on Fedora");
    return MCPW_ERR_UNSUPPORTED;
}
