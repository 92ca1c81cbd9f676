/* Reading the variables by which curl(1) and Node choose proxies and certificates. */
#include "protocol/http/network.h"

static const char *first_set(const mcpw_context *ctx, const char *const *environment,
                             const char *const *names)
{
    for (; *names; names++) {
        const char *value = mw_env_lookup(environment, mw_cstr(*names));
        value = value ? value : mw_getenv(ctx, *names);
        if (value && *value)
            return value;
    }
    return NULL;
}

mw_network mw_network_of(const mcpw_context *ctx, const char *const *environment)
{
#define FIRST_SET(...) first_set(ctx, environment, MW_WORDS(__VA_ARGS__))
    return (mw_network){
        .https_proxy = FIRST_SET("https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"),
        /* HTTP_PROXY is left out on purpose: a web server sets it from a request's Proxy header. */
        .http_proxy = FIRST_SET("http_proxy", "all_proxy", "ALL_PROXY"),
        .no_proxy = FIRST_SET("no_proxy", "NO_PROXY"),
        .ca_file = FIRST_SET("CURL_CA_BUNDLE", "SSL_CERT_FILE"),
        .ca_folder = FIRST_SET("SSL_CERT_DIR"),
        .extra_ca_file = FIRST_SET("NODE_EXTRA_CA_CERTS"),
    };
#undef FIRST_SET
}

mw_network mw_network_copy(mw_arena *arena, mw_network network)
{
    network.https_proxy = mw_strdup(arena, network.https_proxy);
    network.http_proxy = mw_strdup(arena, network.http_proxy);
    network.no_proxy = mw_strdup(arena, network.no_proxy);
    network.ca_file = mw_strdup(arena, network.ca_file);
    network.ca_folder = mw_strdup(arena, network.ca_folder);
    network.extra_ca_file = mw_strdup(arena, network.extra_ca_file);
    if (network.only_authorities.len > 0)
        network.only_authorities = mw_str_dup(arena, network.only_authorities);
    return network;
}
