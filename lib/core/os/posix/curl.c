/* Filling the table of libcurl's functions, once for the process. */
#include "core/os/curl.h"

#include "core/base/error.h"

#include <pthread.h>

#ifdef __APPLE__
#define LIBRARY "libcurl.4.dylib"
#else
#define LIBRARY "libcurl.so.4"
#endif

#ifdef MW_LINK_CURL

static bool bind_functions(mw_curl *curl)
{
#define BIND(name) curl->name = curl_##name;
    MW_CURL_FUNCTIONS(BIND)
    return true;
}

#else

#include <dlfcn.h>

static bool bind_functions(mw_curl *curl)
{
    void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    bool has_all = library != NULL;
#define BIND(name) has_all = has_all && (curl->name = dlsym(library, "curl_" #name));
    MW_CURL_FUNCTIONS(BIND)
    return has_all;
}

#endif

static mw_curl table;
static bool is_loaded;

static void load(void)
{
    is_loaded = bind_functions(&table) && table.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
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
