/* The extensions of Claude Desktop. Each is an unpacked MCP bundle, with settings kept nearby. */
#include "clients/config/plugins.h"
#include "clients/registry.h"
#include "core/os/path.h"

static void find(mcpw_config *config, mw_finder *finder)
{
    mw_arena *arena = &config->arena;
    mw_find_plugins(finder, &mw_claude_desktop_client);
    mw_each(folder, &finder->plugins) {
        const mw_node *settings = mw_finder_parse(finder, mw_format(arena, "%s Settings/%s.json",
                                                                    mw_path_parent(arena, *folder),
                                                                    mw_path_name(*folder)));
        const mw_node *manifest = mw_plugin_manifest(finder, &mw_claude_desktop_plugins, *folder);
        if (!mw_is_false(mw_get(settings, "isEnabled")))
            mw_add_plugin(config, finder,
                          (mw_plugin){.dialect = &mw_claude_desktop_client.config,
                                      .folder = *folder,
                                      .name = mw_string(mw_get(manifest, "display_name")),
                                      .options = mw_get(settings, "userConfig")});
    }
}

static void prepare(mcpw_config *config, mw_finder *finder, mw_plugin *plugin)
{
    static const char *const folders[][2] = {{"HOME", ""},
                                             {"DESKTOP", "Desktop"},
                                             {"DOCUMENTS", "Documents"},
                                             {"DOWNLOADS", "Downloads"}};
    (void)finder;
    mw_arena *arena = &config->arena;
    const mcpw_context *ctx = config->ctx;
    const char *separator = ctx->platform == MCPW_PLATFORM_WINDOWS ? "\\" : "/";
    mw_plugin_set_path(arena, plugin, "__dirname", plugin->folder, false);
    mw_plugin_set(arena, plugin, "/", separator, false);
    mw_plugin_set(arena, plugin, "pathSeparator", separator, false);
    for (size_t i = 0; ctx->home && i < MW_COUNT(folders); i++)
        mw_plugin_set_path(arena, plugin, folders[i][0],
                           mw_path_resolve(arena, ctx->home, folders[i][1]), false);
}

static void adjust(mcpw_config *config, mw_entry *entry)
{
    static const char *const platforms[] = {
        [MCPW_PLATFORM_LINUX] = "linux",
        [MCPW_PLATFORM_MACOS] = "darwin",
        [MCPW_PLATFORM_WINDOWS] = "win32",
    };
    const mw_node *overrides = mw_get(entry->node, "platform_overrides");
    mw_entry_override(entry, entry->file, mw_get(overrides, platforms[config->ctx->platform]),
                      MW_IN(COMMAND) | MW_IN(ARGS) | MW_IN(ENV));
}

const mw_plugin_format mw_claude_desktop_plugins = {
    .manifests = MW_WORDS("manifest.json"),
    .manifest_mark = "server.type",
    .servers_key = "server.mcp_config",
    .has_one_server = true,
    .options_key = "user_config",
    .encrypted = "__encrypted__:",
    .own_program = "node",
    .other_keys = MW_WORDS("platform_overrides"),
    .find = find,
    .prepare = prepare,
    .adjust = adjust,
};
