/* mcpw_login() and mcpw_logout(): one sign-in, run to its end on a loop of its own. */
#include "core/base/error.h"
#include "gateway/connect/signin_entry.h"
#include "protocol/oauth/bearer.h"
#include "protocol/oauth/signin.h"
#include "protocol/rpc/peer.h"

enum {
    PROBE_MS = 30 * 1000
};

typedef struct outcome {
    mcpw_access access;
    mw_arena arena;
    mcpw_error *failure;
    bool is_done;
} outcome;

void mcpw_access_free(mcpw_access *access)
{
    if (!access)
        return;
    outcome *self = MW_CONTAINER(access, outcome, access);
    mcpw_error_free(self->failure);
    mw_arena_cleanup(&self->arena);
    free(self);
}

MW_DEFINE_AUTO(mcpw_access, mcpw_access_free)

static void on_done(void *data, const mw_signin *signin, const mcpw_error *error)
{
    outcome *self = data;
    self->is_done = true;
    if (error)
        (void)mw_fail_with(&self->failure, error);
    self->access.issuer = mw_strdup(&self->arena, signin->grant.issuer);
    self->access.scope = mw_strdup(&self->arena, signin->grant.scope);
    self->access.signed_in = signin->request.goal == MW_GOAL_AUTHORIZE;
    self->access.revoked = signin->revoked;
}

static mcpw_status run(mcpw_access **out, mcpw_loop *loop, const mw_entry *entry,
                       mw_signin_request request, mcpw_error **error)
{
    outcome *self = calloc(1, sizeof *self);
    if (!self)
        return mw_fail_memory(error);
    mw_auto(mcpw_access) *access = &self->access;
    access->server = mw_strdup(&self->arena, entry->base.name);
    request.url = entry->launch.url;
    request.network = mw_network_of(mw_loop_context(loop), entry->launch.environment);
    request.on_done = on_done;
    request.data = self;
    mw_signin *signin = NULL;
    MW_TRY(mw_signin_start(&signin, loop, &request, error));
    mcpw_status status = MCPW_OK;
    while (status == MCPW_OK && !self->is_done)
        status = mcpw_loop_step(loop, -1, error);
    if (!self->is_done)
        mw_signin_cancel(signin);
    MW_TRY(status);
    if (self->failure) {
        mw_auto(mw_journal) journal = {0};
        mw_journal_learn(&journal, loop, &entry->launch);
        return mw_journal_fail(&journal, error, self->failure);
    }
    MW_TRY(mw_arena_status(&self->arena, error));
    *out = mw_take(&access);
    return MCPW_OK;
}

/* Ask without a token, to hear the challenge. A server may keep that for its tools, though. */
static mcpw_status probe(mw_signin_request *request, mw_arena *arena, mcpw_loop *loop,
                         const mcpw_endpoint *endpoint, mcpw_error **error)
{
    mw_transport *transport = NULL;
    mw_auto(mcpw_rpc) *rpc = NULL;
    mw_auto(char) *result = NULL;
    mw_auto(mcpw_error) *cause = NULL;
    mcpw_rpc_options options = {.size = sizeof options, .timeout_ms = PROBE_MS};
    MW_TRY(mw_transport_open(&transport, loop, endpoint, error));
    MW_TRY(mw_rpc_open_on(&rpc, loop, transport, endpoint, &options, error));
    mcpw_status status = mcpw_rpc_request(rpc, "tools/list", NULL, &result, &cause);
    request->is_unasked = status != MCPW_ERR_AUTH;
    if (status == MCPW_ERR_AUTH)
        request->challenge = mw_strdup(arena, transport->challenge);
    else if (status != MCPW_OK && status != MCPW_ERR_REMOTE && status != MCPW_ERR_PROTOCOL)
        return mw_fail_with(error, cause);
    return mw_arena_status(arena, error);
}

mcpw_status mcpw_login(mcpw_access **out, mcpw_config *config, const char *server,
                       const mcpw_oauth_options *options, mcpw_error **error)
{
    *out = NULL;
    mw_auto(mw_arena) arena = {0};
    mcpw_oauth_options ours;
    MW_TRY(mw_oauth_options_copy(&ours, &arena, options, error));
    if (!ours.open_url)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "a login needs an `open_url` callback");
    mw_entry *entry = NULL;
    MW_TRY(mw_login_entry(&entry, config, server, true, error));
    if (mw_has_own_authorization(&entry->launch)) {
        mw_error_set(error, MCPW_ERR_UNSUPPORTED, "%s has an Authorization header of its own",
                     entry->base.name);
        mw_error_hint(error, "remove that header to sign in with OAuth");
        return MCPW_ERR_UNSUPPORTED;
    }
    mw_address address;
    MW_TRY(mw_address_parse(&address, &arena, entry->launch.url, NULL, "the server", error));
    mw_signin_request request = {.goal = MW_GOAL_AUTHORIZE, .options = &ours};
    MW_TRY(mw_login_defaults(&ours, &request.usual_redirect, config, entry, error));
    mw_auto(mcpw_loop) *loop = NULL;
    MW_TRY(mcpw_loop_new(&loop, config->ctx, error));
    MW_TRY(probe(&request, &arena, loop, &entry->launch, error));
    return run(out, loop, entry, request, error);
}

mcpw_status mcpw_logout(mcpw_access **out, mcpw_config *config, const char *server,
                        mcpw_error **error)
{
    *out = NULL;
    mw_entry *entry = NULL;
    MW_TRY(mw_login_entry(&entry, config, server, false, error));
    mw_auto(mcpw_loop) *loop = NULL;
    MW_TRY(mcpw_loop_new(&loop, config->ctx, error));
    return run(out, loop, entry, (mw_signin_request){.goal = MW_GOAL_FORGET}, error);
}
