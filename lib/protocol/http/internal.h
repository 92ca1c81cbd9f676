/* What http.c needs to run a transfer: the pool of pool.c, and the settings of network.c. */
#pragma once

#include "core/io/loop.h"
#include "core/os/curl.h"
#include "protocol/http/url.h"

/* The curl multi handle of a loop, which holds its connections and drives its transfers. */
typedef struct mw_http_pool mw_http_pool;

/* The loop's pool, which is made at first use. */
mcpw_status mw_http_pool_get(mw_http_pool **out, mcpw_loop *loop, mcpw_error **error);

typedef struct mw_transfer {
    CURL *easy;
    mw_link link;
    /* Called outside libcurl's frames, after mw_http_pool_discard(). */
    void (*on_end)(struct mw_transfer *transfer, CURLcode result);
} mw_transfer;

mcpw_status mw_http_pool_add(mw_http_pool *pool, mw_transfer *transfer, mcpw_error **error);
/* Take the transfer out, if it is in, and release its handle. */
void mw_http_pool_discard(mw_http_pool *pool, mw_transfer *transfer);

/* Set the URL, the proxy and the certificates. Returns false if memory ran out. */
bool mw_http_set_route(const mw_curl *curl, CURL *easy, const mcpw_context *ctx, const mw_url *url);

/* Fail for libcurl's `result` in plain words. `detail` is its own sentence. */
mcpw_status mw_http_fail(mcpw_error **error, const mcpw_context *ctx, const mw_url *url,
                         CURLcode result, const char *detail);
