/* Turns the files of a plugin into entries, and tells which plugin a named file is a part of. */
#include "clients/config/internal.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/os/file.h"
#include "core/os/path.h"

#define SERVERS_KEY "mcpServers"

enum {
    CATALOG_DEPTH = 3 /* A catalog is sought this many folders above a plugin. */
};

static const char *first_below(mw_finder *finder, const char *const *paths, const char *folder)
{
    return paths ? mw_first_path_for(finder->scratch, &finder->view, paths, folder) : NULL;
}

const mw_node *mw_plugin_manifest(mw_finder *finder, const mw_plugin_format *format,
                                  const char *folder)
{
    return mw_finder_parse(finder, first_below(finder, format->manifests, folder));
}

const mw_node *mw_catalog_item(const mw_node *catalog, const char *name)
{
    mw_each_child(item, mw_get(catalog, "plugins"))
        if (mw_equal(mw_string(mw_get(item, "name")), name))
            return item;
    return NULL;
}

/* Of two runs of digits, the longer is the greater number. */
static bool is_newer(mw_str a, mw_str b)
{
    size_t same = 0;
    while (same < a.len && same < b.len && a.ptr[same] == b.ptr[same])
        same++;
    size_t digits_a = mw_span(mw_str_skip(a, same), mw_is_digit, "").len;
    size_t digits_b = mw_span(mw_str_skip(b, same), mw_is_digit, "").len;
    if (digits_a != digits_b)
        return digits_a > digits_b;
    /* A release is newer than its previews, such as 1.0.0-beta. */
    if (same == a.len || same == b.len)
        return same == a.len ? b.ptr[same] == '-' : a.ptr[same] != '-';
    return a.ptr[same] > b.ptr[same];
}

const char *mw_newest_version(mw_arena *arena, const char *folder)
{
    const char *newest = NULL;
    mw_strings names = mw_folder_list(arena, folder);
    mw_each(name, &names)
        if (**name != '.' && (!newest || is_newer(mw_cstr(*name), mw_cstr(newest))) &&
            mw_file_kind_of(mw_path_resolve(arena, folder, *name)) == MW_FILE_FOLDER)
            newest = *name;
    return newest ? mw_path_resolve(arena, folder, newest) : NULL;
}

void mw_entry_override(mw_entry *entry, mw_config_file *file, const mw_node *node, unsigned roles)
{
    for (mw_role role = 0; role < MW_ROLE_COUNT; role++) {
        const char *const *keys = entry->dialect->keys[role];
        const mw_node *value = keys && roles & (1U << role) ? mw_get(node, keys[0]) : NULL;
        if (value)
            entry->roles[role] = (mw_setting){.node = value, .file = file, .written = value->text};
    }
}

const char *mw_plugin_server_name(mw_arena *arena, const mw_plugin *plugin, const char *key)
{
    const mw_plugin_format *format = plugin->format;
    if (format->has_one_server)
        return plugin->name;
    if (!format->name_prefix || plugin->is_named)
        return key;
    return mw_format(arena, "%s%s%s%s%s", format->name_prefix, format->name_separator, plugin->name,
                     format->name_separator, key);
}

/* Reading one plugin. */

typedef struct reader {
    mcpw_config *config;
    mw_finder *finder;
    const mw_plugin *plugin;
    const mw_source *named; /* The file that the caller named, or NULL. */
} reader;

/* Returns NULL if the plugin's file was read before. */
static mw_config_file *open_file(const reader *self, const char *path)
{
    static const char *const no_paths[] = {NULL};
    static const mw_site site = {.paths = no_paths, .kind = MW_SITE_PLUGIN};
    const mw_plugin *plugin = self->plugin;
    bool named = self->named && mw_equal(path, self->named->path);
    size_t earlier = self->config->files.count + 1;
    mw_config_file file = {
        .source = {.path = path, .is_kept = !(named && plugin->is_source)},
        .client = plugin->dialect->client->id,
        .dialect = plugin->dialect,
        .site = &site,
        .plugin = plugin,
        .scope = plugin->scope,
        .project = plugin->project,
        .rank = plugin->format->later_wins ? MW_LOWEST_RANK + earlier : MW_LOWEST_RANK - earlier,
        .named = named,
    };
    if (named)
        file.source.text = self->named->text;
    return mw_add_file(self->config, file);
}

static void add_server(const reader *self, mw_config_file *file, const mw_node *node)
{
    mw_entry model = mw_entry_model(self->config, file, file->dialect);
    model.base.plugin = self->plugin->id;
    mw_entry *entry = mw_add_entry(self->config, &model, node);
    if (entry && self->plugin->format->adjust)
        self->plugin->format->adjust(self->config, entry);
}

