/* Getting, refreshing and revoking tokens (RFC 6749 sections 4.1.3 and 6, RFC 7009). */
#include "core/base/base64.h"
#include "core/base/error.h"
#include "core/os/file.h"
#include "protocol/oauth/form.h"
#include "protocol/oauth/signin.h"

static const char *basic_header(mw_signin *self)
{
    mw_auto(mw_buf) pair = {0};
    mw_form_escape(&pair, self->grant.client_id);
    mw_buf_putc(&pair, ':');
    mw_form_escape(&pair, self->grant.client_secret);
    const char *credentials = mw_base64_text(&self->arena, mw_buf_keep(&self->arena, &pair)).ptr;
    mw_signin_hide(self, credentials);
    return mw_format(&self->arena, "Authorization: Basic %s", credentials);
}

/* Post `form` as the grant's client. */
static mcpw_status post(mw_signin *self, const char *url, mw_buf *form, mw_step next,
                        mcpw_error **error)
{
    const mw_grant *grant = &self->grant;
    const char *headers[] = {"Content-Type: application/x-www-form-urlencoded", NULL, NULL};
    mw_signin_hide(self, grant->client_secret);
    if (grant->client_secret && mw_equal(grant->auth_method, "client_secret_basic")) {
        headers[1] = basic_header(self);
    } else {
        mw_form_add(form, "client_id", grant->client_id);
        if (!mw_equal(grant->auth_method, "none"))
            mw_form_add(form, "client_secret", grant->client_secret);
    }
    MW_TRY(mw_buf_status(form, error));
    mw_http_request request = {
        .method = "POST", .url = url, .headers = headers, .body = mw_buf_str(form)};
    return mw_signin_fetch(self, request, next, error);
}

static mcpw_status read_tokens(mw_signin *self, mcpw_error **error)
{
    mw_grant *grant = &self->grant;
    mw_str access = mw_string_bytes(mw_get(self->body, "access_token"));
    mw_str refresh = mw_string_bytes(mw_get(self->body, "refresh_token"));
    const char *scope = mw_string(mw_get(self->body, "scope"));
    if (!mw_is_visible(access))
        return mw_fail(error, MCPW_ERR_PROTOCOL, "the issuer's token cannot be sent in a header");
    /* Some issuers invent a type for plain bearer tokens, so only known other kinds are refused. */
    if (mw_is_listed_nocase(mw_string_bytes(mw_get(self->body, "token_type")), "DPoP PoP mac"))
        return mw_fail(error, MCPW_ERR_UNSUPPORTED, "the issuer's token is no bearer token");
    grant->access_token = access.ptr;
    grant->refresh_token = refresh.len > 0 ? refresh.ptr : grant->refresh_token;
    grant->scope = scope ? mw_scope_union(&self->arena, scope, NULL) : grant->scope;
    return mw_arena_status(&self->arena, error);
}

static mcpw_status keep(mw_signin *self, mcpw_error **error)
{
    MW_TRY(mw_store_write(&self->grant, self->path, error));
    return mw_signin_succeed(self);
}

static mcpw_status on_exchanged(mw_signin *self, mcpw_error **error)
{
    if (!mw_signin_got(self, "access_token"))
        return mw_signin_fail_response(self, "the issuer gave no token", error);
    MW_TRY(read_tokens(self, error));
    mw_signin_lock(self, keep);
    return MCPW_OK;
}

mcpw_status mw_token_exchange(mw_signin *self, const char *code, mcpw_error **error)
{
    mw_auto(mw_buf) form = {0};
    mw_form_add(&form, "grant_type", "authorization_code");
    mw_form_add(&form, "code", code);
    mw_form_add(&form, "code_verifier", self->verifier);
    mw_form_add(&form, "redirect_uri", self->redirect_uri);
    mw_form_add(&form, "resource", self->grant.resource);
    return post(self, self->grant.token_endpoint, &form, on_exchanged, error);
}

/* Entra ID takes `resource` in a sign-in, but not in a refresh. */
static bool blames_resource(const mw_signin *self)
{
    mw_str code = mw_string_bytes(mw_get(self->body, "error"));
    mw_str reason = mw_string_bytes(mw_get(self->body, "error_description"));
    return mw_is_listed(code, "invalid_target invalid_resource invalid_request") ||
           mw_find_nocase(reason, MW_STR("resource"));
}

static mcpw_status on_refreshed(mw_signin *self, mcpw_error **error)
{
    self->is_refreshing = false;
    if (mw_signin_got(self, "access_token")) {
        MW_TRY(read_tokens(self, error));
        return keep(self, error);
    }
    if (mw_signin_met_outage(self))
        return mw_signin_fail_response(self, "the issuer could not refresh the token", error);
    if (!self->grant.refreshes_without_resource && blames_resource(self)) {
        /* The new token is then for the resource that was granted (RFC 8707, section 2.2). */
        self->grant.refreshes_without_resource = true;
        return mw_token_refresh(self, error);
    }
    /* Only this answer says that the grant is dead. The client stays, for the next login. */
    if (mw_equal(mw_string(mw_get(self->body, "error")), "invalid_grant")) {
        self->grant.access_token = self->grant.refresh_token = NULL;
        MW_TRY(mw_store_write(&self->grant, self->path, error));
    }
    return mw_signin_ask(self, error);
}

mcpw_status mw_token_refresh(mw_signin *self, mcpw_error **error)
{
    mw_auto(mw_buf) form = {0};
    mw_form_add(&form, "grant_type", "refresh_token");
    mw_form_add(&form, "refresh_token", self->grant.refresh_token);
    if (!self->grant.refreshes_without_resource)
        mw_form_add(&form, "resource", self->grant.resource);
    self->is_refreshing = true;
    return post(self, self->grant.token_endpoint, &form, on_refreshed, error);
}

static mcpw_status on_revoked(mw_signin *self, MW_UNUSED mcpw_error **error)
{
    self->revoked = self->status == 200;
    return mw_signin_succeed(self);
}

mcpw_status mw_token_forget(mw_signin *self, mcpw_error **error)
{
    const mw_grant *grant = &self->grant;
    self->grant = self->stored;
    MW_TRY(mw_file_remove(self->path, error));
    mw_close(&self->lock);
    const char *token = grant->refresh_token ? grant->refresh_token : grant->access_token;
    if (!token || !grant->revocation_endpoint)
        return mw_signin_succeed(self);
    mw_auto(mw_buf) form = {0};
    mw_form_add(&form, "token", token);
    mw_form_add(&form, "token_type_hint", grant->refresh_token ? "refresh_token" : "access_token");
    return post(self, grant->revocation_endpoint, &form, on_revoked, error);
}
