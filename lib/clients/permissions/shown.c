/* Where a client's lists of allowed and denied tools disagree with the proxy. */
#include "clients/config/stages.h"
#include "clients/permissions/rules.h"
#include "core/doc/json.h"
#include "core/os/file.h"
#include "gateway/policy/policy.h"

/* A profile that shows none of the server's tools has no need of ours. */
static bool profiles_show(const mw_node *settings, const char *server, const char *tool)
{
    mw_each_child(profile, mw_get_path(settings, "agent.profiles")) {
        const mw_node *tools = mw_get(mw_get(mw_get(profile, "context_servers"), server), "tools");
        const mw_node *all = mw_get(profile, "enable_all_context_servers");
        bool by_default = all ? mw_is_true(all) : mw_str_is(profile->key, "write");
        bool uses_server = by_default;
        mw_each_child(listed, tools)
            uses_server |= mw_is_true(listed);
        if (uses_server && !(mw_get(tools, tool) ? mw_is_true(mw_get(tools, tool)) : by_default))
            return false;
    }
    return true;
}

/* The user's profiles also hold for a project's servers. */
static bool zed_shows(mw_arena *arena, const mcpw_context *ctx, const mw_entry *entry,
                      const char *tool)
{
    for (const mw_site *site = entry->dialect->sites; site->paths; site++) {
        bool applies = site->scope == MCPW_SCOPE_USER && site->platform == ctx->platform;
        const char *path = applies ? mw_first_path(arena, ctx, site->paths, NULL) : NULL;
        mw_str text;
        mw_doc doc = {0};
        if (path && mw_file_kind_of(path) == MW_FILE_REGULAR &&
            mw_file_read(&text, arena, path, ctx->max_file_bytes, NULL) == MCPW_OK &&
            mw_json_read(&doc, arena, text, MW_JSON_FILE) == MCPW_OK &&
            !profiles_show(doc.root, entry->base.name, tool))
            return false;
    }
    return profiles_show(entry->file->doc.root, entry->base.name, tool);
}

bool mw_client_shows(mw_arena *arena, const mcpw_context *ctx, const mw_entry *entry,
                     const char *tool)
{
    /* Copilot CLI's list counts even if that client was not asked about, since it reads .mcp.json.
     */
    const mw_node *list = mw_entry_get(entry, "tools").node;
    if (mw_is(list, MW_ARRAY) && !mw_array_has(list, tool) && !mw_array_has(list, "*"))
        return false;
    /* The tools that an agent names stay listed in every mode, so it needs none of our others. */
    if (mw_equal(tool, "read_ref") && !mw_agents_show(arena, ctx, entry, tool))
        return false;
    return mcpw_entry_allows_tool(&entry->base, tool) &&
           (!mw_equal(entry->dialect->name, "zed") || zed_shows(arena, ctx, entry, tool));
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
