/* Finds and reads the .npmrc files that a launcher would read. */
#include "commands/audit/settings_internal.h"

#include "clients/config/paths.h"
#include "core/doc/json.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/os/process.h"

static mw_str unquote(mw_str value)
{
    const char *close = value.len > 1 && mw_is_one_of(*value.ptr, "\"'")
                            ? memchr(value.ptr + 1, *value.ptr, value.len - 1)
                            : NULL;
    if (close)
        return mw_str_between(value.ptr + 1, close);
    return mw_trim(mw_until(value, ";#"));
}

/* Expands ${NAME}, and also ${NAME?}, which may be unset. */
static const char *expand(mw_npmrc *self, mw_str text)
{
    mw_arena *arena = self->view->arena;
    mw_auto(mw_buf) out = {0};
    for (const char *open; (open = mw_find(text, MW_STR("${")));) {
        const char *end = text.ptr + text.len;
        const char *close = mw_find(mw_str_between(open, end), MW_STR("}"));
        if (!close)
            break;
        bool is_optional = close[-1] == '?';
        const char *name = mw_str_dup(arena, mw_str_between(open + 2, close - is_optional)).ptr;
        const char *value = mw_view_variable(self->view, name);
        if (!value && !is_optional)
            self->unset = name;
        mw_buf_add(&out, mw_str_between(text.ptr, open));
        mw_buf_add(&out, mw_cstr(value));
        text = mw_str_between(close + 1, end);
    }
    mw_buf_add(&out, text);
    return mw_buf_keep(arena, &out).ptr;
}

typedef struct assignment {
    mw_str key, value;
    const struct assignment *earlier; /* of the same key */
} assignment;

typedef struct mw_npmrc_table {
    mw_map plain;                         /* from a key to its last assignment */
    mw_list(assignment *) with_variables; /* Each entry may expand these keys differently. */
} mw_npmrc_table;

static mw_npmrc_table *parse(mw_arena *arena, mw_str text)
{
    mw_npmrc_table *table = mw_new(arena, mw_npmrc_table);
    for (mw_str line, key; table && mw_split(&text, '\n', &line);) {
        assignment *item =
            mw_split(&line, '=', &key) && line.ptr ? mw_new(arena, assignment) : NULL;
        if (!item)
            continue;
        *item = (assignment){.key = unquote(mw_trim(key)), .value = unquote(mw_trim(line))};
        item->earlier = mw_map_get(&table->plain, item->key);
        if (mw_find(item->key, MW_STR("${")))
            mw_push(arena, &table->with_variables, item);
        else
            mw_map_put(arena, &table->plain, item->key, item);
    }
    return table;
}

/* Returns the last value of a key, not yet expanded, or an empty string. */
static mw_str find_in(mw_npmrc *self, mw_settings_file *file, const char *wanted)
{
    if (file && !file->npmrc)
        file->npmrc = parse(self->view->arena, file->text);
    if (!file || !file->npmrc)
        return MW_STR("");
    const assignment *last = mw_map_get(&file->npmrc->plain, mw_cstr(wanted));
    mw_each(item, &file->npmrc->with_variables)
        if ((!last || (*item)->key.ptr > last->key.ptr) &&
            mw_equal(expand(self, (*item)->key), wanted))
            last = *item;
    return last ? last->value : MW_STR("");
}

/* A variable's name may have an underscore for the key's dash. */
static const char *variable_for(const mw_settings_view *view, const char *manager, const char *key)
{
    const char *value =
        mw_view_variable(view, mw_format(view->arena, "%s_config_%s", manager, key));
    const char *dash = strchr(key, '-');
    if (value || !dash)
        return value;
    return mw_view_variable(view, mw_format(view->arena, "%s_config_%.*s_%s", manager,
                                            (int)(dash - key), key, dash + 1));
}

/* Returns a setting that a flag or a variable makes, or NULL. */
static const char *outside_files(const mw_settings_view *view, const char *key)
{
    const char *value = mw_view_flag(view, key);
    if (!value && mw_equal(view->package.manager, "pnpm"))
        value = variable_for(view, "pnpm", key);
    return value ? value : variable_for(view, "npm", key);
}

const char *mw_npmrc_get(mw_npmrc *self, const char *key)
{
    const char *value = outside_files(self->view, key);
    self->unset = NULL;
    for (size_t i = 0; !value && i < MW_NPMRC_COUNT; i++) {
        mw_str written = find_in(self, self->files[i], key);
        self->unset = NULL;
        value = written.len > 0 ? expand(self, written) : NULL;
    }
    return value;
}

const char *mw_npmrc_list(mw_npmrc *self, const char *key, char separator)
{
    mw_arena *arena = self->view->arena;
    const char *given = outside_files(self->view, key);
    const char *list_key = mw_format(arena, "%s[]", key);
    for (size_t i = 0; !given && i < MW_NPMRC_COUNT; i++) {
        mw_settings_file *file = self->files[i];
        mw_auto(mw_buf) joined = MW_CHILD_OF(arena);
        mw_buf_add(&joined, find_in(self, file, key));
        const assignment *item =
            file && file->npmrc ? mw_map_get(&file->npmrc->plain, mw_cstr(list_key)) : NULL;
        for (; item; item = item->earlier) {
            if (joined.len > 0)
                mw_buf_putc(&joined, separator);
            mw_buf_add(&joined, item->value);
        }
        given = joined.len > 0 ? expand(self, mw_buf_str(&joined)) : NULL;
    }
    return given;
}

