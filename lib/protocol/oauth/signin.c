/* The life of a sign-in: running its steps, and choosing the first. */
#include "protocol/oauth/signin.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/os/clock.h"
#include "core/os/file.h"
#include "core/os/process.h"
#include "core/shell/shell.h"
#include "protocol/oauth/form.h"

enum {
    REQUEST_MS = 20 * 1000,
    LOCK_MS = 3 * REQUEST_MS,
    LOCK_POLL_MS = 20,
    GRACE_MS = 3 * 1000, /* for a refresh, once the context is cancelled */
    USER_MS = 5 * 60 * 1000,
    LARGEST_RESPONSE = 1 << 20,
    LONGEST_QUOTE = 200,
};

static void report_and_free(mw_timer *timer)
{
    mw_signin *self = MW_CONTAINER(timer, mw_signin, timer);
    if (self->request.on_done)
        self->request.on_done(self->request.data, self, self->failure);
    mw_loop_release(self->loop);
    mcpw_error_free(self->failure);
    mw_arena_cleanup(&self->arena);
    free(self);
}

static void end(mw_signin *self)
{
    self->is_over = true;
    mw_http_cancel(mw_take(&self->http));
    mw_callback_close(&self->callback);
    mw_close(&self->lock);
    mw_timer_stop(&self->cancellation);
    mw_defer(&self->timer, self->loop, report_and_free);
}

mcpw_status mw_signin_succeed(mw_signin *self)
{
    end(self);
    return MCPW_OK;
}

void mw_signin_cancel(mw_signin *self)
{
    if (!self)
        return;
    self->request.on_done = NULL;
    self->options.open_url = NULL;
    /* The issuer may have spent the old refresh token already. */
    if (!self->is_refreshing && !self->is_over)
        end(self);
}

static void on_grace_over(mw_timer *timer)
{
    end(MW_CONTAINER(timer, mw_signin, cancellation));
}

static void on_cancel(mw_timer *timer)
{
    mw_signin *self = MW_CONTAINER(timer, mw_signin, cancellation);
    (void)mw_check_cancelled(mw_loop_context(self->loop), &self->failure);
    /* The answer may hold the only refresh token that still works. */
    if (self->is_refreshing)
        mw_timer_start(timer, self->loop, GRACE_MS, on_grace_over);
    else
        end(self);
}

static void take_next_step(mw_signin *self)
{
    mw_auto(mcpw_error) *error = NULL;
    if (!self->arena.failed)
        (void)self->next(self, &error);
    if (mw_arena_status(&self->arena, &self->failure) == MCPW_OK && error)
        self->failure = mw_take(&error);
    if (self->failure)
        end(self);
}

static void on_due(mw_timer *timer)
{
    take_next_step(MW_CONTAINER(timer, mw_signin, timer));
}

void mw_signin_after(mw_signin *self, int64_t delay_ms, mw_step next)
{
    self->next = next;
    mw_timer_start(&self->timer, self->loop, delay_ms, on_due);
}

static void on_response(void *data, const mw_http_response *response, const mcpw_error *error)
{
    mw_signin *self = data;
    self->http = NULL;
    self->status = error ? 0 : response->status;
    /* A logout has done its work by now, whether or not the issuer can be reached. */
    if (error && self->request.goal != MW_GOAL_FORGET) {
        (void)mw_fail_with(&self->failure, error);
        end(self);
        return;
    }
    mw_str text = error ? MW_STR("") : (mw_str){response->body, response->len};
    self->body = mw_json_tree(&self->arena, mw_str_dup(&self->arena, text), 0);
    take_next_step(self);
}

mcpw_status mw_signin_fetch(mw_signin *self, mw_http_request request, mw_step next,
                            mcpw_error **error)
{
    MW_TRY(mw_arena_status(&self->arena, error));
    request.accept = "application/json";
    request.network = &self->request.network;
    request.timeout_ms = REQUEST_MS;
    request.max_bytes = LARGEST_RESPONSE;
    request.stays_in_origin = true; /* no other origin has been checked */
    request.outlives_cancellation = self->is_refreshing;
    request.on_done = on_response;
    request.data = self;
    self->next = next;
    return mw_http_start(&self->http, self->loop, &request, error);
}

void mw_signin_hide(mw_signin *self, const char *secret)
{
    if (secret)
        mw_secrets_add(&self->arena, &self->secrets, mw_cstr(secret));
}

static mcpw_status read_store(mw_signin *self, mcpw_error **error)
{
    MW_TRY(mw_store_read(&self->stored, &self->arena, self->path, error));
    mw_signin_hide(self, self->stored.access_token);
    mw_signin_hide(self, self->stored.refresh_token);
    return MCPW_OK;
}

static mcpw_status try_lock(mw_signin *self, mcpw_error **error)
{
    MW_TRY(mw_store_lock(&self->lock, self->path, error));
    if (self->lock >= 0) {
        MW_TRY(read_store(self, error));
        MW_TRY(mw_arena_status(&self->arena, error));
        return self->once_locked(self, error);
    }
    if (mw_monotonic_ms() >= self->lock_deadline_ms)
        return mw_fail(error, MCPW_ERR_TIMEOUT, "another process keeps %s locked", self->path);
    mw_signin_after(self, LOCK_POLL_MS, try_lock);
    return MCPW_OK;
}

void mw_signin_lock(mw_signin *self, mw_step next)
{
    self->once_locked = next;
    self->lock_deadline_ms = mw_monotonic_ms() + LOCK_MS;
    mw_signin_after(self, 0, try_lock);
}

