/* Getting a code through the browser, with PKCE (RFC 7636), `resource` and `iss` (RFC 9207). */
#include "core/base/error.h"
#include "core/os/random.h"
#include "protocol/oauth/form.h"
#include "protocol/oauth/signin.h"

#include <sha2.h>

static const char *choose_scope(mw_signin *self)
{
    mw_arena *arena = &self->arena;
    const mw_grant *stored = &self->stored;
    const char *scope = self->options.scope;
    if (!scope || self->challenge.lacks_scope)
        scope = mw_scope_union(arena, scope, self->challenge.scope);
    if (!scope)
        scope = mw_scope_join(arena, mw_get(self->resource_metadata, "scopes_supported"));
    /* A login that names its scopes may narrow them; anything else keeps what was granted. */
    bool is_exact = self->options.scope && !self->challenge.lacks_scope;
    const char *earlier = NULL;
    if (!is_exact && mw_issuer_is_known(self))
        earlier = mw_scope_union(arena, stored->scope, stored->wanted_scope);
    scope = mw_scope_union(arena, earlier, scope);
    /* Asking for offline access alone would replace the issuer's default scopes. */
    if (scope && mw_issuer_lists(self, "scopes_supported", "offline_access"))
        scope = mw_scope_union(arena, scope, "offline_access");
    return scope;
}

static mcpw_status make_secret(mw_signin *self, const char **out, mcpw_error **error)
{
    char bytes[32];
    MW_TRY(mw_random(bytes, sizeof bytes, error));
    *out = mw_base64url(&self->arena, (mw_str){bytes, sizeof bytes});
    mw_signin_hide(self, *out);
    return MCPW_OK;
}

static const char *code_challenge(mw_signin *self)
{
    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA2_CTX hash;
    SHA256Init(&hash);
    SHA256Update(&hash, (const uint8_t *)self->verifier, strlen(self->verifier));
    SHA256Final(digest, &hash);
    return mw_base64url(&self->arena, (mw_str){(const char *)digest, sizeof digest});
}

static const char *returned(mw_signin *self, const char *name)
{
    return mw_form_get(&self->arena, mw_cstr(self->returned), name);
}

static mcpw_status check_issuer(mw_signin *self, mcpw_error **error)
{
    const char *issuer = returned(self, "iss");
    const char *promise = "authorization_response_iss_parameter_supported";
    if (issuer ? mw_equal(issuer, self->grant.issuer) || mw_equal(issuer, self->grant.issuer_source)
               : !mw_is_true(mw_get(self->issuer_metadata, promise)))
        return MCPW_OK;
    return mw_fail(error, MCPW_ERR_PROTOCOL, "the browser came back from %s, not from %s",
                   issuer ? mw_signin_quote(self, issuer) : "an unnamed issuer",
                   mw_signin_quote(self, self->grant.issuer));
}

static mcpw_status read_return(mw_signin *self, mcpw_error **error)
{
    if (!self->returned)
        return mw_fail(error, MCPW_ERR_TIMEOUT, "the browser did not come back within %u ms",
                       self->options.timeout_ms);
    const char *code = returned(self, "code");
    mw_signin_hide(self, code);
    MW_TRY(check_issuer(self, error));
    const char *refusal = returned(self, "error");
    if (code && !refusal)
        return mw_token_exchange(self, code, error);
    const char *reason = returned(self, "error_description");
    mw_error_set(error, MCPW_ERR_AUTH, "the sign-in was refused (%s%s%s)",
                 mw_signin_quote(self, refusal ? refusal : "no code"), reason ? ": " : "",
                 mw_signin_quote(self, reason));
    if (mw_equal(refusal, "invalid_target"))
        mw_error_hint(error, "give the provider's name for this server with --resource URI");
    return MCPW_ERR_AUTH;
}

static void on_return(mw_callback *callback, mw_str query)
{
    mw_signin *self = MW_CONTAINER(callback, mw_signin, callback);
    self->arena.failed |= !query.ptr;
    self->returned = query.ptr ? mw_str_dup(&self->arena, query).ptr : NULL;
    mw_signin_after(self, 0, read_return);
}

mcpw_status mw_authorize_prepare(mw_signin *self, mw_redirect redirect, mcpw_error **error)
{
    self->grant.scope = choose_scope(self);
    self->callback.path = *redirect.path ? redirect.path : "/";
    self->callback.on_return = on_return;
    MW_TRY(make_secret(self, &self->callback.state, error));
    MW_TRY(make_secret(self, &self->verifier, error));
    MW_TRY(mw_callback_open(&self->callback, self->loop, &redirect.port, error));
    self->redirect_uri =
        mw_format(&self->arena, "%s:%u%s", redirect.root, redirect.port, redirect.path);
    return mw_arena_status(&self->arena, error);
}

/*
 * Without prompt=consent, an OpenID provider ignores offline_access and gives no refresh token
 * (OpenID Connect Core, section 11). Entra ID does not need it, and would then stop every user who
 * may not consent. Its metadata is known by a member of its own.
 */
static bool needs_consent_prompt(mw_signin *self, mw_str query)
{
    return mw_is_listed(MW_STR("offline_access"), mw_cstr(self->grant.scope).ptr) &&
           !mw_get(self->issuer_metadata, "cloud_instance_name") &&
           !mw_form_get(&self->arena, query, "prompt");
}

mcpw_status mw_authorize(mw_signin *self, mcpw_error **error)
{
    const mw_address *endpoint = &self->authorization_endpoint;
    mw_auto(mw_buf) query = {0};
    mw_buf_add(&query, mw_str_skip(mw_cstr(endpoint->query), 1));
    if (needs_consent_prompt(self, mw_buf_str(&query)))
        mw_form_add(&query, "prompt", "consent");
    mw_form_add(&query, "response_type", "code");
    mw_form_add(&query, "client_id", self->grant.client_id);
    mw_form_add(&query, "redirect_uri", self->redirect_uri);
    mw_form_add(&query, "scope", self->grant.scope);
    mw_form_add(&query, "resource", self->grant.resource);
    mw_form_add(&query, "state", self->callback.state);
    mw_form_add(&query, "code_challenge", code_challenge(self));
    mw_form_add(&query, "code_challenge_method", "S256");
    const char *url = mw_format(&self->arena, "%.*s?%s", (int)strcspn(endpoint->url.text, "?#"),
                                endpoint->url.text, mw_buf_keep(&self->arena, &query).ptr);
    MW_TRY(mw_arena_status(&self->arena, error));
    mw_signin_hide(self, self->grant.client_secret);
    mw_signin_after(self, self->options.timeout_ms, read_return);
    if (self->options.open_url(self->options.data, url))
        return MCPW_OK;
    return mw_fail(error, MCPW_ERR_CALLBACK, "the sign-in page could not be opened");
}
