/* Finds the files to read: those that the caller names, or those in the clients' usual places. */
#include "clients/config/internal.h"
#include "core/os/file.h"
#include "core/os/path.h"

bool mw_is_wanted(const mcpw_config *config, const char *client)
{
    return mw_strv_count(config->options.clients) == 0 ||
           mw_strv_has(config->options.clients, client);
}

static const char *plugin_of(const mw_config_file *file)
{
    return file->plugin ? file->plugin->id : NULL;
}

/* A client reads a file only once, whatever links lead to it, and once more for each plugin. */
mw_config_file *mw_add_file(mcpw_config *config, mw_config_file found)
{
    mw_arena *arena = &config->arena;
    const char *real = mw_path_real(arena, found.source.path);
    mw_each(other, &config->files)
        if (mw_equal((*other)->client, found.client) &&
            mw_equal(plugin_of(*other), plugin_of(&found)) &&
            mw_equal(mw_path_real(arena, (*other)->source.path), real))
            return NULL;
    mw_config_file *file = mw_new(arena, mw_config_file);
    if (!file)
        return NULL;
    *file = found;
    mw_read_file(config, file);
    mw_push(arena, &config->files, file);
    return file;
}

mw_finder mw_config_finder(mcpw_config *config, mw_map *files)
{
    return (mw_finder){.view = mw_own_view(config->ctx),
                       .scratch = &config->arena,
                       .file_arena = &config->arena,
                       .files = files};
}

void mw_add_profile(mcpw_config *config, const mw_dialect *dialect, const char *path,
                    const char *dormant, const char *replaced)
{
    const mw_site *site = dialect->sites;
    while (site->scope != MCPW_SCOPE_USER || site->kind != MW_SITE_SERVERS)
        site++;
    mw_each(other, &config->files)
        if ((*other)->dialect == dialect && mw_path_equal((*other)->source.path, replaced))
            (*other)->dormant = "another profile is in use for this folder";
    mw_config_file file = mw_file_at_site(dialect, site, path, NULL);
    file.dormant = dormant;
    if (mw_file_kind_of(path) != MW_FILE_MISSING)
        mw_add_file(config, file);
}

static void add_named(mcpw_config *config, mw_config_file file, mw_str text)
{
    file.named = true;
    file.source.text = text;
    if (mw_is_wanted(config, file.client))
        mw_add_file(config, file);
}

/* A path with ".." in it would not show which project the file is in. */
static const char *full_path(mcpw_config *config, const char *path)
{
    mw_arena *arena = &config->arena;
    path = mw_path_resolve(arena, config->ctx->directory, path);
    const char *folder = strstr(path, "/../") ? mw_path_parent(arena, path) : NULL;
    return folder ? mw_path_resolve(arena, mw_path_real(arena, folder), mw_path_name(path)) : path;
}

void mw_add_named_file(mcpw_config *config, const char *path, mw_str text)
{
    const mw_dialect *forced = mw_dialect_find(config->options.dialect);
    path = full_path(config, path);
    mw_config_file recognized = mw_recognize(config, path, forced);
    recognized.source.text = text;
    if (!mw_add_named_plugin(config, &recognized))
        add_named(config, recognized, text);
    /* Other clients that read the same file count only when the caller asks for them. */
    for (const char *const *client = config->options.clients; !forced && client && *client;
         client++) {
        mw_config_file file = mw_recognize(config, path, mw_dialect_find(*client));
        if (file.site && file.site->kind == MW_SITE_BORROWED)
            add_named(config, file, text);
    }
}

static bool is_in_use(mcpw_config *config, const mw_dialect *dialect)
{
    for (const mw_site *site = dialect->sites; site->paths; site++)
        if (site->scope == MCPW_SCOPE_USER && site->kind == MW_SITE_SERVERS &&
            mw_site_path(config, site, NULL))
            return true;
    return mw_strv_has(config->options.clients, dialect->client->id);
}

static void look_at(mcpw_config *config, const mw_dialect *dialect, const mw_site *site,
                    const char *project)
{
    bool is_inline = site->kind == MW_SITE_INLINE;
    const char *text = is_inline ? mw_getenv(config->ctx, site->paths[0] + 1) : NULL;
    const char *path = is_inline ? site->paths[0] : mw_site_path(config, site, project);
    if (!path || (is_inline && !text))
        return;
    if (site->kind == MW_SITE_BORROWED && !is_in_use(config, dialect))
        return;
    mw_config_file file = mw_file_at_site(dialect, site, path, project);
    if (text)
        file.source.text = mw_cstr(text);
    mw_add_file(config, file);
}

static bool reaches(const mcpw_config *config, mw_site_reach reach, const char *folder)
{
    return mw_equal(folder, config->ctx->directory) || reach == MW_REACH_ANCESTORS ||
           (reach == MW_REACH_ROOT && mw_equal(folder, config->root)) ||
           (reach == MW_REACH_REPOSITORY && mw_path_within(folder, config->root));
}

static void discover_client(mcpw_config *config, const mw_dialect *dialect, mw_strings folders)
{
    /* The user's files come first, so that the home folder is not taken for a project. */
    for (const mw_site *site = dialect->sites; site->paths; site++)
        if (site->scope != MCPW_SCOPE_PROJECT)
            look_at(config, dialect, site, NULL);
    for (size_t i = folders.count; i-- > 0;)
        for (const mw_site *site = dialect->sites; site->paths; site++)
            if (site->scope == MCPW_SCOPE_PROJECT && reaches(config, site->reach, folders.items[i]))
                look_at(config, dialect, site, folders.items[i]);
    for (const mw_site *site = dialect->mistaken_sites; site && site->paths; site++)
        look_at(config, dialect, site, site->scope == MCPW_SCOPE_PROJECT ? config->root : NULL);
    /* The files above say which profile and which plugins are in use. */
    mw_map files = {0};
    mw_finder finder = mw_config_finder(config, &files);
    if (dialect->find_profiles)
        dialect->find_profiles(config, &finder);
    if (dialect->plugin_format)
        dialect->plugin_format->find(config, &finder);
}

void mw_discover(mcpw_config *config)
{
    mw_arena *arena = &config->arena;
    mw_strings folders = {0};
    for (const char *at = config->ctx->directory; at && !arena->failed;
         at = mw_path_parent(arena, at))
        mw_push(arena, &folders, at);
    mw_each_ai_client(client)
        if (mw_is_wanted(config, client->id))
            discover_client(config, &client->config, folders);
}
