/* Finding a server's issuer (RFC 9728), and that issuer's endpoints (RFC 8414). */
#include "core/base/error.h"
#include "protocol/oauth/signin.h"

#define OPENID_METADATA "/.well-known/openid-configuration"

bool mw_issuer_lists(const mw_signin *self, const char *key, const char *value)
{
    return mw_has_string(mw_get(self->issuer_metadata, key), mw_cstr(value));
}

static mcpw_status check(mw_signin *self, mw_address *address, const char *text, const char *what,
                         mcpw_error **error)
{
    return mw_address_parse(address, &self->arena, text, &self->server, what, error);
}

static mcpw_status try_next(mw_signin *self, mw_step next, mcpw_error **error)
{
    return mw_signin_fetch(self, (mw_http_request){.url = *self->candidates++}, next, error);
}

/* Some servers answer any path with 200 and JSON of their own. */
static bool has_found(mw_signin *self, const char *key)
{
    self->outage = mw_signin_met_outage(self) ? self->status : self->outage;
    return mw_signin_got(self, key);
}

static mcpw_status read_endpoints(mw_signin *self, mcpw_error **error)
{
    const struct {
        const char *key;
        const char **url;
        bool required;
    } endpoints[] = {
        {"token_endpoint", &self->grant.token_endpoint, true},
        {"revocation_endpoint", &self->grant.revocation_endpoint, false},
        {"registration_endpoint", &self->registration_endpoint, false},
    };
    for (size_t i = 0; i < MW_COUNT(endpoints); i++) {
        const char *url = mw_string(mw_get(self->issuer_metadata, endpoints[i].key));
        mw_address address;
        if (!endpoints[i].required && mw_cstr(url).len == 0)
            continue;
        MW_TRY(check(self, &address, url, endpoints[i].key, error));
        *endpoints[i].url = address.url.text;
    }
    const char *key = "authorization_endpoint";
    return check(self, &self->authorization_endpoint, mw_string(mw_get(self->issuer_metadata, key)),
                 key, error);
}

/* Issuers must be equal byte for byte, but for a final slash, which the metadata's URL drops. */
static bool is_same_issuer(mw_str a, mw_str b)
{
    a.len -= mw_ends_with(a, "/");
    b.len -= mw_ends_with(b, "/");
    return mw_str_equal(a, b);
}

/* Anyone can publish metadata in an issuer's name, so the name counts only with its source. */
bool mw_issuer_is_known(const mw_signin *self)
{
    const mw_grant *grant = &self->grant;
    return mw_equal(self->stored.issuer, grant->issuer) &&
           (!grant->issuer_source || mw_equal(self->stored.issuer_source, grant->issuer_source));
}

static mcpw_status settle_issuer(mw_signin *self, mcpw_error **error)
{
    const mcpw_oauth_options *options = &self->options;
    const char *source = self->grant.issuer;
    const char *name = mw_string(mw_get(self->issuer_metadata, "issuer"));
    mw_address named;
    MW_TRY(check(self, &named, name, "the issuer", error));
    self->grant.issuer = name;
    /* Unless resource metadata gave the issuer's name, only its origin can be compared. */
    if (self->resource_metadata && !options->issuer_metadata_url
            ? is_same_issuer(mw_cstr(source), mw_cstr(name))
            : mw_url_same_origin(&self->issuer.url, &named.url))
        return MCPW_OK;
    self->grant.issuer_source = source;
    if (options->issuer_metadata_url || mw_issuer_is_known(self) ||
        is_same_issuer(mw_cstr(options->accept_issuer), mw_cstr(name)))
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_PROTOCOL, "the metadata of %s is that of another issuer, %s",
                 mw_signin_quote(self, source), mw_signin_quote(self, name));
    mw_error_hint(
        error,
        "if you know that both are one provider, add `--accept-issuer %s` to this server's login",
        mw_signin_quote_word(self, name));
    return MCPW_ERR_PROTOCOL;
}

static mcpw_status settle_pkce(mw_signin *self, mcpw_error **error)
{
    const char *key = "code_challenge_methods_supported";
    if (mw_issuer_lists(self, key, "S256"))
        return MCPW_OK;
    const char *issuer = mw_signin_quote(self, self->grant.issuer);
    if (mw_first(mw_get(self->issuer_metadata, key)))
        return mw_fail(error, MCPW_ERR_PROTOCOL, "%s does not offer PKCE with S256", issuer);
    self->grant.assumes_pkce =
        self->options.assume_pkce || (self->stored.assumes_pkce && mw_issuer_is_known(self));
    if (self->grant.assumes_pkce)
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_PROTOCOL, "%s does not say that it offers PKCE with S256", issuer);
    mw_error_hint(error, "if you know that it does, as Entra ID and Cognito do, add "
                         "`--assume-pkce` to this server's login");
    return MCPW_ERR_PROTOCOL;
}

static mcpw_status read_issuer(mw_signin *self, mcpw_error **error)
{
    self->issuer_metadata = self->body;
    MW_TRY(settle_issuer(self, error));
    MW_TRY(settle_pkce(self, error));
    MW_TRY(read_endpoints(self, error));
    return mw_identify(self, error);
}

