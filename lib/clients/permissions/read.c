/* Collects the rules from all the files in which clients keep them. */
#include "clients/permissions/internal.h"
#include "core/doc/json.h"
#include "core/doc/toml.h"
#include "core/os/file.h"
#include "core/os/path.h"

typedef mw_permission_reader reader;

typedef struct rule_file {
    mw_str text;
    bool is_parsed;
    const mw_node *root; /* NULL if the text is malformed. */
} rule_file;

/* Returns NULL unless `path` is a file that can be read. */
static rule_file *open_file(reader *self, const char *path)
{
    if (!path || mw_file_kind_of(path) != MW_FILE_REGULAR)
        return NULL;
    self->file = mw_strdup(self->arena, path);
    mw_arena *arena = self->files->arena;
    rule_file *file = mw_map_get(&self->files->by_path, mw_cstr(path));
    if (!file && (file = mw_new(arena, rule_file))) {
        if (mw_file_read(&file->text, arena, path, self->view.ctx->max_file_bytes, NULL) != MCPW_OK)
            return NULL;
        mw_map_put(arena, &self->files->by_path, mw_str_dup(arena, mw_cstr(path)), file);
    }
    return file;
}

/* `file` is the one that was opened last, or NULL. */
static const mw_node *parse(reader *self, rule_file *file)
{
    if (!file)
        return NULL;
    if (!file->is_parsed) {
        mw_doc doc = {0};
        if (mw_ends_with(mw_cstr(self->file), ".toml"))
            (void)mw_toml_read(&doc, self->files->arena, file->text);
        else
            (void)mw_json_read(&doc, self->files->arena, file->text, MW_JSON_FILE);
        *file = (rule_file){file->text, true, doc.root};
    }
    if (!file->root)
        mw_collect_text(self, file->text);
    return file->root;
}

/* A plugin's manifest holds its hooks, or the paths of files that do. */
static void add_hooks(reader *self, const mw_node *node)
{
    const char *manifest = self->file;
    const char *plugin =
        mw_format(self->scratch, "%s/..", mw_cstr(mw_path_parent(self->scratch, manifest)).ptr);
    if (node->kind == MW_ARRAY)
        mw_each_child(item, node)
            add_hooks(self, item);
    else if (node->kind != MW_STRING)
        mw_collect_hooks(self, node);
    else
        mw_collect_hooks(self, parse(self, open_file(self, mw_path_resolve(self->scratch, plugin,
                                                                           node->text.ptr))));
    self->file = manifest;
}

static void add_values(reader *self, const mw_node *node, mw_notation notation)
{
    if (notation == MW_NAMES_HOOKS)
        add_hooks(self, node);
    else if (node->kind == MW_STRING)
        mw_collect_name(self, node->text, notation);
    else
        mw_each_child(item, node)
            mw_collect_name(self, node->kind == MW_OBJECT ? item->key : mw_string_bytes(item),
                            notation);
}

/* A condition on a whole server would be tested on `call_tool` and not on the real tool. */
static void add_condition(reader *self, const mw_node *rule)
{
    const mw_node *names = mw_get(rule, "toolName");
    self->met_whole_server = !names;
    if (names)
        add_values(self, names, MW_NAMES_EITHER);
    if (self->met_whole_server)
        mw_collect_all_tools(self, "a rule that picks tools by their annotations or arguments");
}

static void select_values(reader *self, const mw_node *node, const mw_selector *selector,
                          const char *path)
{
    mw_str key = {path, strcspn(path, "/")};
    bool last = path[key.len] == '\0';
    const mw_node *server =
        last && selector->server_key ? mw_get(node, selector->server_key) : NULL;
    if (mw_string(server) && !mw_names_our_server(self, mw_string_bytes(server)))
        return;
    mw_each_child(child, node) {
        if (mw_str_is(key, "@") ? !mw_names_our_server(self, child->key)
                                : !mw_str_is(key, "*") && !mw_str_equal(key, child->key))
            continue;
        if (last && selector->notation == MW_NAMES_CONDITION)
            add_condition(self, node);
        else if (last)
            add_values(self, child, selector->notation);
        else
            select_values(self, child, selector, path + key.len + 1);
    }
}

