/* Who we are to an issuer: a preconfigured client, a metadata URL, or a registration (RFC 7591). */
#include "core/base/error.h"
#include "core/doc/value.h"
#include "protocol/oauth/signin.h"

static const char methods_key[] = "token_endpoint_auth_methods_supported";
static const char own_client_hint[] =
    "register a client with the provider and pass --client-id, or give the entry a token in an "
    "Authorization header";

/* Basic is the default of RFC 8414. */
static const char *secret_method(const mw_signin *self)
{
    bool needs_post = mw_issuer_lists(self, methods_key, "client_secret_post") &&
                      !mw_issuer_lists(self, methods_key, "client_secret_basic");
    return needs_post ? "client_secret_post" : "client_secret_basic";
}

static mcpw_status act_as(mw_signin *self, const char *id, const char *secret, const char *method,
                          mcpw_error **error)
{
    mw_grant *grant = &self->grant;
    grant->client_id = id;
    grant->client_secret = mw_cstr(secret).len > 0 ? secret : NULL;
    grant->auth_method = !grant->client_secret ? "none" : method ? method : secret_method(self);
    return mw_authorize(self, error);
}

static mcpw_status on_registered(mw_signin *self, mcpw_error **error)
{
    const char *id = mw_string(mw_get(self->body, "client_id"));
    if (mw_signin_got(self, "client_id") && id)
        return act_as(self, id, mw_string(mw_get(self->body, "client_secret")),
                      mw_string(mw_get(self->body, "token_endpoint_auth_method")), error);
    mcpw_status status = mw_signin_fail_response(self, "the issuer registered no client", error);
    if (status == MCPW_ERR_AUTH)
        mw_error_hint(error, "%s", own_client_hint);
    return status;
}

/* We register at each sign-in, as an issuer that has forgotten a client tells only the browser. */
static mcpw_status register_client(mw_signin *self, mcpw_error **error)
{
    bool is_public =
        mw_issuer_lists(self, methods_key, "none") || !mw_get(self->issuer_metadata, methods_key);
    json_t *client = json_pack(
        "{ss ss s[s] s[ss] s[s] ss ss*}", "client_name", "mcpw", "application_type", "native",
        "redirect_uris", self->redirect_uri, "grant_types", "authorization_code", "refresh_token",
        "response_types", "code", "token_endpoint_auth_method",
        is_public ? "none" : secret_method(self), "scope", self->grant.scope);
    mw_auto(mw_buf) body = {0};
    mw_value_write(&body, client);
    MW_TRY(mw_buf_status(&body, error));
    mw_http_request request = {
        .method = "POST",
        .url = self->registration_endpoint,
        .headers = (const char *const[]){"Content-Type: application/json", NULL},
        .body = mw_buf_str(&body),
    };
    return mw_signin_fetch(self, request, on_registered, error);
}

/* The options come first, and `uri` and `port` fill in what they leave open. */
static mcpw_status choose_redirect(const mw_signin *self, mw_redirect *redirect, const char *uri,
                                   uint32_t port, mcpw_error **error)
{
    const mcpw_oauth_options *options = &self->options;
    uri = options->redirect_uri ? options->redirect_uri : uri;
    port = options->port ? options->port : port;
    MW_TRY(mw_redirect_parse(redirect, uri ? uri : MW_DEFAULT_REDIRECT, error));
    if (port && !(options->redirect_uri && redirect->port))
        redirect->port = port;
    return MCPW_OK;
}

static const char *name_issuer(mw_signin *self, const mw_grant *grant)
{
    return mw_signin_quote(self, grant->issuer_source ? grant->issuer_source : grant->issuer);
}

static mcpw_status use_preconfigured(mw_signin *self, const char *id, mcpw_error **error)
{
    const mcpw_oauth_options *options = &self->options;
    const mw_grant *stored = &self->stored;
    bool is_known = stored->is_preconfigured && mw_equal(id, stored->client_id);
    if (is_known && !mw_issuer_is_known(self)) {
        mw_error_set(error, MCPW_ERR_AUTH, "the client belongs to %s, but the server now uses %s",
                     name_issuer(self, stored), name_issuer(self, &self->grant));
        mw_error_hint(error, "if that is right, run `mcpw logout` for this server first");
        return MCPW_ERR_AUTH;
    }
    const char *secret = options->client_secret;
    self->grant.is_preconfigured = true;
    mw_redirect redirect;
    MW_TRY(choose_redirect(self, &redirect,
                           is_known ? stored->redirect : self->request.usual_redirect,
                           is_known ? stored->port : 0, error));
    self->grant.redirect = mw_format(&self->arena, "%s%s", redirect.root, redirect.path);
    self->grant.port = redirect.port;
    MW_TRY(mw_authorize_prepare(self, redirect, error));
    return act_as(self, id, secret || !is_known ? secret : stored->client_secret, NULL, error);
}

mcpw_status mw_identify(mw_signin *self, mcpw_error **error)
{
    const mcpw_oauth_options *options = &self->options;
    bool takes_url =
        options->client_metadata_url &&
        mw_is_true(mw_get(self->issuer_metadata, "client_id_metadata_document_supported"));
    if (options->client_id)
        return use_preconfigured(self, options->client_id, error);
    if (!takes_url && self->stored.is_preconfigured && mw_issuer_is_known(self))
        return use_preconfigured(self, self->stored.client_id, error);
    mw_redirect redirect;
    MW_TRY(choose_redirect(self, &redirect, NULL, 0, error));
    MW_TRY(mw_authorize_prepare(self, redirect, error));
    if (takes_url)
        return act_as(self, options->client_metadata_url, NULL, NULL, error);
    if (self->registration_endpoint)
        return register_client(self, error);
    mw_error_set(error, MCPW_ERR_AUTH, "%s does not register clients on request",
                 mw_signin_quote(self, self->grant.issuer));
    mw_error_hint(error, "%s", own_client_hint);
    return MCPW_ERR_AUTH;
}
