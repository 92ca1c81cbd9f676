/* The extensions of Gemini CLI. Each is on, except in the folders where a rule switches it off. */
#include "clients/config/plugins.h"
#include "clients/registry.h"
#include "core/os/file.h"
#include "core/os/path.h"

#define IN_USER(path) "$GEMINI_CLI_HOME/.gemini" path, "~/.gemini" path
#define STORE MW_WORDS(IN_USER("/extensions"))

/* A rule is a glob for folders, which switches off if it starts with "!". The last one decides. */
static bool is_on(mcpw_config *config, const mw_node *rules)
{
    /* Its rules start with a slash on every system, as in /C:/Users/me/. */
    const char *folder = config->ctx->directory;
    const char *here = mw_format(&config->arena, "%s%s/", *folder == '/' ? "" : "/", folder);
    bool on = true;
    mw_each_child(item, rules) {
        const char *rule = mw_string(item);
        if (rule && mw_glob_match(rule + (*rule == '!'), here))
            on = *rule != '!';
    }
    return on;
}

static void find(mcpw_config *config, mw_finder *finder)
{
    mw_arena *arena = &config->arena;
    const char *store = mw_first_path(arena, config->ctx, STORE, NULL);
    if (!store)
        return;
    const mw_node *switches =
        mw_finder_parse(finder, mw_path_resolve(arena, store, "extension-enablement.json"));
    mw_strings names = mw_folder_list(arena, store);
    mw_each(item, &names) {
        const char *folder = mw_path_resolve(arena, store, *item);
        const mw_node *record = mw_finder_parse(
            finder, mw_path_resolve(arena, folder, ".gemini-extension-install.json"));
        if (mw_equal(mw_string(mw_get(record, "type")), "link"))
            folder = mw_string(mw_get(record, "source"));
        const mw_node *manifest =
            folder ? mw_plugin_manifest(finder, &mw_gemini_cli_plugins, folder) : NULL;
        const char *name = mw_string(mw_get(manifest, "name"));
        if (is_on(config, mw_get(mw_get(switches, name ? name : *item), "overrides")))
            mw_add_plugin(config, finder,
                          (mw_plugin){.dialect = &mw_gemini_cli_client.config, .folder = folder});
    }
}

/* The values of its settings are in a file, except the sensitive ones, which are in a keychain. */
static void add_settings(mcpw_config *config, mw_finder *finder, mw_plugin *plugin)
{
    mw_arena *arena = &config->arena;
    const mw_node *settings = mw_get(plugin->manifest, "settings");
    const char *store = mw_expected_path(arena, config->ctx, STORE);
    const mw_found_file *file =
        settings && store && !plugin->is_source && !strchr(plugin->name, '/')
            ? mw_finder_read(finder, mw_format(arena, "%s/%s/.env", store, plugin->name))
            : NULL;
    mw_strings pairs = file ? mw_env_file_pairs(arena, file->text) : (mw_strings){0};
    mw_each_child(setting, settings) {
        const char *name = mw_string(mw_get(setting, "envVar"));
        const char *value = name ? mw_env_lookup(mw_strv(&pairs), mw_cstr(name)) : NULL;
        if (value)
            mw_plugin_set(arena, plugin, name, value, true);
        else if (name && (plugin->is_source || mw_is_true(mw_get(setting, "sensitive"))))
            mw_push(arena, &plugin->withheld, name);
    }
}

static void prepare(mcpw_config *config, mw_finder *finder, mw_plugin *plugin)
{
    mw_arena *arena = &config->arena;
    const char *separator = config->ctx->platform == MCPW_PLATFORM_WINDOWS ? "\\" : "/";
    mw_plugin_set_path(arena, plugin, "extensionPath", plugin->folder, false);
    mw_plugin_set_path(arena, plugin, "workspacePath", config->ctx->directory, false);
    mw_plugin_set(arena, plugin, "/", separator, false);
    mw_plugin_set(arena, plugin, "pathSeparator", separator, false);
    add_settings(config, finder, plugin);
}

const mw_plugin_format mw_gemini_cli_plugins = {
    .manifests = MW_WORDS("gemini-extension.json"),
    .manifest_mark = "name",
    .servers_key = "mcpServers",
    .merges = true,
    .override_file = MW_WORDS(IN_USER("/settings.json")),
    .override_keys = "mcpServers",
    .find = find,
    .prepare = prepare,
};