static void select_all(reader *self, const mw_node *node, const mw_selector *selectors)
{
    for (; selectors->path; selectors++)
        select_values(self, node, selectors, selectors->path);
}

static void read_file(reader *self, const char *path, const mw_selector *selectors)
{
    rule_file *file = open_file(self, path);
    if (selectors->notation != MW_NAMES_HEADER) {
        select_all(self, parse(self, file), selectors);
    } else if (file) {
        mw_collect_prefixed_words(self, mw_front_matter(file->text));
        mw_collect_header_hooks(self, mw_front_matter(file->text));
    }
}

static void read_matching(reader *self, const char *folder, const char *pattern,
                          const mw_selector *selectors)
{
    size_t len = strcspn(pattern, "/");
    if (!strchr(pattern, '*')) {
        read_file(self, *pattern ? mw_path_resolve(self->scratch, folder, pattern) : folder,
                  selectors);
        return;
    }
    const char *part = mw_str_dup(self->scratch, (mw_str){pattern, len}).ptr;
    const char *rest = pattern + len + (pattern[len] == '/');
    mw_strings names = {0};
    if (mw_equal(part, "**")) {
        names = mw_files_below(self->scratch, folder);
        mw_each(path, &names)
            if (mw_glob_match(rest, mw_path_name(*path)))
                read_file(self, *path, selectors);
        return;
    }
    if (strchr(part, '*'))
        names = mw_folder_list(self->scratch, folder);
    else
        mw_push(self->scratch, &names, part);
    mw_each(name, &names)
        if (mw_glob_match(part, *name))
            read_matching(self, mw_path_resolve(self->scratch, folder, *name), rest, selectors);
}

/* Returns all the paths that exist. A relative pattern is tried in each project. */
static mw_strings existing(reader *self, const char *const *patterns)
{
    mw_strings found = {0};
    for (; *patterns; patterns++)
        mw_each(project, &self->projects) {
            const char *path =
                mw_first_path_for(self->scratch, &self->view, MW_WORDS(*patterns), *project);
            if (path && !mw_strv_has(mw_strv(&found), path))
                mw_push(self->scratch, &found, path);
            if (mw_is_one_of(**patterns, "$~@/"))
                break;
        }
    return found;
}

static void read_place(reader *self, const mw_permission_place *place)
{
    mw_strings folders = existing(self, place->folders);
    reader at_home = {.view = self->view, .scratch = self->scratch};
    mw_push(self->scratch, &at_home.projects, self->view.ctx->home ? self->view.ctx->home : "/");
    mw_strings general = existing(&at_home, place->folders);
    mw_each(folder, &folders) {
        self->in_project = !mw_strv_has(mw_strv(&general), *folder);
        for (const char *const *file = place->files; *file; file++)
            read_matching(self, *folder, *file, place->selectors);
    }
    self->in_project = false;
}

static void read_entries(reader *self, const mw_dialect *dialect, const char *path)
{
    const mw_node *root = parse(self, open_file(self, path));
    for (const char *const *key = dialect->roots; root && *key; key++)
        mw_each_child(entry, **key ? mw_get_path(root, *key) : root)
            if (mw_names_our_server(self, entry->key))
                select_all(self, entry, mw_entry_selectors);
}

static bool has_rules_in_entries(const mw_dialect *dialect)
{
    return dialect->keys[MW_ROLE_ALLOW_TOOLS] || dialect->keys[MW_ROLE_DENY_TOOLS] ||
           mw_strv_has(dialect->other_keys, "autoApprove");
}

