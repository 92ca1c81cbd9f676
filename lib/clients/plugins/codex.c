/* The plugins of Codex. Its configs switch them on, and may override parts of their servers. */
#include "clients/config/plugins.h"
#include "clients/registry.h"
#include "core/os/file.h"
#include "core/os/path.h"

static const mw_node *table_in(const mw_config_file *file, const char *id)
{
    bool counts = file->dialect == &mw_codex_client.config && !file->plugin && !file->dormant;
    return counts ? mw_get(mw_get(file->doc.root, "plugins"), id) : NULL;
}

/* Returns the strongest config that switches the plugin on or off, or NULL. */
static const mw_config_file *decider(const mcpw_config *config, const char *id, bool projects_too)
{
    const mw_config_file *strongest = NULL;
    mw_each(file, &config->files)
        if (mw_get(table_in(*file, id), "enabled") && (projects_too || !(*file)->project) &&
            (!strongest || (*file)->rank > strongest->rank))
            strongest = *file;
    return strongest;
}

static bool is_off(const mw_config_file *file, const char *id)
{
    return file && mw_is_false(mw_get(table_in(file, id), "enabled"));
}

static bool is_users_choice(const mcpw_config *config, const char *id)
{
    mw_each(file, &config->files)
        if (!(*file)->project && table_in(*file, id))
            return !is_off(decider(config, id, false), id);
    return false;
}

static void add_installed(mcpw_config *config, mw_finder *finder, const char *id)
{
    mw_arena *arena = &config->arena;
    const char *cache = mw_expected_path(
        arena, config->ctx, MW_WORDS("$CODEX_HOME/plugins/cache", "~/.codex/plugins/cache"));
    const char *at = strrchr(id, '@');
    if (!cache || !at || strchr(id, '/') || is_off(decider(config, id, true), id))
        return;
    const char *name = mw_str_dup(arena, mw_str_between(id, at)).ptr;
    const char *versions = mw_format(arena, "%s/%s/%s", cache, at + 1, name);
    const char *local = mw_first_path(arena, config->ctx, MW_WORDS("local"), versions);
    bool is_own = is_users_choice(config, id);
    mw_add_plugin(config, finder,
                  (mw_plugin){.dialect = &mw_codex_client.config,
                              .folder = local ? local : mw_newest_version(arena, versions),
                              .name = name,
                              .marketplace = at + 1,
                              .scope = is_own ? MCPW_SCOPE_USER : MCPW_SCOPE_PROJECT,
                              .project = is_own ? NULL : config->root});
}

static void find(mcpw_config *config, mw_finder *finder)
{
    mw_strings ids = {0};
    mw_map seen = {0};
    mw_each(file, &config->files)
        mw_each_child(table, mw_get((*file)->doc.root, "plugins"))
            if (table->key.ptr && table_in(*file, table->key.ptr) &&
                !mw_map_get(&seen, table->key)) {
                mw_map_put(&config->arena, &seen, table->key, table);
                mw_push(&config->arena, &ids, table->key.ptr);
            }
    mw_each(id, &ids)
        add_installed(config, finder, *id);
}

/* A project may switch a server off, but not switch on one that the user has switched off. */
static void adjust(mcpw_config *config, mw_entry *entry)
{
    mw_each(file, &config->files) {
        const mw_node *own =
            mw_get(mw_get(table_in(*file, entry->base.plugin), "mcp_servers"), entry->base.name);
        bool may_switch = !(*file)->project || mw_is_false(mw_get(own, "enabled"));
        mw_entry_override(entry, *file, own,
                          MW_IN(ALLOW_TOOLS) | MW_IN(DENY_TOOLS) |
                              (may_switch ? MW_IN(ENABLED) : 0));
    }
}

const mw_plugin_format mw_codex_plugins = {
    .manifests = MW_WORDS(".codex-plugin/plugin.json", ".claude-plugin/plugin.json"),
    .manifest_mark = "name",
    .server_files = MW_WORDS(".mcp.json"),
    .servers_key = "mcpServers",
    .sources = MW_SOURCES_MANIFEST,
    .other_keys = MW_WORDS("type"),
    .cwd_inside = true,
    .override_file = MW_WORDS("$CODEX_HOME/config.toml", "~/.codex/config.toml"),
    .override_keys = "plugins." MW_PLUGIN_KEY ".mcp_servers",
    .find = find,
    .adjust = adjust,
};