/* The servers are under the usual key, or else at the top, beside keys such as "$schema". */
static void read_server_file(const reader *self, const char *path)
{
    mw_config_file *file = path ? open_file(self, path) : NULL;
    if (!file || !file->doc.root)
        return;
    const mw_node *map = mw_get(file->doc.root, SERVERS_KEY);
    mw_each_child(node, mw_is(map, MW_OBJECT) ? map : file->doc.root)
        if (node->key.ptr && (mw_is(map, MW_OBJECT) || mw_looks_like_server(node)))
            add_server(self, file, node);
    if (file->server_count == 0)
        mw_explain_no_servers(self->config, file);
}

/* A path may also lead to a packed bundle, which we do not open. */
static void read_listed_file(const reader *self, const char *written)
{
    mw_arena *arena = &self->config->arena;
    const char *path = mw_path_resolve(arena, self->plugin->folder, written);
    bool is_bundle = mw_ends_with(mw_cstr(path), ".mcpb") || mw_ends_with(mw_cstr(path), ".dxt");
    if (!is_bundle && !strstr(path, "/../") && mw_path_within(path, self->plugin->folder))
        read_server_file(self, path);
}

static void read_declared(const reader *self, mw_config_file *file, const mw_node *declared)
{
    if (mw_is(declared, MW_STRING))
        read_listed_file(self, declared->text.ptr);
    else if (mw_is(declared, MW_OBJECT) && self->plugin->format->has_one_server)
        add_server(self, file, declared);
    else if (mw_is(declared, MW_OBJECT))
        mw_each_child(node, declared)
            add_server(self, file, node);
    else
        mw_each_child(item, declared)
            read_declared(self, file, item);
}

static void read_plugin(const reader *self, const char *manifest_path)
{
    const mw_plugin *plugin = self->plugin;
    const mw_plugin_format *format = plugin->format;
    bool declares = plugin->manifest && mw_get_path(plugin->manifest, format->servers_key);
    const char *server_file = declares && format->sources == MW_SOURCES_MANIFEST
                                  ? NULL
                                  : first_below(self->finder, format->server_files, plugin->folder);
    /* A manifest that does not parse is opened for its finding. */
    bool matters = manifest_path && (declares || self->named || !plugin->manifest);
    mw_config_file *manifest = matters ? open_file(self, manifest_path) : NULL;
    read_server_file(self, server_file);
    if (manifest && !(server_file && format->sources == MW_SOURCES_FILE))
        read_declared(self, manifest, mw_get_path(manifest->doc.root, format->servers_key));
    mw_config_file *catalog = plugin->catalog ? open_file(self, plugin->catalog) : NULL;
    if (catalog)
        read_declared(self, catalog,
                      mw_get(mw_catalog_item(catalog->doc.root, plugin->name), SERVERS_KEY));
}

static const mw_plugin *complete(mcpw_config *config, mw_finder *finder, mw_plugin found)
{
    mw_arena *arena = &config->arena;
    mw_plugin *plugin = mw_new(arena, mw_plugin);
    if (!plugin || arena->failed)
        return NULL;
    *plugin = found;
    plugin->format = found.dialect->plugin_format;
    const char *name = found.name ? found.name : mw_string(mw_get(found.manifest, "name"));
    plugin->name = mw_utf8_clean(arena, mw_cstr(name ? name : mw_path_name(found.folder))).ptr;
    plugin->id = found.marketplace ? mw_format(arena, "%s@%s", plugin->name, found.marketplace)
                                   : plugin->name;
    if (plugin->format->prepare)
        plugin->format->prepare(config, finder, plugin);
    return plugin;
}

void mw_add_plugin(mcpw_config *config, mw_finder *finder, mw_plugin found)
{
    if (!found.folder || !mw_path_is_absolute(found.folder))
        return;
    found.folder = mw_path_resolve(&config->arena, config->ctx->directory, found.folder);
    const char *manifest =
        first_below(finder, found.dialect->plugin_format->manifests, found.folder);
    found.manifest = mw_finder_parse(finder, manifest);
    reader self = {config, finder, complete(config, finder, found), NULL};
    if (self.plugin)
        read_plugin(&self, manifest);
}

/* Named files. */

