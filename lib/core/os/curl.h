/* libcurl, which takes longer to load than all else together, and so is loaded at first use. */
#pragma once

#include "core/base/util.h"

#include <curl/curl.h>

#define MW_CURL_FUNCTIONS(X) \
    X(easy_cleanup)          \
    X(easy_getinfo)          \
    X(easy_init)             \
    X(easy_pause)            \
    X(easy_setopt)           \
    X(easy_strerror)         \
    X(free)                  \
    X(getdate)               \
    X(global_init)           \
    X(multi_add_handle)      \
    X(multi_assign)          \
    X(multi_cleanup)         \
    X(multi_info_read)       \
    X(multi_init)            \
    X(multi_remove_handle)   \
    X(multi_setopt)          \
    X(multi_socket_action)   \
    X(slist_append)          \
    X(slist_free_all)        \
    X(url)                   \
    X(url_cleanup)           \
    X(url_get)               \
    X(url_set)

/* `curl->easy_init()` is curl_easy_init(). */
typedef struct mw_curl {
#define MW_CURL_MEMBER(name) __typeof__(curl_##name) *(name);
    MW_CURL_FUNCTIONS(MW_CURL_MEMBER)
#undef MW_CURL_MEMBER
} mw_curl;

/* Safe from any thread. The library stays loaded and initialised until the process ends. */
mcpw_status mw_curl_load(const mw_curl **out, mcpw_error **error);
