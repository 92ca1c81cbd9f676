/* Collects the rules from all the files in which clients keep them. */
#include "clients/permissions/internal.h"
#include "core/doc/json.h"
#include "core/os/file.h"
#include "core/os/path.h"

typedef mw_permission_reader reader;

static void add_values(reader *self, const mw_node *node, mw_notation notation)
{
    if (notation == MW_NAMES_HOOKS)
        mw_collect_hooks(self, node);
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
    for (; node && selectors->path; selectors++)
        if (*selectors->path)
            select_values(self, node, selectors, selectors->path);
        else
            add_values(self, node, selectors->notation);
}

static void select_in_yaml(reader *self, mw_str yaml, const mw_selector *selector)
{
    if (selector->notation == MW_NAMES_HEADER) {
        mw_collect_prefixed_words(self, yaml);
        return;
    }
    mw_str text = mw_yaml_under(self->scratch, yaml, mw_path_name(selector->path));
    if (selector->notation == MW_NAMES_HOOKS)
        mw_collect_yaml_hooks(self, text);
    else
        for (mw_str word; mw_next_run(&text, MW_NAME_SYMBOLS "*?./@", &word);)
            mw_collect_name(self, word, selector->notation);
}

static void read_file(reader *self, const char *path, const mw_selector *selectors)
{
    const mw_found_file *file = mw_finder_read(&self->finder, path);
    if (!file)
        return;
    self->file = mw_strdup(self->arena, path);
    bool is_markdown = mw_ends_with(mw_str_lower(self->scratch, mw_cstr(path)), ".md");
    if (selectors->notation == MW_NAMES_SCRIPT)
        mw_collect_script(self, file->text);
    else if (is_markdown || mw_ends_with(mw_cstr(path), ".yaml"))
        for (; selectors->path; selectors++)
            select_in_yaml(self, is_markdown ? mw_front_matter(file->text) : file->text, selectors);
    else
        select_all(self, mw_finder_parse(&self->finder, path), selectors);
}

static void read_variable(reader *self, const mw_permission_variable *variable)
{
    mw_str text = mw_cstr(mw_env_lookup(self->finder.view.environment, mw_cstr(variable->name)));
    if (text.len == 0)
        return;
    mw_doc doc = {0};
    self->file = mw_format(self->arena, "$%s", variable->name);
    if (mw_json_read(&doc, self->scratch, text, MW_JSON_FILE) != MCPW_OK)
        mw_push(self->scratch, &self->finder.unclear, self->file);
    select_all(self, doc.root, variable->selectors);
}

static bool is_in_project(reader *self, const char *plugin)
{
    const char *home = self->finder.view.ctx->home;
    mw_each(project, &self->finder.projects)
        if (mw_path_within(plugin, *project) && !(home && mw_path_within(home, *project)))
            return true;
    return false;
}

static void read_place(reader *self, const mw_permission_place *place)
{
    mw_strings folders = mw_find_folders(&self->finder, place->folders);
    mw_finder at_home = {.view = self->finder.view, .scratch = self->scratch};
    const char *home = at_home.view.ctx->home;
    mw_push(self->scratch, &at_home.projects, home ? home : "/");
    mw_strings general = folders.count > 0 ? mw_find_folders(&at_home, place->folders) : folders;
    bool in_plugins = mw_strv_has(place->folders, MW_EACH_PLUGIN);
    mw_each(folder, &folders) {
        self->in_project =
            in_plugins ? is_in_project(self, *folder) : !mw_strv_has(mw_strv(&general), *folder);
        mw_strings files = mw_find_below(&self->finder, *folder, place->files);
        mw_each(file, &files)
            read_file(self, *file, place->selectors);
    }
    self->in_project = false;
}

static void read_entries(reader *self, const mw_dialect *dialect, const char *path)
{
    const mw_node *root = mw_finder_parse(&self->finder, path);
    self->file = mw_strdup(self->arena, path);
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
        if (site->platform && site->platform != self->finder.view.ctx->platform)
            continue;
        mw_strings files = mw_find_folders(&self->finder, site->paths);
        mw_each(file, &files)
            read_entries(self, dialect, *file);
    }
}

