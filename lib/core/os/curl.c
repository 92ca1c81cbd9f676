/* Filling the table of libcurl's functions, once for the process. */
#include "core/os/curl.h"

#include "core/base/error.h"
#include "core/os/library.h"

static mw_curl table;

static bool start(void)
{
    return table.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

#define IMPORT(name) MW_IMPORT(MW_LINKS_CURL, table.name, curl_##name),
static const mw_import imports[] = {MW_CURL_FUNCTIONS(IMPORT)};
static const char *const files[] = MW_LIBRARY_FILES("libcurl.4.dylib", "libcurl.so.4");
static mw_library library = {
    .files = files, .imports = imports, .import_count = MW_COUNT(imports), .start = start};

mcpw_status mw_curl_load(const mw_curl **out, mcpw_error **error)
{
    *out = &table;
    if (mw_library_load(&library))
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_UNSUPPORTED, "HTTP needs libcurl, which cannot be loaded");
    mw_error_hint(error, "install libcurl 7.68 or later");
    return MCPW_ERR_UNSUPPORTED;
}
