/* Finds the files to read: those that the caller names, or those in the clients' usual places. */
#include "clients/config/internal.h"
#include "core/os/file.h"
#include "core/os/path.h"

static bool is_wanted(const mcpw_config *config, const char *client)
{
    return mw_strv_count(config->options.clients) == 0 ||
           mw_strv_has(config->options.clients, client);
}

/* A client reads a file only once, whatever links lead to it. */
static void add_file(mcpw_config *config, mw_config_file found)
{
    mw_arena *arena = &config->arena;
    const char *real = mw_path_real(arena, found.source.path);
    mw_each(other, &config->files)
        if (mw_equal((*other)->client, found.client) &&
            mw_equal(mw_path_real(arena, (*other)->source.path), real))
            return;
    mw_config_file *file = mw_new(arena, mw_config_file);
    if (!file)
        return;
    *file = found;
    mw_read_file(config, file);
    mw_push(arena, &config->files, file);
}

static void add_named(mcpw_config *config, mw_config_file file, mw_str text)
{
    file.named = true;
    file.source.text = text;
    if (is_wanted(config, file.client))
        add_file(config, file);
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
    add_named(config, mw_recognize(config, path, forced), text);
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
    add_file(config, file);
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
}

void mw_discover(mcpw_config *config)
{
    mw_arena *arena = &config->arena;
    mw_strings folders = {0};
    for (const char *at = config->ctx->directory; at && !arena->failed;
         at = mw_path_parent(arena, at))
        mw_push(arena, &folders, at);
    mw_each_ai_client(client)
        if (is_wanted(config, client->id))
            discover_client(config, &client->config, folders);
}
