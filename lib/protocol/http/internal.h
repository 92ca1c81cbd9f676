/* What http.c needs to run a transfer: its pool, its route, and words for its failure. */
#pragma once

#include "core/io/loop.h"
#include "core/os/curl.h"
#include "protocol/http/network.h"
#include "protocol/http/url.h"

/* The curl multi handle of a loop, which holds its connections and drives its transfers. */
typedef struct mw_http_pool mw_http_pool;

/* The loop's pool, which is made at first use. */
mcpw_status mw_http_pool_get(mw_http_pool **out, mcpw_loop *loop, mcpw_error **error);

typedef struct mw_transfer {
    CURL *easy;
    mw_link link;
    const char *trust_hint; /* what to say if a certificate is refused; static, or NULL */
    long tunnel_status;     /* the proxy's answer to CONNECT, or 0; set at the end */
    /* Called outside libcurl's frames, after mw_http_pool_discard(). */
    void (*on_end)(struct mw_transfer *transfer, CURLcode result);
} mw_transfer;

mcpw_status mw_http_pool_add(mw_http_pool *pool, mw_transfer *transfer, mcpw_error **error);
/* Take the transfer out, if it is in, and release its handle. */
void mw_http_pool_discard(mw_http_pool *pool, mw_transfer *transfer);

/* Set the URL, the proxy and the certificates. Returns false if memory ran out. */
bool mw_http_set_route(const mw_curl *curl, mw_transfer *transfer, const mcpw_context *ctx,
                       const mw_network *network, const mw_url *url);
/* Set the certificates. Returns what to say if one is refused, which is static, or NULL. */
const char *mw_http_set_trust(const mw_curl *curl, CURL *easy, mw_arena *arena,
                              const mcpw_context *ctx, const mw_network *network);
/* The proxy through which `url` is reached, without its login; or NULL. */
const char *mw_http_proxy_name(mw_arena *arena, const mw_network *network, const mw_url *url);

enum {
    MW_HTTP_PROXY_LOGIN = 407
};

typedef struct mw_http_outcome {
    const mw_transfer *transfer;
    const mw_url *url;
    const char *proxy; /* from mw_http_proxy_name() */
    CURLcode result;
    const char *detail; /* libcurl's own sentence */
    unsigned status;    /* of the response, or 0 */
} mw_http_outcome;

/* Fail in plain words unless the transfer got a response from its server. */
mcpw_status mw_http_check_outcome(const mw_http_outcome *outcome, mcpw_error **error);
