/* The plugins of Claude Code. One file records what is installed, and settings switch each on. */
#include "clients/config/plugins.h"
#include "clients/registry.h"
#include "core/os/file.h"
#include "core/os/path.h"

#define IN_USER(path) "$CLAUDE_CONFIG_DIR" path, "~/.claude" path
#define STORE "$CLAUDE_CODE_PLUGIN_CACHE_DIR", IN_USER("/plugins")
#define MANIFEST ".claude-plugin/plugin.json"
#define CATALOG ".claude-plugin/marketplace.json"

typedef struct search {
    mcpw_config *config;
    mw_finder *finder;
    mw_list(const mw_config_file *) settings;
    const char *store;
} search;

static const mw_node *switch_in(const mw_config_file *file, const char *id)
{
    return mw_get(mw_get(file->doc.root, "enabledPlugins"), id);
}

/* A list of versions switches a plugin on too. */
static bool is_on(const mw_node *value)
{
    return mw_is_true(value) || mw_is(value, MW_ARRAY);
}

/* Returns the strongest settings that switch the plugin on or off, or NULL. */
static const mw_config_file *decider(const search *self, const char *id, bool projects_too)
{
    const mw_config_file *strongest = NULL;
    mw_each(file, &self->settings)
        if (switch_in(*file, id) && (projects_too || !(*file)->project) &&
            (!strongest || (*file)->rank > strongest->rank))
            strongest = *file;
    return strongest;
}

/* A project's settings cannot give a plugin its options. */
static const mw_node *options_of(const search *self, const char *id)
{
    const mw_node *options = NULL;
    mw_each(file, &self->settings) {
        const mw_node *own = mw_get(mw_get((*file)->doc.root, "pluginConfigs"), id);
        if (own && !(*file)->project)
            options = mw_get(own, "options");
    }
    return options;
}

static const mw_node *read_store(const search *self, const char *name)
{
    const char *path =
        self->store ? mw_path_resolve(&self->config->arena, self->store, name) : NULL;
    return mw_finder_parse(self->finder, path);
}

/* A plugin may be installed for the user, and in other versions for single projects. */
static const char *installed_folder(const search *self, const char *id)
{
    const mw_node *records =
        mw_get(mw_get(read_store(self, "installed_plugins.json"), "plugins"), id);
    /* The first version of the file has one record in place of a list. */
    const char *folder = mw_string(mw_get(records, "installPath"));
    mw_each_child(record, mw_is(records, MW_ARRAY) ? records : NULL) {
        const char *project = mw_string(mw_get(record, "projectPath"));
        if (mw_folder_holds(self->config, project, self->config->ctx->directory))
            return mw_string(mw_get(record, "installPath"));
        if (!project)
            folder = mw_string(mw_get(record, "installPath"));
    }
    return folder;
}

static const char *seeded_folder(const search *self, const mw_plugin *plugin)
{
    mw_arena *arena = &self->config->arena;
    const char *below = mw_format(arena, "cache/%s/%s", plugin->marketplace, plugin->name);
    mw_strings seeds = mw_find_folders(self->finder, MW_WORDS("$CLAUDE_CODE_PLUGIN_SEED_DIR"));
    const char *folder = NULL;
    mw_each(seed, &seeds)
        folder = folder ? folder : mw_newest_version(arena, mw_path_resolve(arena, *seed, below));
    return folder;
}

/* A catalog is large, so it is read only where it may move the plugin or stand for its manifest. */
static void consult_catalog(const search *self, mw_plugin *plugin)
{
    mw_arena *arena = &self->config->arena;
    const mw_node *known = mw_get(read_store(self, "known_marketplaces.json"), plugin->marketplace);
    const char *top = mw_string(mw_get(known, "installLocation"));
    bool is_local = mw_equal(mw_string(mw_get_path(known, "source.source")), "directory");
    if (!top ||
        (!is_local && mw_plugin_manifest(self->finder, &mw_claude_code_plugins, plugin->folder)))
        return;
    const char *catalog = mw_path_resolve(arena, top, CATALOG);
    const mw_node *item = mw_catalog_item(mw_finder_parse(self->finder, catalog), plugin->name);
    const char *source = mw_string(mw_get(item, "source"));
    if (is_local && source)
        plugin->folder = mw_path_resolve(arena, top, source);
    if (mw_get(item, "mcpServers"))
        plugin->catalog = catalog;
}

static void add_installed(const search *self, const mw_config_file *settings, const char *id)
{
    const char *at = strrchr(id, '@');
    if (!at)
        return;
    const mw_config_file *own = decider(self, id, false);
    const mw_config_file *enabler = own && is_on(switch_in(own, id)) ? own : settings;
    mw_plugin plugin = {
        .dialect = &mw_claude_code_client.config,
        .folder = installed_folder(self, id),
        .name = mw_str_dup(&self->config->arena, mw_str_between(id, at)).ptr,
        .marketplace = at + 1,
        .scope = enabler->scope,
        .project = enabler->project,
        .options = options_of(self, id),
    };
    plugin.folder = plugin.folder ? plugin.folder : seeded_folder(self, &plugin);
    if (plugin.folder)
        consult_catalog(self, &plugin);
    mw_add_plugin(self->config, self->finder, plugin);
}

