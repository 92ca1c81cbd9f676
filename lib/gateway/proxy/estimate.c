/* What a server would cost behind the proxy. */
#include "gateway/proxy/estimate.h"

#include "gateway/proxy/menu.h"
#include "text/result/meter.h"

static const mw_guards *given_guards(void *data)
{
    return data;
}

mcpw_status mw_proxy_weigh(int64_t *tokens, const mcpw_context *ctx,
                           const mcpw_tokenizer *tokenizer, const mcpw_policy *policy,
                           const mw_guards *guards, const char *server, mw_str tools,
                           mw_str instructions, mcpw_error **error)
{
    mw_menu_settings settings = mw_menu_settings_of(policy, MCPW_MODE_DEFAULT, 0, 0);
    settings.ctx = ctx;
    settings.tokenizer = tokenizer;
    settings.guards = given_guards;
    settings.data = (void *)guards;
    const mw_shelf *shelf =
        &(mw_shelf){server, NULL, mw_policy_rules(policy, server), tools, instructions};
    mw_auto(mw_menu) menu = {0};
    MW_TRY(mw_menu_make(&menu, &settings, &shelf, 1, error));
    *tokens = mw_menu_weigh(&menu, MW_NO_BUDGET);
    MW_TRY(mw_scale_status(&menu.scale, error));
    return mw_arena_status(&menu.arena, error);
}