/* Revision 2025-03-26 has fixed paths for a server without any metadata. */
static mcpw_status assume_endpoints(mw_signin *self, mcpw_error **error)
{
    const char *root = self->server.root;
    self->grant.token_endpoint = mw_format(&self->arena, "%s/token", root);
    self->registration_endpoint = mw_format(&self->arena, "%s/register", root);
    MW_TRY(check(self, &self->authorization_endpoint, mw_format(&self->arena, "%s/authorize", root),
                 "the server", error));
    return mw_identify(self, error);
}

static mcpw_status on_issuer(mw_signin *self, mcpw_error **error)
{
    if (has_found(self, "issuer"))
        return read_issuer(self, error);
    if (*self->candidates)
        return try_next(self, on_issuer, error);
    if (self->outage) {
        self->status = self->outage;
        self->body = NULL;
        return mw_signin_fail_response(self, "the sign-in's metadata could not be read", error);
    }
    if (self->options.issuer_metadata_url)
        return mw_fail(error, MCPW_ERR_PROTOCOL, "there is no issuer's metadata at %s (HTTP %u)",
                       mw_signin_quote(self, self->grant.issuer), self->status);
    /* A server that names its metadata is too new for fixed paths, which promise no PKCE. */
    if (self->resource_metadata || self->challenge.resource_metadata)
        return mw_fail(error, MCPW_ERR_PROTOCOL, "the issuer %s has no metadata (HTTP %u)",
                       mw_signin_quote(self, self->grant.issuer), self->status);
    if (self->request.is_unasked)
        return mw_fail(error, MCPW_ERR_UNSUPPORTED,
                       "the server neither asks for sign-in nor offers it");
    return assume_endpoints(self, error);
}

static mcpw_status look_up_issuer(mw_signin *self, const char *name, mcpw_error **error)
{
    mw_arena *arena = &self->arena;
    const char *given = self->options.issuer_metadata_url;
    self->grant.issuer = given ? given : name;
    MW_TRY(check(self, &self->issuer, self->grant.issuer, "the issuer", error));
    const char *root = self->issuer.root;
    const char *path = self->issuer.path;
    const char *urls[] = {
        mw_format(arena, "%s" MW_ISSUER_METADATA "%s", root, path),
        mw_format(arena, "%s" OPENID_METADATA "%s", root, path),
        *path ? mw_format(arena, "%s%s" OPENID_METADATA, root, path) : NULL,
        NULL,
    };
    self->candidates = mw_strv_dup(arena, given ? MW_WORDS(given) : urls);
    MW_TRY(mw_arena_status(arena, error));
    return try_next(self, on_issuer, error);
}

static mcpw_status settle_resource(mw_signin *self, mcpw_error **error)
{
    const char *name = mw_string(mw_get(self->resource_metadata, "resource"));
    self->grant.resource = self->options.resource ? self->options.resource : name;
    if (self->options.resource || (name && mw_equal(name, self->stored.resource)))
        return MCPW_OK;
    mw_address resource;
    mcpw_status status = check(self, &resource, name, "the server's resource", error);
    if (status == MCPW_OK && !mw_address_covers(&resource, &self->server))
        status = mw_fail(error, MCPW_ERR_PROTOCOL,
                         "the server asks for a token that is meant for another resource, %s",
                         mw_signin_quote(self, name));
    if (status == MCPW_ERR_PROTOCOL && name)
        mw_error_hint(error,
                      "if this server may have your token for that resource, add `--resource %s` "
                      "to its login",
                      mw_signin_quote_word(self, name));
    return status;
}

static mcpw_status read_resource(mw_signin *self, mcpw_error **error)
{
    self->resource_metadata = self->body;
    MW_TRY(settle_resource(self, error));
    const mw_grant *stored = &self->stored;
    const char *earlier = stored->issuer_source ? stored->issuer_source : stored->issuer;
    const mw_node *issuers = mw_get(self->body, "authorization_servers");
    const char *issuer = mw_string(mw_first(issuers));
    mw_each_child(item, issuers)
        if (earlier && is_same_issuer(mw_string_bytes(item), mw_cstr(earlier)))
            issuer = earlier;
    return look_up_issuer(self, issuer ? issuer : self->server.root, error);
}

static mcpw_status on_resource(mw_signin *self, mcpw_error **error)
{
    if (has_found(self, "resource"))
        return read_resource(self, error);
    if (*self->candidates)
        return try_next(self, on_resource, error);
    const char *own = mw_format(&self->arena, "%s%s", self->server.root, self->server.path);
    self->grant.resource = self->options.resource ? self->options.resource : own;
    return look_up_issuer(self, self->server.root, error);
}

mcpw_status mw_find_issuer(mw_signin *self, mcpw_error **error)
{
    mw_arena *arena = &self->arena;
    const mw_address *server = &self->server;
    mw_strings urls = {0};
    if (self->challenge.resource_metadata) {
        mw_address named;
        MW_TRY(
            check(self, &named, self->challenge.resource_metadata, "the server's metadata", error));
        mw_push(arena, &urls, named.url.text);
    }
    if (*server->path)
        mw_push(arena, &urls,
                mw_format(arena, "%s" MW_RESOURCE_METADATA "%s", server->root, server->path));
    mw_push(arena, &urls, mw_format(arena, "%s" MW_RESOURCE_METADATA, server->root));
    self->candidates = mw_strv(&urls);
    return try_next(self, on_resource, error);
}