static void read_client(reader *self, const mw_ai_client *client)
{
    self->client = client;
    mw_find_plugins(&self->finder, client);
    for (const mw_permission_place *place = client->permissions.places; place && place->folders;
         place++)
        read_place(self, place);
    for (const mw_permission_variable *variable = client->permissions.variables;
         variable && variable->name; variable++)
        read_variable(self, variable);
    read_configs(self, &client->config);
}

static void add_projects_in(reader *self, const char *variable, char separator)
{
    mw_str rest = mw_cstr(variable ? mw_getenv(self->finder.view.ctx, variable) : NULL);
    for (mw_str folder; mw_split(&rest, separator, &folder);) {
        const char *path = mw_str_dup(self->scratch, folder).ptr;
        if (mw_path_is_absolute(path))
            mw_finder_add_project(&self->finder, mw_path_resolve(self->scratch, NULL, path));
    }
}

const mw_permissions *mw_permissions_read_for(mw_arena *arena, mw_permission_files *files,
                                              mw_process_view proxy, const char *entry)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    reader self = {arena,
                   mw_new(arena, mw_permissions),
                   &scratch,
                   {proxy, &scratch, files->arena, .files = &files->by_path},
                   .entry = entry};
    if (!self.permissions)
        return NULL;
    self.plain_entry = entry ? mw_plain_spelling(self.scratch, mw_cstr(entry)) : NULL;
    /* An entry's `cwd` moves the proxy, but the client's own folder may still be in a variable. */
    mw_finder_add_project(&self.finder, proxy.directory);
    mw_each_ai_client(client)
        add_projects_in(&self, client->config.directory_variable, '\0');
    add_projects_in(&self, "PWD", '\0');
    mw_each_ai_client(client)
        add_projects_in(&self, client->config.workspaces_variable, ',');
    mw_each_ai_client(client)
        read_client(&self, client);
    mw_each(path, &self.finder.unclear) {
        self.file = mw_strdup(arena, *path);
        mw_collect_all_tools(&self, "text that cannot be read or parsed, and may hold rules");
    }
    return self.permissions;
}

const mw_permissions *mw_permissions_read(mw_arena *arena, const mcpw_context *ctx,
                                          const char *entry)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    return mw_permissions_read_for(arena, &(mw_permission_files){.arena = &scratch},
                                   mw_own_view(ctx), entry);
}

static const char *lost_among(mw_finder *proxy, const char *const *patterns)
{
    mw_arena *scratch = proxy->scratch;
    mw_finder own = {.view = mw_own_view(proxy->view.ctx), .scratch = scratch};
    mw_strings found = mw_find_folders(proxy, patterns);
    mw_each(path, &found)
        *path = mw_path_real(scratch, *path);
    for (; *patterns; patterns++) {
        if (!mw_is_one_of(**patterns, "$@"))
            continue;
        mw_strings wanted = mw_find_folders(&own, MW_WORDS(*patterns));
        mw_each(path, &wanted)
            if (!mw_strv_has(mw_strv(&found), mw_path_real(scratch, *path)))
                return **patterns == '@'
                           ? "XDG_CONFIG_HOME"
                           : mw_str_dup(scratch, mw_until(mw_cstr(*patterns + 1), "/")).ptr;
    }
    return NULL;
}

const char *mw_permissions_lost_variable(mw_arena *arena, const mw_dialect *dialect,
                                         mw_process_view proxy)
{
    const mw_ai_client *client = dialect->client;
    mw_finder finder = {.view = proxy, .scratch = arena};
    mw_push(arena, &finder.projects, proxy.directory);
    const char *lost = NULL;
    for (const mw_permission_place *place = client->permissions.places;
         !lost && place && place->folders; place++)
        lost = lost_among(&finder, place->folders);
    for (const mw_location *place = client->plugins; !lost && place && place->folders; place++)
        lost = lost_among(&finder, place->folders);
    for (const mw_site *site = dialect->sites; !lost && site && site->paths; site++)
        if (has_rules_in_entries(dialect) &&
            (!site->platform || site->platform == proxy.ctx->platform))
            lost = lost_among(&finder, site->paths);
    return lost;
}
