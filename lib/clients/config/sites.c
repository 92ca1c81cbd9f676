/* Turns a client's usual places into paths on this machine, and a path back into its client. */
#include "clients/config/internal.h"
#include "core/os/file.h"
#include "core/os/path.h"

/* Ranks follow the order of sites. A project's sites share a tier, where a deeper folder wins. */
enum {
    RANKS_PER_FOLDER = 1 << 6,
    RANKS_PER_TIER = 1 << 22
};

/* Returns NULL if the variable is unset or empty. */
static const char *process_variable(const mw_process_view *view, mw_str name)
{
    const char *value = mw_env_lookup(view->environment, name);
    return value && *value ? value : NULL;
}

static const char *applications_folder(mw_arena *arena, const mw_process_view *view)
{
    const mcpw_context *ctx = view->ctx;
    static const struct {
        const char *variable;
        const char *below_home;
    } folders[] = {
        [MCPW_PLATFORM_LINUX] = {"XDG_CONFIG_HOME", ".config"},
        [MCPW_PLATFORM_MACOS] = {NULL, "Library/Application Support"},
        [MCPW_PLATFORM_WINDOWS] = {"APPDATA", "AppData/Roaming"},
    };
    const char *variable = folders[ctx->platform].variable;
    const char *moved = variable ? process_variable(view, mw_cstr(variable)) : NULL;
    if (moved || !ctx->home)
        return moved;
    return mw_path_resolve(arena, ctx->home, folders[ctx->platform].below_home);
}

/* Any user of Windows may make C:\etc, and no client reads it. */
static const char *unix_root(const mcpw_context *ctx)
{
    return ctx->platform == MCPW_PLATFORM_WINDOWS ? NULL : ctx->system_root;
}

static const char *resolve(mw_arena *arena, const mw_process_view *view, const char *pattern,
                           const char *project)
{
    const char *rest = pattern + strcspn(pattern, "/");
    const char *base = NULL;
    if (pattern[0] == '~')
        base = view->ctx->home;
    else if (pattern[0] == '@')
        base = applications_folder(arena, view);
    else if (pattern[0] == '/')
        base = unix_root(view->ctx);
    else if (pattern[0] == '$')
        base = process_variable(view, mw_str_between(pattern + 1, rest));
    else
        return mw_path_resolve(arena, project, pattern);
    return base ? mw_path_resolve(arena, view->directory, mw_format(arena, "%s%s", base, rest))
                : NULL;
}

const char *mw_expected_path(mw_arena *arena, const mcpw_context *ctx, const char *const *paths)
{
    mw_process_view view = mw_own_view(ctx);
    const char *path = NULL;
    for (; *paths && !path; paths++)
        path = resolve(arena, &view, *paths, NULL);
    return path;
}

const char *mw_first_path_for(mw_arena *arena, const mw_process_view *view,
                              const char *const *paths, const char *project)
{
    for (; *paths; paths++) {
        const char *path = resolve(arena, view, *paths, project);
        if (path && mw_file_kind_of(path) != MW_FILE_MISSING)
            return path;
        if (path && **paths == '$')
            break;
    }
    return NULL;
}

const char *mw_site_path(mcpw_config *config, const mw_site *site, const char *project)
{
    if (site->platform && site->platform != config->ctx->platform)
        return NULL;
    if (site->unless && mw_first_path(&config->arena, config->ctx, MW_WORDS(site->unless), project))
        return NULL;
    return mw_first_path(&config->arena, config->ctx, site->paths, project);
}

static size_t rank_of(const mw_dialect *dialect, const mw_site *site, const char *project)
{
    const mw_site *tier = site;
    while (project && tier > dialect->sites && tier[-1].scope == MCPW_SCOPE_PROJECT)
        tier--;
    return MW_LOWEST_RANK + (size_t)(tier - dialect->sites) * RANKS_PER_TIER +
           mw_cstr(project).len * RANKS_PER_FOLDER + (size_t)(site - tier);
}

