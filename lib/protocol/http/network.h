/* The way from a transfer to its server: proxies, certificates, and what can go wrong. */
#pragma once

#include "core/os/context.h"
#include "core/os/curl.h"
#include "protocol/http/url.h"

/* False if memory ran out. */
bool mw_http_set_route(const mw_curl *curl, CURL *easy, const mcpw_context *ctx, const mw_url *url);

/* Fail for libcurl's `result` in plain words. `detail` is its own sentence. */
mcpw_status mw_http_fail(mcpw_error **error, const mcpw_context *ctx, const mw_url *url,
                         CURLcode result, const char *detail);
