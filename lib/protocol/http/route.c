/* Telling libcurl how to reach a URL. */
#include "protocol/http/internal.h"

#include "core/base/error.h"
#include "core/os/descriptor.h"

/* This is a number, since the libcurl that is loaded may be newer than its headers. */
enum {
    OPTION_QUICK_EXIT = CURLOPTTYPE_LONG + 322 /* from 7.87 */
};

static const char *proxy_for(const mw_network *network, const mw_url *url)
{
    if (url->is_loopback && !network->proxies_loopback)
        return NULL;
    return url->is_https ? network->https_proxy : network->http_proxy;
}

/* libcurl decides, but does not tell. A range of addresses is taken to cover any address. */
static bool may_be_exempt(const char *no_proxy, const mw_url *url)
{
    mw_str host = mw_str_between(strstr(url->origin, "//") + 2, strrchr(url->origin, ':'));
    if (*host.ptr == '[')
        host = (mw_str){host.ptr + 1, host.len - 2};
    bool is_address = mw_is_digit(host.ptr[host.len - 1]) || mw_find(host, MW_STR(":"));
    for (mw_str rest = mw_cstr(no_proxy), item; mw_split(&rest, ',', &item);) {
        item = mw_trim(item);
        item = mw_str_skip(item, mw_starts_with(item, "."));
        mw_str end = mw_str_skip(host, host.len - MW_MIN(host.len, item.len));
        if (mw_str_is(item, "*") || (is_address && mw_find(item, MW_STR("/"))) ||
            (mw_str_equal_nocase(end, item) && (end.ptr == host.ptr || end.ptr[-1] == '.')))
            return true;
    }
    return false;
}

const char *mw_http_proxy_name(mw_arena *arena, const mw_network *network, const mw_url *url)
{
    const char *proxy = proxy_for(network, url);
    if (!proxy || may_be_exempt(network->no_proxy, url))
        return NULL;
    /* No parser is asked, since a password may be the very reason why the URL does not parse. */
    mw_str scheme = mw_span(mw_cstr(proxy), mw_is_alnum, "");
    scheme.len = mw_starts_with(mw_cstr(proxy + scheme.len), "://") ? scheme.len + 3 : 0;
    const char *login_end = strrchr(proxy, '@');
    mw_str host = mw_until(mw_cstr(login_end ? login_end + 1 : proxy + scheme.len), "/?#");
    return mw_format(arena, "%.*s%.*s", MW_STR_ARG(scheme), MW_STR_ARG(host));
}

static void set_text(const mw_curl *curl, CURL *easy, mw_arena *arena, CURLoption option,
                     const char *value)
{
    arena->failed |= curl->easy_setopt(easy, option, value) == CURLE_OUT_OF_MEMORY;
}

static int on_new_socket(MW_UNUSED void *data, curl_socket_t fd, MW_UNUSED curlsocktype purpose)
{
    mw_fd_close_on_exec(fd);
    return CURL_SOCKOPT_OK;
}

bool mw_http_set_route(const mw_curl *curl, mw_transfer *transfer, const mcpw_context *ctx,
                       const mw_network *network, const mw_url *url)
{
    mw_auto(mw_arena) arena = {0};
    CURL *easy = transfer->easy;
    mw_str proxy = mw_cstr(proxy_for(network, url));
    set_text(curl, easy, &arena, CURLOPT_URL, url->text);
    /* Unset, these two would make libcurl read the environment of the process. */
    set_text(curl, easy, &arena, CURLOPT_PROXY, proxy.ptr);
    set_text(curl, easy, &arena, CURLOPT_NOPROXY, mw_cstr(network->no_proxy).ptr);
    if (url->is_https || mw_starts_with_nocase(proxy, "https:"))
        transfer->trust_hint = mw_http_set_trust(curl, easy, &arena, ctx, network);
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
    return !arena.failed;
}
