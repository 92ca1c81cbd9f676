/* What a server would cost behind the proxy. */
#include "gateway/proxy/listing/estimate.h"

#include "text/result/meter.h"

static const mw_permissions *given_permissions(void *data)
{
    return data;
}

mcpw_status mw_proxy_weigh(int64_t *tokens, const mcpw_context *ctx,
                           const mcpw_tokenizer *tokenizer, const mcpw_policy *policy,
                           const mw_permissions *permissions, mw_listed_server server,
                           mcpw_error **error)
{
    mw_listing_settings settings = mw_listing_settings_of(policy, MCPW_MODE_DEFAULT, 0, 0);
    settings.ctx = ctx;
    settings.tokenizer = tokenizer;
    settings.permissions = given_permissions;
    settings.data = (void *)permissions;
    server.rules = mw_policy_rules(policy, server.name);
    const mw_listed_server *only = &server;
    mw_auto(mw_listing) listing = {0};
    MW_TRY(mw_listing_make(&listing, &settings, &only, 1, error));
    *tokens = mw_listing_weigh(&listing, MW_NO_BUDGET);
    MW_TRY(mw_token_counter_status(&listing.counter, error));
    return mw_arena_status(&listing.arena, error);
}