mw_config_file mw_file_at_site(const mw_dialect *dialect, const mw_site *site, const char *path,
                               const char *project)
{
    return (mw_config_file){
        .source.path = path,
        .client = dialect->client->id,
        .dialect = site && site->read_as ? site->read_as : dialect,
        .site = site,
        .scope = site ? site->scope : MCPW_SCOPE_USER,
        .project = project,
        .rank = site && site->kind != MW_SITE_MISTAKEN ? rank_of(dialect, site, project) : 0,
        .toml = dialect->toml,
    };
}

/* Returns as many last parts of `path` as `pattern` has, or NULL if it has fewer. */
static const char *tail_like(const char *path, const char *pattern)
{
    size_t count = 1;
    for (; *pattern; pattern++)
        count += *pattern == '/';
    for (const char *at = path + strlen(path); at > path; at--)
        if (at[-1] == '/' && --count == 0)
            return at;
    return NULL;
}

/* A path that is being recognised, and the best match so far. */
typedef struct search {
    mcpw_config *config;
    const char *path;
    const char *lower; /* The path in lower case. */
    size_t score;
    mw_config_file found;
} search;

/* These score how well a path fits. A matching end scores SUFFIX plus its length. */
enum {
    LOOKALIKE = 1,
    ALIAS,
    SUFFIX,
    EXACT = 1 << 16
};

static void consider(search *self, size_t score, mw_config_file file)
{
    if (score > self->score) {
        self->score = score;
        self->found = file;
    }
}

static void match_site(search *self, const mw_dialect *dialect, const mw_site *site,
                       const char *pattern)
{
    mw_arena *arena = &self->config->arena;
    bool in_project = site->scope == MCPW_SCOPE_PROJECT;
    mw_process_view view = mw_own_view(self->config->ctx);
    if (!in_project && mw_path_equal(resolve(arena, &view, pattern, NULL), self->path))
        consider(self, EXACT, mw_file_at_site(dialect, site, self->path, NULL));
    if (pattern[0] == '$')
        return;
    const char *suffix = in_project ? pattern : strchr(pattern, '/') + 1;
    const char *tail = tail_like(self->path, suffix);
    if (!tail || !mw_str_equal_nocase(mw_cstr(tail), mw_cstr(suffix)))
        return;
    const char *project = NULL;
    if (in_project)
        project = mw_path_parent(arena, mw_str_dup(arena, mw_str_between(self->path, tail)).ptr);
    if (in_project && !project)
        project = mw_path_resolve(arena, self->path, "/");
    /* A file that could be a user's or a project's, but is not this user's, is a project's. */
    consider(self, SUFFIX + strlen(suffix) + in_project,
             mw_file_at_site(dialect, site, self->path, project));
}

static bool matches_any(const search *self, const char *const *patterns)
{
    for (; patterns && *patterns; patterns++) {
        const char *tail = tail_like(self->lower, *patterns);
        if (tail && mw_glob_match(*patterns, tail))
            return true;
    }
    return false;
}

static void match_dialect(search *self, const mw_dialect *dialect, bool borrowed_too)
{
    for (const mw_site *site = dialect->sites; site->paths; site++)
        if (site->kind != MW_SITE_INLINE && (site->kind != MW_SITE_BORROWED || borrowed_too))
            for (const char *const *pattern = site->paths; *pattern; pattern++)
                match_site(self, dialect, site, *pattern);
    if (matches_any(self, dialect->aliases))
        consider(self, ALIAS, mw_file_at_site(dialect, NULL, self->path, NULL));
    if (!borrowed_too && matches_any(self, dialect->lookalikes)) {
        mw_config_file file = mw_file_at_site(&mw_generic_client.config, NULL, self->path, NULL);
        file.client = dialect->client->id;
        consider(self, LOOKALIKE, file);
    }
}

mw_config_file mw_recognize(mcpw_config *config, const char *path, const mw_dialect *only)
{
    search self = {config, path, mw_str_lower(&config->arena, mw_cstr(path)).ptr, 0,
                   mw_file_at_site(only ? only : &mw_generic_client.config, NULL, path, NULL)};
    if (only)
        match_dialect(&self, only, true);
    else
        mw_each_ai_client(client)
            match_dialect(&self, &client->config, false);
    if (self.found.dialect == &mw_generic_client.config)
        self.found.toml = mw_ends_with(mw_cstr(self.lower), ".toml");
    return self.found;
}