/* These need no installation, and are on unless settings switch them off. */
static void add_loose(const search *self, const char *top, const char *const *manifests,
                      const char *origin, const char *project)
{
    mw_arena *arena = &self->config->arena;
    mw_strings paths = mw_find_below(self->finder, top, manifests);
    mw_each(path, &paths) {
        const char *name = mw_string(mw_get(mw_finder_parse(self->finder, *path), "name"));
        const char *id = mw_format(arena, "%s@%s", mw_cstr(name).ptr, origin);
        const mw_config_file *settings = decider(self, id, true);
        const mw_config_file *own = decider(self, id, false);
        if (!name || (settings && !is_on(switch_in(settings, id))))
            continue;
        const char *enabler = own && !is_on(switch_in(own, id)) ? self->config->root : project;
        mw_add_plugin(
            self->config, self->finder,
            (mw_plugin){
                .dialect = &mw_claude_code_client.config,
                .folder = mw_str_dup(arena, (mw_str){*path, strlen(*path) - strlen(MANIFEST)}).ptr,
                .marketplace = origin,
                .scope = enabler ? MCPW_SCOPE_PROJECT : MCPW_SCOPE_USER,
                .project = enabler,
                .options = options_of(self, id),
            });
    }
}

static void find(mcpw_config *config, mw_finder *finder)
{
    mw_arena *arena = &config->arena;
    const mcpw_context *ctx = config->ctx;
    search self = {config, finder, .store = mw_first_path(arena, ctx, MW_WORDS(STORE), NULL)};
    mw_each(file, &config->files)
        if ((*file)->dialect == &mw_claude_code_client.config &&
            (*file)->site->kind == MW_SITE_SETTINGS)
            mw_push(arena, &self.settings, *file);
    mw_each(file, &self.settings)
        mw_each_child(item, mw_get((*file)->doc.root, "enabledPlugins"))
            if (item->key.ptr && is_on(item) && decider(&self, item->key.ptr, true) == *file)
                add_installed(&self, *file, item->key.ptr);

    const char *skills = mw_expected_path(arena, ctx, MW_WORDS(IN_USER("/skills")));
    const char *project_skills = mw_path_resolve(arena, ctx->directory, ".claude/skills");
    add_loose(&self, skills, MW_WORDS("*/" MANIFEST), "skills-dir", NULL);
    if (!mw_equal(project_skills, skills))
        add_loose(&self, project_skills, MW_WORDS("*/" MANIFEST), "skills-dir", ctx->directory);
    add_loose(&self, self.store, MW_WORDS("synced/*/" MANIFEST, "synced/*/*/" MANIFEST), "synced",
              NULL);
    mw_strings given = mw_find_folders(finder, MW_WORDS("$CLAUDE_CODE_PLUGIN_DIRS"));
    mw_each(folder, &given)
        add_loose(&self, *folder, MW_WORDS(MANIFEST, "*/" MANIFEST), "inline", NULL);
}

static void prepare(mcpw_config *config, mw_finder *finder, mw_plugin *plugin)
{
    (void)finder;
    mw_arena *arena = &config->arena;
    const char *store = mw_expected_path(arena, config->ctx, MW_WORDS(STORE));
    mw_auto(mw_buf) data = {0};
    mw_buf_printf(&data, "%s/data/", mw_cstr(store).ptr);
    for (const char *c = plugin->id; *c; c++)
        mw_buf_putc(&data, (char)(mw_is_alnum(*c) || *c == '_' ? *c : '-'));
    mw_plugin_set_path(arena, plugin, "CLAUDE_PLUGIN_ROOT", plugin->folder, true);
    mw_plugin_set_path(arena, plugin, "CLAUDE_PLUGIN_DATA", mw_buf_keep(arena, &data).ptr, true);
    mw_plugin_set_path(arena, plugin, "CLAUDE_PROJECT_DIR", config->ctx->directory, false);
}

const mw_plugin_format mw_claude_code_plugins = {
    .manifests = MW_WORDS(MANIFEST),
    .manifest_mark = "name",
    .server_files = MW_WORDS(".mcp.json"),
    .servers_key = "mcpServers",
    .catalog = CATALOG,
    .name_prefix = "plugin",
    .name_separator = ":",
    .later_wins = true,
    .drops_duplicates = true,
    .options_key = "userConfig",
    .hides_secrets = true,
    .find = find,
    .prepare = prepare,
};
