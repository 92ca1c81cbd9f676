/* Filling the table of libcurl's functions, once for the process. */
#include "core/os/curl.h"

#include "core/base/error.h"
#include "core/os/library.h"

#include <pthread.h>

#ifdef __APPLE__
#define LIBRARY "libcurl.4.dylib"
#else
#define LIBRARY "libcurl.so.4"
#endif

static mw_curl table;
static bool is_loaded;

static void load(void)
{
#define IMPORT(name) MW_IMPORT(table.name, curl_##name),
    const mw_import imports[] = {MW_CURL_FUNCTIONS(IMPORT)};
    const char *const files[] = {LIBRARY, NULL};
    is_loaded = mw_library_load(files, imports, MW_COUNT(imports)) &&
                table.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

mcpw_status mw_curl_load(const mw_curl **out, mcpw_error **error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    *out = &table;
    if (is_loaded)
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_UNSUPPORTED, "HTTP needs " LIBRARY ", which cannot be loaded");
    mw_error_hint(error, "install libcurl 7.68 or later");
    return MCPW_ERR_UNSUPPORTED;
}
