/* Reaching the server of an entry past its `mcpw serve`, if it has one. */
#include "gateway/tools/unwrapped.h"

#include "clients/launch/wrapped.h"
#include "core/os/path.h"
#include "gateway/connect/behind_proxy.h"

mcpw_status mw_unwrapped_open(mw_unwrapped *unwrapped, mcpw_context *ctx, const mw_entry *entry,
                              mcpw_error **error)
{
    *unwrapped = (mw_unwrapped){.endpoint = entry->base.endpoint};
    mw_wrapping wrapping = mw_entry_wrapping(entry);
    mw_auto(mw_arena) arena = {0};
    /* An API's credentials come from the variables that its `mcpw serve` would have had. */
    mw_entry outer = *entry;
    if (wrapping.api_file.text && !outer.launch.environment)
        outer.launch.environment = ctx->environment;
    mcpw_endpoint remote = mw_wrapped_remote(&arena, &outer);
    if (!wrapping.original && !wrapping.api_file.text && !remote.url)
        return mw_arena_status(&arena, error);
    mcpw_endpoint inner = *entry->base.endpoint;
    const char *directory =
        mw_path_resolve(&arena, ctx->directory, inner.directory ? inner.directory : ".");
    mw_strings argv = {0};
    for (size_t i = wrapping.original; i > 0 && i < entry->argv.count; i++)
        mw_push(&arena, &argv, entry->argv.items[i].text);
    inner.argv = mw_strv(&argv);
    if (wrapping.api_file.text) {
        remote.directory = inner.directory;
        *(wrapping.is_openapi ? &remote.openapi : &remote.manifest) =
            mw_path_resolve(&arena, directory, wrapping.api_file.text);
    }
    const char *policy =
        wrapping.policy.text ? mw_path_resolve(&arena, directory, wrapping.policy.text) : NULL;
    mcpw_config_options options = {.size = sizeof options,
                                   .direct = wrapping.original ? &inner : &remote,
                                   .direct_name = wrapping.name.text};
    MW_TRY(mw_arena_status(&arena, error));
    if (policy)
        MW_TRY(mcpw_policy_load(&unwrapped->policy, ctx, policy, error));
    MW_TRY(mcpw_config_load(&unwrapped->inner, ctx, &options, error));
    const mcpw_entry *server = mcpw_config_entry_at(unwrapped->inner, 0);
    unwrapped->endpoint = server->endpoint;
    unwrapped->rules = mw_policy_rules(unwrapped->policy, server->name);
    unwrapped->rules.is_read_only |= wrapping.is_read_only;
    return MCPW_OK;
}

void mw_unwrapped_cleanup(mw_unwrapped *unwrapped)
{
    mcpw_config_free(unwrapped->inner);
    mcpw_policy_free(unwrapped->policy);
}

bool mw_unwrapped_lists(const mw_unwrapped *unwrapped, const mcpw_context *ctx, const mw_node *tool)
{
    const char *name = mw_string(mw_get(tool, "name"));
    return name && !mw_get(tool, MW_HIDDEN_KEY) && mw_rules_allow(&unwrapped->rules, tool) &&
           !mw_rules_hide(&unwrapped->rules, ctx, name);
}
