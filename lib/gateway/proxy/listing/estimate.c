/* What the proxy would list for a server. */
#include "gateway/proxy/listing/estimate.h"

#include "core/doc/writer.h"
#include "text/result/meter.h"

static const mw_permissions *given_permissions(void *data)
{
    return data;
}

static mw_str tools_of(mw_arena *arena, const mw_listing *listing)
{
    mw_auto(mw_buf) tools = {0};
    mw_put_array(&tools, NULL) {
        mw_each(route, &listing->routes)
            if (route->is_advertised)
                mw_put_json(&tools, NULL, route->definition);
        mw_each(own, &listing->own)
            mw_put_json(&tools, NULL, mw_cstr(own->definition));
    }
    return mw_buf_keep(arena, &tools);
}

mcpw_status mw_proxy_list(mw_tool_list *out, mw_arena *arena, const mcpw_context *ctx,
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
    *out = (mw_tool_list){.tools = tools_of(arena, &listing),
                          .instructions = mw_str_dup(arena, listing.instructions),
                          .tokens = mw_listing_weigh(&listing, MW_NO_BUDGET)};
    MW_TRY(mw_arena_status(arena, error));
    MW_TRY(mw_token_counter_status(&listing.counter, error));
    return mw_arena_status(&listing.arena, error);
}
