/* Failures of the network and of proxies, in plain words. */
#include "protocol/http/internal.h"

#include "core/base/error.h"

/* This is a number, since the libcurl that is loaded may be newer than its headers. */
enum {
    RESULT_TOO_LARGE = 100 /* from 8.6 */
};

static const char proxy_hint[] =
    "check the proxy's address and your VPN, or list the host in no_proxy";

static const struct {
    CURLcode result;
    bool needs_detail;
    const char *what; /* the origin follows */
    const char *hint;
} failures[] = {
    {CURLE_COULDNT_RESOLVE_HOST, false, "cannot find the host of",
     "check the URL for a typo, and your network or VPN"},
    {CURLE_COULDNT_RESOLVE_PROXY, false, "cannot find the proxy for", proxy_hint},
    {CURLE_COULDNT_CONNECT, false, "cannot connect to",
     "start the server, or check the URL's port and your network"},
    {CURLE_PEER_FAILED_VERIFICATION, true, "cannot trust the certificate of",
     "if a private CA signed it, name that CA's file in NODE_EXTRA_CA_CERTS"},
    {CURLE_SSL_CACERT_BADFILE, true, "cannot read the CA file for",
     "check NODE_EXTRA_CA_CERTS, SSL_CERT_FILE and CURL_CA_BUNDLE"},
    {CURLE_SSL_CONNECT_ERROR, true, "cannot set up TLS with",
     "check that the server speaks https on this port"},
    {CURLE_BAD_CONTENT_ENCODING, true, "cannot unpack the response from",
     "look at the server's log"},
    {CURLE_GOT_NOTHING, false, "got no response from", "look at the server's log"},
    {CURLE_SEND_FAIL_REWIND, false, "got no response from",
     "the server may have acted on the request, so it was not sent again"},
    {CURLE_OK, true, "lost the connection to", "try again, or look at the server's log"},
};

static mcpw_status fail_at_proxy(mcpw_error **error, const mw_http_outcome *outcome, long status)
{
    bool wants_login = status == MW_HTTP_PROXY_LOGIN;
    mw_error_set(error, MCPW_ERR_CONNECTION, "the proxy %s %s %s (HTTP %ld)",
                 outcome->proxy ? outcome->proxy : "of your settings",
                 wants_login ? "wants a valid login for" : "does not connect to",
                 outcome->url->origin, status);
    mw_error_hint(error, "%s",
                  wants_login
                      ? "give the proxy's URL your user name and password, each percent-encoded"
                      : "check the URL, have the proxy allow the host, or list it in no_proxy");
    return MCPW_ERR_CONNECTION;
}

mcpw_status mw_http_check_outcome(const mw_http_outcome *outcome, mcpw_error **error)
{
    CURLcode result = outcome->result;
    const char *origin = outcome->url->origin, *proxy = outcome->proxy;
    if (result == CURLE_OUT_OF_MEMORY)
        return mw_fail_memory(error);
    /* libcurl 7 calls a refused tunnel a failure to receive, and libcurl 8 one to connect. */
    if (outcome->transfer->tunnel_status >= 300)
        return fail_at_proxy(error, outcome, outcome->transfer->tunnel_status);
    if (proxy && outcome->status == MW_HTTP_PROXY_LOGIN)
        return fail_at_proxy(error, outcome, outcome->status);
    if (result == CURLE_OK)
        return MCPW_OK;
    if ((int)result == RESULT_TOO_LARGE)
        return mw_fail(error, MCPW_ERR_LIMIT, "the exchange with %s passes a limit of libcurl: %s",
                       origin, outcome->detail);
    if (proxy && (result == CURLE_COULDNT_CONNECT || result == CURLE_COULDNT_RESOLVE_PROXY)) {
        mw_error_set(error, MCPW_ERR_CONNECTION, "cannot reach the proxy %s for %s", proxy, origin);
        mw_error_hint(error, "%s", proxy_hint);
        return MCPW_ERR_CONNECTION;
    }
    size_t i = 0;
    while (failures[i].result != result && failures[i].result != CURLE_OK)
        i++;
    /* Some of libcurl's sentences quote the proxy's whole URL, with its password. */
    bool has_detail = failures[i].needs_detail && !strchr(outcome->detail, '@');
    /* With Mbed TLS, some end in a line break. */
    mw_str detail = mw_trim(mw_cstr(has_detail ? outcome->detail : ""));
    mw_error_set(error, MCPW_ERR_CONNECTION, "%s %s%s%s%s%.*s", failures[i].what, origin,
                 proxy ? " through the proxy " : "", mw_cstr(proxy).ptr, has_detail ? ": " : "",
                 MW_STR_ARG(detail));
    bool is_about_trust =
        result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE;
    const char *hint = is_about_trust ? outcome->transfer->trust_hint : NULL;
    mw_error_hint(error, "%s", hint ? hint : failures[i].hint);
    return MCPW_ERR_CONNECTION;
}
