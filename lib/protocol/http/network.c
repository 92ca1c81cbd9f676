/* Proxies and certificates by the variables that curl(1) reads, and network failures in words. */
#include "protocol/http/internal.h"

#include "core/base/error.h"
#include "core/os/descriptor.h"

/* These are numbers, since the libcurl that is loaded may be newer than its headers. */
enum {
    OPTION_QUICK_EXIT = CURLOPTTYPE_LONG + 322, /* from 7.87 */
    RESULT_TOO_LARGE = 100,                     /* from 8.6 */
};

static const char *either(const mcpw_context *ctx, const char *name, const char *other)
{
    const char *value = mw_getenv(ctx, name);
    return value ? value : mw_getenv(ctx, other);
}

static const char *proxy_for(const mcpw_context *ctx, const mw_url *url)
{
    if (url->is_loopback)
        return NULL;
    /* HTTP_PROXY is left out on purpose: a web server sets it from a request's Proxy header. */
    const char *proxy =
        url->is_https ? either(ctx, "https_proxy", "HTTPS_PROXY") : mw_getenv(ctx, "http_proxy");
    return proxy ? proxy : either(ctx, "all_proxy", "ALL_PROXY");
}

static int on_new_socket(MW_UNUSED void *data, curl_socket_t fd, MW_UNUSED curlsocktype purpose)
{
    mw_fd_close_on_exec(fd);
    return CURL_SOCKOPT_OK;
}

bool mw_http_set_route(const mw_curl *curl, CURL *easy, const mcpw_context *ctx, const mw_url *url)
{
    const char *proxy = proxy_for(ctx, url);
    const char *no_proxy = either(ctx, "no_proxy", "NO_PROXY");
    const char *ca_file = either(ctx, "CURL_CA_BUNDLE", "SSL_CERT_FILE");
    const char *ca_folder = mw_getenv(ctx, "SSL_CERT_DIR");
    const struct {
        CURLoption option;
        const char *value;
    } settings[] = {
        {CURLOPT_URL, url->text},
        /* Unset, these two would make libcurl read the environment of the process. */
        {CURLOPT_PROXY, proxy ? proxy : ""},
        {CURLOPT_NOPROXY, no_proxy ? no_proxy : ""},
        {CURLOPT_CAINFO, ca_file},
        {CURLOPT_CAPATH, ca_folder},
        /* An https proxy has settings of its own. */
        {CURLOPT_PROXY_CAINFO, ca_file},
        {CURLOPT_PROXY_CAPATH, ca_folder},
    };
    for (size_t i = 0; i < MW_COUNT(settings); i++)
        if (settings[i].value &&
            curl->easy_setopt(easy, settings[i].option, settings[i].value) == CURLE_OUT_OF_MEMORY)
            return false;
    /* We treat such a name as this machine's, but libcurl before 7.85 would ask DNS for it. */
    static char any_to_localhost[] = "::localhost:";
    static struct curl_slist to_localhost = {.data = any_to_localhost};
    if (url->is_loopback && strstr(url->origin, ".localhost:"))
        curl->easy_setopt(easy, CURLOPT_CONNECT_TO, &to_localhost);
    curl->easy_setopt(easy, CURLOPT_SOCKOPTFUNCTION, on_new_socket);
    curl->easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl->easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
    curl->easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    /* Otherwise cancelling a transfer waits for its name look-up, and the whole loop with it. */
    curl->easy_setopt(easy, (CURLoption)OPTION_QUICK_EXIT, 1L);
    return true;
}

static const struct {
    CURLcode result;
    bool needs_detail;
    const char *what; /* the origin follows */
    const char *hint;
} failures[] = {
    {CURLE_COULDNT_RESOLVE_HOST, false, "cannot find the host of",
     "check the URL for a typo, and your network or VPN"},
    {CURLE_COULDNT_RESOLVE_PROXY, false, "cannot find the proxy for",
     "check the https_proxy, http_proxy and all_proxy variables"},
    {CURLE_COULDNT_CONNECT, false, "cannot connect to",
     "start the server, or check the URL's port and your network"},
    {CURLE_PEER_FAILED_VERIFICATION, true, "cannot trust the certificate of",
     "if a private CA signed it, name that CA's file in SSL_CERT_FILE"},
    {CURLE_SSL_CACERT_BADFILE, true, "cannot read the CA file for",
     "check SSL_CERT_FILE and CURL_CA_BUNDLE"},
    {CURLE_SSL_CONNECT_ERROR, true, "cannot set up TLS with",
     "check that the server speaks https on this port"},
    {CURLE_BAD_CONTENT_ENCODING, true, "cannot unpack the response from",
     "look at the server's log"},
    {CURLE_GOT_NOTHING, false, "got no response from", "look at the server's log"},
    {CURLE_SEND_FAIL_REWIND, false, "got no response from",
     "the server may have acted on the request, so it was not sent again"},
    {CURLE_OK, true, "lost the connection to", "try again, or look at the server's log"},
};

mcpw_status mw_http_fail(mcpw_error **error, const mcpw_context *ctx, const mw_url *url,
                         CURLcode result, const char *detail)
{
    if (result == CURLE_OUT_OF_MEMORY)
        return mw_fail_memory(error);
    if ((int)result == RESULT_TOO_LARGE)
        return mw_fail(error, MCPW_ERR_LIMIT, "the exchange with %s passes a limit of libcurl: %s",
                       url->origin, detail);
    size_t i = 0;
    while (failures[i].result != result && failures[i].result != CURLE_OK)
        i++;
    bool needs_detail = failures[i].needs_detail;
    mw_error_set(error, MCPW_ERR_CONNECTION, "%s %s%s%s", failures[i].what, url->origin,
                 needs_detail ? ": " : "", needs_detail ? detail : "");
    mw_error_hint(error, "%s%s", failures[i].hint,
                  proxy_for(ctx, url) ? " (the environment names a proxy)" : "");
    return MCPW_ERR_CONNECTION;
}
