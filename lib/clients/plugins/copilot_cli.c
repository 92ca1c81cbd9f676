/* The plugins of Copilot CLI, which lists them in the file of its own state. */
#include "clients/config/plugins.h"
#include "clients/registry.h"

#define IN_USER(path) "$COPILOT_HOME" path, "~/.copilot" path

static void find(mcpw_config *config, mw_finder *finder)
{
    mw_arena *arena = &config->arena;
    const mw_node *state = mw_read_state(config, MW_WORDS(IN_USER("/config.json")));
    const mw_node *installed = mw_get(state, "installedPlugins");
    const mw_node *settings =
        installed ? mw_read_state(config, MW_WORDS(IN_USER("/settings.json"))) : NULL;
    mw_each_child(record, installed) {
        const char *name = mw_string(mw_get(record, "name"));
        mw_str marketplace = mw_string_bytes(mw_get(record, "marketplace"));
        const mw_node *chosen =
            mw_get(mw_get(settings, "enabledPlugins"),
                   mw_format(arena, "%s@%.*s", mw_cstr(name).ptr, MW_STR_ARG(marketplace)));
        if (!mw_is_false(chosen ? chosen : mw_get(record, "enabled")))
            mw_add_plugin(config, finder,
                          (mw_plugin){.dialect = &mw_copilot_cli_client.config,
                                      .folder = mw_string(mw_get(record, "cache_path")),
                                      .name = name,
                                      .marketplace = marketplace.len > 0 ? marketplace.ptr : NULL});
    }
}

static void prepare(mcpw_config *config, mw_finder *finder, mw_plugin *plugin)
{
    (void)finder;
    const char *const *names = MW_WORDS("PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT");
    for (; *names; names++)
        mw_plugin_set_path(&config->arena, plugin, *names, plugin->folder, true);
}

const mw_plugin_format mw_copilot_cli_plugins = {
    .manifests = MW_WORDS(".plugin/plugin.json", ".github/plugin/plugin.json", "plugin.json",
                          ".claude-plugin/plugin.json"),
    .manifest_mark = "name",
    .server_files = MW_WORDS(".mcp.json", ".github/mcp.json", "mcp.json"),
    .servers_key = "mcpServers",
    .sources = MW_SOURCES_FILE,
    .later_wins = true,
    .starts_inside = true,
    .find = find,
    .prepare = prepare,
};