/* Returns the folder in which one of `names` leads to `path`, or NULL. */
static const char *folder_of(mw_arena *arena, const char *path, const char *const *names)
{
    for (; names && *names; names++)
        if (mw_ends_with(mw_cstr(path), mw_format(arena, "/%s", *names)))
            return mw_str_dup(arena, (mw_str){path, MW_MAX(strlen(path) - strlen(*names) - 1, 1)})
                .ptr;
    return NULL;
}

static bool is_in_catalog(mw_finder *finder, const char *catalog, const char *folder)
{
    mw_arena *arena = finder->scratch;
    const char *top = folder;
    for (int depth = 0; catalog && top && depth <= CATALOG_DEPTH; depth++) {
        const mw_node *root = mw_finder_parse(finder, mw_path_resolve(arena, top, catalog));
        mw_each_child(item, mw_get(root, "plugins")) {
            const char *source = mw_string(mw_get(item, "source"));
            if (source && mw_path_equal(mw_path_resolve(arena, top, source), folder))
                return true;
        }
        top = mw_path_parent(arena, top);
    }
    return false;
}

/* Returns the folder of the client's installed plugin that holds `path`, or NULL. */
static const char *installed_folder(mw_finder *finder, const mw_ai_client *client, const char *path)
{
    mw_find_plugins(finder, client);
    mw_each(folder, &finder->plugins)
        if (mw_path_within(mw_path_real(finder->scratch, path),
                           mw_path_real(finder->scratch, *folder)))
            return *folder;
    return NULL;
}

static const mw_node *parse_named(mw_finder *finder, const mw_source *named)
{
    mw_doc doc = {0};
    if (!named->text.ptr)
        return mw_finder_parse(finder, named->path);
    (void)mw_json_read(&doc, finder->scratch, named->text, MW_JSON_FILE);
    return doc.root;
}

/* What a named file is to one client. Without a folder, it is no part of a plugin. */
typedef struct claim {
    mw_plugin plugin;
    bool is_manifest;
} claim;

static claim claim_by_layout(mw_finder *finder, const mw_dialect *dialect, const mw_source *named)
{
    const mw_plugin_format *format = dialect->plugin_format;
    const char *folder = folder_of(finder->scratch, named->path, format->manifests);
    bool is_manifest = folder != NULL;
    folder = folder ? folder : folder_of(finder->scratch, named->path, format->server_files);
    if (!folder)
        return (claim){0};
    const mw_node *manifest =
        is_manifest ? parse_named(finder, named) : mw_plugin_manifest(finder, format, folder);
    if (!(manifest && mw_get_path(manifest, format->manifest_mark)) &&
        (is_manifest || !is_in_catalog(finder, format->catalog, folder)))
        return (claim){0};
    return (claim){{dialect, folder, .manifest = manifest, .is_source = true}, is_manifest};
}

/* The client that has installed the file has the first claim to it. */
static claim claim_of(mcpw_config *config, mw_finder *finder, const mw_config_file *file)
{
    const mw_dialect *forced = mw_dialect_find(config->options.dialect);
    /* The configs of a project stay its own, even where the project is a plugin too. */
    const char *folder = mw_path_parent(&config->arena, file->source.path);
    if (file->site && !mw_equal(file->project, folder))
        return (claim){0};
    claim first = {0};
    mw_each_ai_client(client) {
        const mw_dialect *dialect = &client->config;
        if (!dialect->plugin_format || (forced && forced != dialect))
            continue;
        claim found = claim_by_layout(finder, dialect, &file->source);
        const char *installed = installed_folder(finder, client, file->source.path);
        if (installed && !found.plugin.folder && (!file->site || mw_equal(installed, folder)))
            found.plugin = (mw_plugin){
                dialect, installed,
                .manifest = mw_plugin_manifest(finder, dialect->plugin_format, installed)};
        found.plugin.is_source = !installed;
        if (installed && found.plugin.folder)
            return found;
        if (!first.plugin.folder)
            first = found;
    }
    return first;
}

bool mw_add_named_plugin(mcpw_config *config, const mw_config_file *recognized)
{
    mw_map files = {0};
    mw_finder finder = mw_config_finder(config, &files);
    claim found = claim_of(config, &finder, recognized);
    if (!found.plugin.folder || !mw_is_wanted(config, found.plugin.dialect->client->id))
        return false;
    found.plugin.is_named = true;
    found.plugin.scope = recognized->scope;
    reader self = {config, &finder, complete(config, &finder, found.plugin), &recognized->source};
    if (self.plugin && found.is_manifest)
        read_plugin(&self, recognized->source.path);
    else if (self.plugin)
        read_server_file(&self, recognized->source.path);
    return true;
}
