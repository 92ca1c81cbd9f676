/* Turns a decision into changes of the client's own settings, as its `switches` and keys say. */
#include "clients/config/plugins.h"
#include "commands/slim/prune.h"
#include "core/doc/json.h"
#include "core/os/file.h"
#include "core/os/path.h"

typedef struct switcher {
    mcpw_slim *slim;
    mw_arena *arena;
    const mw_entry *entry;
    const char *project;      /* The entry's project, or else the current one. */
    mw_setting_change change; /* The parts that all of the row's changes share. */
    mw_setting_changes *changes;
} switcher;

static void push_keys(switcher *self, mw_strings *keys, const char *dotted)
{
    for (mw_str rest = mw_cstr(dotted), key; *dotted && mw_split(&rest, '.', &key);) {
        const char *text =
            mw_str_is(key, MW_PROJECT_KEY) ? self->project : mw_str_dup(self->arena, key).ptr;
        mw_push(self->arena, keys, mw_str_is(key, MW_PLUGIN_KEY) ? self->entry->base.plugin : text);
    }
}

/* Returns the file in which the entry's keys may be changed, or NULL. It is never a plugin's. */
static const char *own_file(const switcher *self)
{
    const mw_plugin *plugin = self->entry->file->plugin;
    if (!plugin)
        return self->change.entry_file;
    if (!plugin->format->override_file || plugin->scope != MCPW_SCOPE_USER)
        return NULL;
    return mw_expected_path(self->arena, self->slim->ctx, plugin->format->override_file);
}

static void add(switcher *self, const mw_strings *keys, const char *const *items, const char *value)
{
    mw_setting_change change = self->change;
    change.amendment = (mw_amendment){.keys = mw_strv(keys), .items = items, .value = value};
    mw_push(self->arena, self->changes, change);
}

static const char *presented(mcpw_slim *slim, const mw_slim_row *row, const char *tool)
{
    return mw_presented_name(&slim->arena, mw_presentation_of(row->base.client), row->base.name,
                             row->reported_name, tool);
}

/* Returns false if the client has no such list for an entry of this scope. */
static bool use_list(switcher *self, const mw_switch_list *list, const char *const *names)
{
    bool is_users = self->entry->base.scope == MCPW_SCOPE_USER;
    const char *file = list->beside_servers ? own_file(self) : NULL;
    if (list->user_file && (is_users || strstr(list->keys, MW_PROJECT_KEY)))
        file = mw_expected_path(self->arena, self->slim->ctx, list->user_file);
    else if (list->project_file && !is_users)
        file = mw_path_resolve(self->arena, self->project, list->project_file);
    if (!file)
        return false;
    self->change.file = file;
    for (const char *const *name = names; list->is_map && *name; name++) {
        mw_strings keys = {0};
        push_keys(self, &keys, list->keys);
        mw_push(self->arena, &keys, *name);
        add(self, &keys, NULL, "false");
    }
    if (!list->is_map) {
        mw_strings keys = {0};
        push_keys(self, &keys, list->keys);
        add(self, &keys, names, NULL);
    }
    return true;
}

/* Returns the keys that lead to the map in which the entry is changed, or NULL. */
static const char *own_root(const mw_entry *entry)
{
    if (entry->file->plugin)
        return entry->file->plugin->format->override_keys;
    const mw_node *root = entry->file->doc.root;
    for (const char *const *path = entry->dialect->roots; *path; path++)
        if (mw_get(**path ? mw_get_path(root, *path) : root, entry->base.name) == entry->node)
            return *path;
    return NULL;
}

/* Returns false if the client has no key in this role. */
static bool use_key(switcher *self, mw_role role, const char *const *items, const char *value)
{
    const char *const *key = self->entry->dialect->keys[role];
    const char *root = own_root(self->entry);
    const char *file = own_file(self);
    if (!key || !root || !file)
        return false;
    self->change.file = file;
    mw_strings keys = {0};
    push_keys(self, &keys, root);
    mw_push(self->arena, &keys, self->change.server);
    push_keys(self, &keys, *key);
    add(self, &keys, items, value);
    return true;
}

static bool switch_off(switcher *self, const mw_switch_list *list)
{
    mw_strings name = {0};
    mw_push(self->arena, &name, self->change.server);
    return use_list(self, list, mw_strv(&name)) || use_key(self, MW_ROLE_ENABLED, NULL, "false") ||
           use_key(self, MW_ROLE_DISABLED, NULL, "true");
}

