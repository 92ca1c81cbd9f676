/* Telling libcurl how to reach a URL, and whose certificates to trust on the way. */
#include "protocol/http/internal.h"

#include "core/base/error.h"
#include "core/os/descriptor.h"
#include "core/os/file.h"
#include "core/os/path.h"

/* These are numbers, since the libcurl that is loaded may be newer than its headers. */
enum {
    OPTION_CA_BLOB = 40000 + 309,                /* from 7.77 */
    OPTION_PROXY_CA_BLOB = 40000 + 310,          /* from 7.77 */
    INFO_DEFAULT_CA_FILE = CURLINFO_STRING + 61, /* from 7.84 */
    OPTION_QUICK_EXIT = CURLOPTTYPE_LONG + 322,  /* from 7.87 */
    BLOB_COPY = 1,
};

enum {
    LARGEST_CA_FILE = 4 << 20
};

/* This is struct curl_blob, which older headers lack. */
typedef struct blob {
    const void *data;
    size_t len;
    unsigned flags;
} blob;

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

static const char *system_ca_file(const mw_curl *curl, CURL *easy)
{
    const char *path = NULL;
    if (curl->easy_getinfo(easy, (CURLINFO)INFO_DEFAULT_CA_FILE, &path) == CURLE_OK)
        return path;
    static const char *const usual[] = {"/etc/ssl/certs/ca-certificates.crt",
                                        "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"};
    for (size_t i = 0; i < MW_COUNT(usual); i++)
        if (mw_file_kind_of(usual[i]) == MW_FILE_REGULAR)
            return usual[i];
    return NULL;
}

/* False if this libcurl cannot take certificates from memory. */
static bool trust_text(const mw_curl *curl, CURL *easy, mw_arena *arena, mw_str pem)
{
    blob text = {pem.ptr, pem.len, BLOB_COPY};
    CURLcode result = curl->easy_setopt(easy, (CURLoption)OPTION_CA_BLOB, &text);
    CURLcode proxy_result = curl->easy_setopt(easy, (CURLoption)OPTION_PROXY_CA_BLOB, &text);
    arena->failed |= result == CURLE_OUT_OF_MEMORY || proxy_result == CURLE_OUT_OF_MEMORY;
    return result == CURLE_OK;
}

static mw_str read_authorities(mw_arena *arena, const char *path)
{
    mw_str text = {0};
    mcpw_status status = path && mw_file_kind_of(path) == MW_FILE_REGULAR
                             ? mw_file_read(&text, arena, path, LARGEST_CA_FILE, NULL)
                             : MCPW_ERR_NOT_FOUND;
    arena->failed |= status == MCPW_ERR_MEMORY;
    return status == MCPW_OK ? text : MW_STR("");
}

/*
 * libcurl takes one file of authorities, so ours is the usual one and the extra one together. As in
 * Node, an extra file that cannot be used stops nothing. Returns the reason in that case.
 */
static const char *add_authorities(const mw_curl *curl, CURL *easy, mw_arena *arena,
                                   const char *usual_file, const char *extra_file)
{
    mw_str extra = read_authorities(arena, extra_file);
    if (!mw_find(extra, MW_STR("CERTIFICATE-----")))
        return "no PEM certificate can be read from the file that NODE_EXTRA_CA_CERTS names";
    mw_str usual = read_authorities(arena, usual_file ? usual_file : system_ca_file(curl, easy));
    const char *both = mw_format(arena, "%s\n%s", usual.ptr, extra.ptr);
    if (trust_text(curl, easy, arena, mw_cstr(both)))
        return NULL;
    return "this libcurl cannot add NODE_EXTRA_CA_CERTS, so name a whole bundle in SSL_CERT_FILE";
}

static void set_text(const mw_curl *curl, CURL *easy, mw_arena *arena, CURLoption option,
                     const char *value)
{
    arena->failed |= curl->easy_setopt(easy, option, value) == CURLE_OUT_OF_MEMORY;
}

/* An https proxy has settings of its own, so each is made twice. */
static const char *set_authorities(const mw_curl *curl, CURL *easy, mw_arena *arena,
                                   const mcpw_context *ctx, const mw_network *network)
{
    bool is_exclusive = network->only_authorities.len > 0;
    const char *file = NULL, *folder = NULL;
    if (network->ca_file && !is_exclusive)
        file = mw_path_resolve(arena, ctx->directory, network->ca_file);
    if (network->ca_folder && !is_exclusive)
        folder = mw_path_resolve(arena, ctx->directory, network->ca_folder);
    if (is_exclusive && !trust_text(curl, easy, arena, network->only_authorities))
        return "this libcurl cannot take npm's `ca` or `cafile`, so name the file in SSL_CERT_FILE";
    if (file) {
        set_text(curl, easy, arena, CURLOPT_CAINFO, file);
        set_text(curl, easy, arena, CURLOPT_PROXY_CAINFO, file);
    }
    if (folder || is_exclusive) {
        set_text(curl, easy, arena, CURLOPT_CAPATH, folder);
        set_text(curl, easy, arena, CURLOPT_PROXY_CAPATH, folder);
    }
    if (is_exclusive)
        return "check npm's `cafile` or `ca`, which replaces all other authorities";
    if (!network->extra_ca_file)
        return NULL;
    return add_authorities(curl, easy, arena, file,
                           mw_path_resolve(arena, ctx->directory, network->extra_ca_file));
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
        transfer->trust_hint = set_authorities(curl, easy, &arena, ctx, network);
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
