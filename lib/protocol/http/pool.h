/* The curl multi handle of a loop, which holds its connections and drives its transfers. */
#pragma once

#include "core/io/loop.h"
#include "core/os/curl.h"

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