/* Like npm, takes the nearest folder with a package.json or node_modules. */
static const char *project_folder(const mw_settings_view *view)
{
    mw_arena *arena = view->arena;
    const char *start = view->package.invocation.directory;
    for (const char *folder = start; folder && *folder; folder = mw_path_parent(arena, folder))
        for (const char *const *mark = MW_WORDS("package.json", "node_modules"); *mark; mark++)
            if (mw_file_kind_of(mw_path_resolve(arena, folder, *mark)) != MW_FILE_MISSING)
                return folder;
    return start;
}

static const char *global_file(mw_npmrc *self)
{
    const mw_settings_view *view = self->view;
    const mcpw_context *ctx = view->machine->ctx;
    const char *path = mw_npmrc_get(self, "globalconfig");
    const char *prefix = mw_npmrc_get(self, "prefix");
    if (path || (prefix && mw_path_is_absolute(prefix)))
        return path ? path : mw_path_resolve(view->arena, prefix, "etc/npmrc");
    /* Node's installer for Windows moves the prefix to this folder. */
    path = mw_view_windows_path(view, "APPDATA", "npm/etc/npmrc");
    if (path && mw_file_kind_of(path) == MW_FILE_REGULAR)
        return path;
    mw_command node = {.argv = MW_WORDS("node"),
                       .environment = ctx->environment,
                       .directory = mw_neutral_folder(ctx)};
    if (mw_command_find(&path, view->arena, &node, NULL) != MCPW_OK)
        return NULL;
    const char *bin = mw_path_parent(view->arena, mw_path_real(view->arena, path));
    if (MW_WINDOWS_PATHS)
        return mw_path_resolve(view->arena, bin, "etc/npmrc");
    return mw_format(view->arena, "%s%s/../etc/npmrc", ctx->system_root, mw_cstr(bin).ptr);
}

static bool has_member(const mw_settings_view *view, const char *root, const char *member)
{
    mw_arena *arena = view->arena;
    if (mw_equal(view->package.manager, "pnpm"))
        return mw_file_kind_of(mw_path_resolve(arena, root, "pnpm-workspace.yaml")) !=
               MW_FILE_MISSING;
    mw_str manifest =
        mw_view_file(view, mw_path_resolve(arena, root, "package.json"), &(mw_unknown){0});
    const mw_node *patterns = mw_get(mw_json_tree(arena, manifest, 0), "workspaces");
    mw_each_child(pattern, mw_is(patterns, MW_OBJECT) ? mw_get(patterns, "packages") : patterns)
        if (mw_is(pattern, MW_STRING) &&
            mw_glob_match(mw_path_resolve(arena, root, pattern->text.ptr), member))
            return true;
    return false;
}

/* Returns the root of the workspace that `member` belongs to, or else `member`. */
static const char *workspace_of(const mw_settings_view *view, const char *member)
{
    for (const char *root = member; (root = mw_path_parent(view->arena, root)) && *root;)
        if (has_member(view, root, member))
            return root;
    return member;
}

const char *mw_pnpm_path(const mw_settings_view *view, const char *name)
{
    const char *folder = NULL;
    if (!mw_equal(view->package.manager, "pnpm"))
        return NULL;
    if (view->machine->ctx->platform == MCPW_PLATFORM_MACOS)
        folder = "Library/Preferences/pnpm";
    else if (view->machine->ctx->platform == MCPW_PLATFORM_WINDOWS)
        folder = "AppData/Local/pnpm/config";
    if (folder && !mw_view_variable(view, "XDG_CONFIG_HOME"))
        return mw_view_home_path(view, mw_format(view->arena, "%s/%s", folder, name));
    return mw_view_config_path(view, mw_format(view->arena, "pnpm/%s", name));
}

static mw_settings_file *project_file(mw_npmrc *self, const char *folder)
{
    const mw_settings_view *view = self->view;
    if (!view->trusts_project || mw_path_equal(folder, view->machine->ctx->home))
        return NULL;
    return mw_view_open(view, mw_path_resolve(view->arena, folder, ".npmrc"), &self->unknown);
}

mw_npmrc mw_npmrc_read(const mw_settings_view *view)
{
    const char *member = project_folder(view);
    mw_npmrc self = {.view = view};
    const char *user = mw_npmrc_get(&self, "userconfig");
    if (!user || (mw_path_starts_at_home(mw_cstr(user)) && user[1]))
        user = mw_view_home_path(view, user ? user + 2 : ".npmrc");
    self.files[MW_NPMRC_USER] = mw_view_open(view, user, &self.unknown);
    self.files[MW_NPMRC_GLOBAL] = mw_view_open(view, global_file(&self), &self.unknown);
    self.files[MW_NPMRC_PNPM] = mw_view_open(view, mw_pnpm_path(view, "rc"), &self.unknown);
    self.files[MW_NPMRC_PNPM_AUTH] =
        mw_view_open(view, mw_pnpm_path(view, "auth.ini"), &self.unknown);
    self.files[MW_NPMRC_PROJECT] = project_file(&self, workspace_of(view, member));
    if (mw_equal(view->package.manager, "pnpm"))
        self.files[MW_NPMRC_MEMBER] = project_file(&self, member);
    return self;
}
