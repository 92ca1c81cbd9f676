/* The way to an entry's own tools. */
#include "gateway/tools/passage.h"

#include "clients/launch/wrapped.h"
#include "core/os/path.h"
#include "gateway/connect/behind_proxy.h"

mcpw_status mw_passage_open(mw_passage *passage, mcpw_context *ctx, const mw_entry *entry,
                            mcpw_error **error)
{
    *passage = (mw_passage){.endpoint = entry->base.endpoint};
    mw_wrapping wrapping = mw_entry_wrapping(entry);
    if (!wrapping.original && !wrapping.manifest.text)
        return MCPW_OK;
    mw_auto(mw_arena) arena = {0};
    mcpw_endpoint inner = *entry->base.endpoint;
    const char *directory =
        mw_path_resolve(&arena, ctx->directory, inner.directory ? inner.directory : ".");
    mw_strings argv = {0};
    for (size_t i = wrapping.original; i > 0 && i < entry->argv.count; i++)
        mw_push(&arena, &argv, entry->argv.items[i].text);
    inner.argv = mw_strv(&argv);
    inner.manifest =
        wrapping.original ? NULL : mw_path_resolve(&arena, directory, wrapping.manifest.text);
    const char *policy =
        wrapping.policy.text ? mw_path_resolve(&arena, directory, wrapping.policy.text) : NULL;
    mcpw_config_options options = {
        .size = sizeof options, .direct = &inner, .direct_name = wrapping.name.text};
    MW_TRY(mw_arena_status(&arena, error));
    if (policy)
        MW_TRY(mcpw_policy_load(&passage->policy, ctx, policy, error));
    MW_TRY(mcpw_config_load(&passage->inner, ctx, &options, error));
    const mcpw_entry *server = mcpw_config_entry_at(passage->inner, 0);
    passage->endpoint = server->endpoint;
    passage->rules = mw_policy_rules(passage->policy, server->name);
    return MCPW_OK;
}

void mw_passage_cleanup(mw_passage *passage)
{
    mcpw_config_free(passage->inner);
    mcpw_policy_free(passage->policy);
}

bool mw_passage_lists(const mw_passage *passage, const mcpw_context *ctx, const mw_node *tool)
{
    const char *name = mw_string(mw_get(tool, "name"));
    return name && !mw_get(tool, MW_HIDDEN_KEY) && mw_rules_allow(&passage->rules, name) &&
           !mw_rules_hide(&passage->rules, ctx, name);
}
