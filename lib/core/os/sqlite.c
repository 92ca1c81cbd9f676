/* Filling the table of SQLite's functions, once for the process. */
#include "core/os/sqlite.h"

#include "core/base/error.h"
#include "core/os/library.h"

static mw_sqlite table;

#define IMPORT(name) MW_IMPORT(MW_LINKS_SQLITE, table.name, sqlite3_##name),
static const mw_import imports[] = {MW_SQLITE_FUNCTIONS(IMPORT)};
static const char *const files[] = MW_LIBRARY_FILES("libsqlite3.dylib", "libsqlite3.so.0");
static mw_library library = {.files = files, .imports = imports, .import_count = MW_COUNT(imports)};

mcpw_status mw_sqlite_load(const mw_sqlite **out, mcpw_error **error)
{
    *out = &table;
    if (mw_library_load(&library))
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_UNSUPPORTED, "SQL needs libsqlite3, which cannot be loaded");
    mw_error_hint(error, "install SQLite's library: libsqlite3-0 on Debian, sqlite-libs on Fedora");
    return MCPW_ERR_UNSUPPORTED;
}
