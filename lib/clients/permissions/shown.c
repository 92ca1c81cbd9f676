/* Tells whether a client's lists of allowed and denied tools would hide a tool of the proxy. */
#include "clients/permissions/internal.h"

bool mw_client_shows(mw_arena *arena, const mcpw_context *ctx, const mw_entry *entry,
                     const char *tool)
{
    /* A list of tools counts whatever the entry's client, since several clients read some files. */
    const mw_node *list = mw_entry_get(entry, "tools").node;
    if (mw_is(list, MW_ARRAY) && !mw_has_string(list, mw_cstr(tool)) &&
        !mw_has_string(list, mw_cstr("*")))
        return false;
    /* The tools that an agent names stay listed in every mode, so it needs only read_ref. */
    if (mw_equal(tool, "read_ref") && !mw_agents_show(arena, ctx, entry, tool))
        return false;
    const mw_client_permissions *permissions = &entry->dialect->client->permissions;
    return mcpw_entry_allows_tool(&entry->base, tool) &&
           (!permissions->shows_tool || permissions->shows_tool(arena, ctx, entry, tool));
}
