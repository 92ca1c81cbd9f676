/* Where a client's lists of allowed and denied tools disagree with the proxy. */
#include "clients/config/support.h"
#include "clients/permissions/internal.h"
#include "gateway/policy/policy.h"

bool mw_client_shows(mw_arena *arena, const mcpw_context *ctx, const mw_entry *entry,
                     const char *tool)
{
    /* A list of tools counts whatever the entry's client, since several clients read some files. */
    const mw_node *list = mw_entry_get(entry, "tools").node;
    if (mw_is(list, MW_ARRAY) && !mw_array_has(list, tool) && !mw_array_has(list, "*"))
        return false;
    /* The tools that an agent names stay listed in every mode, so it needs none of our others. */
    if (mw_equal(tool, "read_ref") && !mw_agents_show(arena, ctx, entry, tool))
        return false;
    const mw_client_permissions *permissions = &entry->dialect->client->permissions;
    return mcpw_entry_allows_tool(&entry->base, tool) &&
           (!permissions->shows_tool || permissions->shows_tool(arena, ctx, entry, tool));
}

const char *mw_denied_by_policy_alone(mw_arena *arena, const mcpw_policy *policy,
                                      const mw_entry *entry)
{
    mw_auto(mw_buf) names = {0};
    mw_each_child(tool, mw_get(mw_get(policy ? policy->servers : NULL, "*"), "deny"))
        if (mw_string(tool) && mcpw_entry_allows_tool(&entry->base, mw_string(tool)))
            mw_buf_printf(&names, "%s%s", names.len > 0 ? ", " : "", mw_string(tool));
    mw_str joined = mw_buf_keep(arena, &names);
    return joined.len > 0 ? joined.ptr : NULL;
}