/* A list of denied tools comes first, since it lets the tools that a server adds later appear. */
static bool hide(switcher *self, const mw_switch_list *list)
{
    const mw_slim_row *row = self->change.row;
    const mw_setting *denied = &self->entry->roles[MW_ROLE_DENY_TOOLS];
    mw_strings qualified = {0};
    mw_strings bare = {0};
    mw_strings kept = {0};
    /* Our list replaces that of a weaker file, and must not lift what that denies. */
    mw_each_child(tool, denied->node && !mw_equal(denied->file->source.path, own_file(self))
                            ? denied->node
                            : NULL)
        mw_push(self->arena, &bare, mw_string_bytes(tool).ptr);
    mw_each(tool, &row->hidden) {
        mw_push(self->arena, &qualified, presented(self->slim, row, *tool));
        mw_push(self->arena, &bare, *tool);
    }
    mw_each_child(tool, mw_json_tree(self->arena, row->states[MW_PLANNED].offer.tools, 2))
        mw_push(self->arena, &kept, mw_string_bytes(mw_get(tool, "name")).ptr);
    return use_list(self, list, mw_strv(&qualified)) ||
           use_key(self, MW_ROLE_DENY_TOOLS, mw_strv(&bare), NULL) ||
           (kept.count > 0 &&
            use_key(self, MW_ROLE_ALLOW_TOOLS, NULL, mw_quoted_list(self->arena, mw_strv(&kept))));
}

static const char *state_of_file(mcpw_slim *slim, const char *path)
{
    mw_file_kind kind = mw_file_kind_of(path);
    if (kind != MW_FILE_MISSING && (kind != MW_FILE_REGULAR || !mw_file_is_writable(path)))
        return "is read-only";
    if (slim->options.tracked)
        return NULL;
    if (mw_git_tracks(slim, path))
        return "is tracked by git, and others may use what you do not; --tracked changes it anyway";
    return kind == MW_FILE_REGULAR && mw_file_has_hard_links(path)
               ? "has a hard link, which git may track; --tracked changes it anyway"
               : NULL;
}

const char *mw_prune_switch(mcpw_slim *slim, mw_slim_row *row, mw_setting_changes *changes)
{
    const mw_entry *entry = row->entry;
    const mw_client_switches *switches = &mw_ai_client_of(row->base.client)->switches;
    const char *file = entry->file->source.path;
    if (entry->file->scope == MCPW_SCOPE_SYSTEM)
        return mw_format(&slim->arena, "%s belongs to an administrator",
                         mw_slim_short_path(slim, file));
    const mw_plugin *plugin = entry->file->plugin;
    if (!entry->file->site || (plugin && plugin->is_named) ||
        mw_file_kind_of(file) != MW_FILE_REGULAR)
        return mw_format(&slim->arena, "%s is not one of the client's own config files",
                         mw_slim_short_path(slim, file));
    switcher self = {
        .slim = slim,
        .arena = &slim->arena,
        .entry = entry,
        .project = entry->base.project ? entry->base.project : slim->config->root,
        .change = {file, row->base.client, row->base.name, file, mw_strv(&row->hidden), .row = row},
        .changes = changes,
    };
    bool is_off = row->base.action == MCPW_SLIM_SWITCH_OFF;
    if (is_off ? !switch_off(&self, &switches->servers) : !hide(&self, &switches->tools))
        return is_off ? "it was never used, but its client has no switch for it"
                      : "its client has no setting that hides these tools";
    const char *problem = state_of_file(slim, self.change.file);
    return problem ? mw_format(&slim->arena, "%s %s", mw_slim_short_path(slim, self.change.file),
                               problem)
                   : NULL;
}

bool mw_prune_did(mcpw_slim *slim, const mw_setting_changes *record, const mw_slim_row *row,
                  const char *tool)
{
    mw_each(change, record) {
        if (change->is_grant || !mw_equal(change->client, row->base.client) ||
            !mw_equal(change->server, row->base.name) ||
            !mw_path_equal(change->entry_file, row->entry->file->source.path))
            continue;
        /* A switch for one project says nothing about another. */
        const char *const *keys = change->amendment.keys;
        bool is_elsewhere =
            keys[1] && mw_path_is_absolute(keys[1]) && !mw_path_equal(keys[1], slim->config->root);
        if (tool ? mw_strv_has(change->hidden, tool)
                 : mw_strv_count(change->hidden) == 0 && !is_elsewhere)
            return true;
    }
    return false;
}