static void read_configs(reader *self, const mw_dialect *dialect)
{
    if (!has_rules_in_entries(dialect))
        return;
    for (const mw_site *site = dialect->sites; site->paths; site++) {
        if (site->platform && site->platform != self->view.ctx->platform)
            continue;
        mw_strings files = existing(self, site->paths);
        mw_each(file, &files)
            read_entries(self, dialect, *file);
    }
}

static void add_projects(reader *self, const char *folder)
{
    const char *root = folder ? mw_repository_root(self->scratch, folder) : NULL;
    for (; folder && mw_path_within(folder, root); folder = mw_path_parent(self->scratch, folder))
        if (!mw_strv_has(mw_strv(&self->projects), folder))
            mw_push(self->scratch, &self->projects, folder);
}

static void add_projects_in(reader *self, const char *variable, char separator)
{
    mw_str rest = mw_cstr(variable ? mw_getenv(self->view.ctx, variable) : NULL);
    for (mw_str folder; mw_split(&rest, separator, &folder);)
        if (mw_starts_with(folder, "/"))
            add_projects(self, mw_str_dup(self->scratch, folder).ptr);
}

const mw_permissions *mw_permissions_read_for(mw_arena *arena, mw_permission_files *files,
                                              mw_process_view proxy, const char *entry)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    reader self = {arena, mw_new(arena, mw_permissions), proxy, &scratch, files, .entry = entry};
    if (!self.permissions)
        return NULL;
    self.plain_entry = entry ? mw_plain_spelling(self.scratch, mw_cstr(entry)) : NULL;
    /* An entry's `cwd` moves the proxy, but the client's own folder may still be in a variable. */
    add_projects(&self, proxy.directory);
    mw_each_ai_client(client)
        add_projects_in(&self, client->config.directory_variable, '\0');
    add_projects_in(&self, "PWD", '\0');
    mw_each_ai_client(client)
        add_projects_in(&self, client->config.workspaces_variable, ',');
    mw_each_ai_client(client) {
        self.client = client->id;
        for (const mw_permission_place *place = client->permissions.places; place && place->folders;
             place++)
            read_place(&self, place);
    }
    mw_each_ai_client(client)
        read_configs(&self, &client->config);
    return self.permissions;
}

const mw_permissions *mw_permissions_read(mw_arena *arena, const mcpw_context *ctx,
                                          const char *entry)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    return mw_permissions_read_for(arena, &(mw_permission_files){.arena = &scratch},
                                   mw_own_view(ctx), entry);
}

static const char *lost_among(reader *proxy, const char *const *patterns)
{
    mw_strings found = existing(proxy, patterns);
    for (; *patterns; patterns++) {
        const char *path =
            mw_is_one_of(**patterns, "$@")
                ? mw_first_path(proxy->scratch, proxy->view.ctx, MW_WORDS(*patterns), NULL)
                : NULL;
        bool is_found = !path;
        mw_each(other, &found)
            is_found = is_found || mw_equal(mw_path_real(proxy->scratch, *other),
                                            mw_path_real(proxy->scratch, path));
        if (!is_found)
            return **patterns == '@'
                       ? "XDG_CONFIG_HOME"
                       : mw_str_dup(proxy->scratch,
                                    (mw_str){*patterns + 1, strcspn(*patterns + 1, "/")})
                             .ptr;
    }
    return NULL;
}

const char *mw_permissions_lost_variable(mw_arena *arena, const mw_dialect *dialect,
                                         mw_process_view proxy)
{
    reader self = {.view = proxy, .scratch = arena};
    mw_push(arena, &self.projects, proxy.directory);
    const char *lost = NULL;
    for (const mw_permission_place *place = dialect->client->permissions.places;
         !lost && place && place->folders; place++)
        lost = lost_among(&self, place->folders);
    for (const mw_site *site = dialect->sites; !lost && site && site->paths; site++)
        if (has_rules_in_entries(dialect) &&
            (!site->platform || site->platform == proxy.ctx->platform))
            lost = lost_among(&self, site->paths);
    return lost;
}