const char *mw_signin_quote(mw_signin *self, const char *text)
{
    mw_auto(mw_buf) line = {0};
    mw_str masked = mw_cstr(mw_redact(&self->arena, &self->secrets, mw_cstr(text)));
    mw_buf_add_printable(&line, mw_utf8_prefix(masked, LONGEST_QUOTE));
    return mw_buf_keep(&self->arena, &line).ptr;
}

const char *mw_signin_quote_word(mw_signin *self, const char *text)
{
    mw_auto(mw_buf) word = {0};
    mw_shell_add_word(&word, mw_cstr(mw_signin_quote(self, text)), MW_SHELL_NATIVE);
    return mw_buf_keep(&self->arena, &word).ptr;
}

mcpw_status mw_signin_fail_response(mw_signin *self, const char *what, mcpw_error **error)
{
    const char *reason = mw_string(mw_get(self->body, "error_description"));
    reason = reason ? reason : mw_string(mw_get(self->body, "error"));
    bool is_passing = mw_signin_met_outage(self);
    mcpw_status status = is_passing ? MCPW_ERR_CONNECTION : MCPW_ERR_AUTH;
    mw_error_set(error, status, "%s (HTTP %u%s%s)", what, self->status, reason ? ": " : "",
                 mw_signin_quote(self, reason));
    if (is_passing)
        mw_error_hint(error, "try again later");
    return status;
}

mcpw_status mw_signin_ask(mw_signin *self, mcpw_error **error)
{
    mw_close(&self->lock);
    self->grant = (mw_grant){0};
    /* Succeed without a token, so that the caller reports the server's own refusal. */
    return self->options.open_url ? mw_find_issuer(self, error) : mw_signin_succeed(self);
}

static mcpw_status renew(mw_signin *self, mcpw_error **error)
{
    mw_grant *grant = &self->grant;
    *grant = self->stored;
    if (grant->access_token && !mw_equal(grant->access_token, self->request.refused))
        return mw_signin_succeed(self);
    if (grant->refresh_token && !self->challenge.lacks_scope)
        return mw_token_refresh(self, error);
    if (grant->issuer && self->challenge.lacks_scope) {
        /* Store the scope that the server wants, so that the next sign-in asks for it. */
        grant->wanted_scope =
            mw_scope_union(&self->arena, grant->wanted_scope, self->challenge.scope);
        MW_TRY(mw_arena_status(&self->arena, error));
        MW_TRY(mw_store_write(grant, self->path, error));
    }
    return mw_signin_ask(self, error);
}

static mcpw_status begin(mw_signin *self, mcpw_error **error)
{
    mw_goal goal = self->request.goal;
    MW_TRY(mw_address_parse(&self->server, &self->arena, self->request.url, NULL, "the server",
                            error));
    MW_TRY(mw_store_path(&self->path, &self->arena, mw_loop_context(self->loop), &self->server,
                         error));
    MW_TRY(read_store(self, error));
    if (goal == MW_GOAL_AUTHORIZE || mw_file_kind_of(self->path) == MW_FILE_MISSING)
        return mw_signin_ask(self, error);
    mw_signin_lock(self, goal == MW_GOAL_RENEW ? renew : mw_token_forget);
    return MCPW_OK;
}

mcpw_status mw_oauth_options_copy(mcpw_oauth_options *ours, mw_arena *arena,
                                  const mcpw_oauth_options *theirs, mcpw_error **error)
{
    MW_TRY(mw_options_copy(ours, sizeof *ours, theirs, error));
    if (ours->port > UINT16_MAX)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "a port is at most %d", UINT16_MAX);
    if (ours->client_metadata_url && !mw_glob_match("https://?*/?*", ours->client_metadata_url))
        return mw_fail(error, MCPW_ERR_ARGUMENT,
                       "a client metadata URL must start with https:// and have a path");
    if (ours->redirect_uri)
        MW_TRY(mw_redirect_parse(&(mw_redirect){0}, ours->redirect_uri, error));
    if (ours->resource && !mw_is_visible(mw_cstr(ours->resource)))
        return mw_fail(error, MCPW_ERR_ARGUMENT, "a resource must be a URI");
    ours->size = sizeof *ours;
    ours->client_id = mw_strdup(arena, ours->client_id);
    ours->client_secret = mw_strdup(arena, ours->client_secret);
    ours->client_metadata_url = mw_strdup(arena, ours->client_metadata_url);
    ours->scope = mw_strdup(arena, ours->scope);
    ours->redirect_uri = mw_strdup(arena, ours->redirect_uri);
    ours->issuer_metadata_url = mw_strdup(arena, ours->issuer_metadata_url);
    ours->resource = mw_strdup(arena, ours->resource);
    ours->accept_issuer = mw_strdup(arena, ours->accept_issuer);
    ours->timeout_ms = ours->timeout_ms ? ours->timeout_ms : USER_MS;
    return mw_arena_status(arena, error);
}

mcpw_status mw_signin_start(mw_signin **out, mcpw_loop *loop, const mw_signin_request *request,
                            mcpw_error **error)
{
    mw_signin *self = malloc(sizeof *self);
    if (!self)
        return mw_fail_memory(error);
    *self = (mw_signin){.loop = loop, .request = *request, .lock = -1};
    mw_loop_hold(loop);
    self->request.url = mw_strdup(&self->arena, request->url);
    self->request.network = mw_network_copy(&self->arena, request->network);
    self->request.refused = mw_strdup(&self->arena, request->refused);
    self->challenge = mw_challenge_parse(&self->arena, request->challenge);
    mw_signin_hide(self, request->refused);
    if (mw_oauth_options_copy(&self->options, &self->arena, request->options, &self->failure) ==
        MCPW_OK) {
        mw_on_cancel(&self->cancellation, loop, on_cancel);
        mw_signin_after(self, 0, begin);
    } else {
        end(self);
    }
    *out = self;
    return MCPW_OK;
}
