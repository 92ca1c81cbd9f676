/* Walks from a client's folders to its files, through globs and through files that list paths. */
#include "clients/config/places.h"

#include "core/doc/json.h"
#include "core/doc/toml.h"
#include "core/os/file.h"
#include "core/os/path.h"

mw_found_file *mw_finder_read(mw_finder *self, const char *path)
{
    if (!path || mw_file_kind_of(path) != MW_FILE_REGULAR)
        return NULL;
    mw_arena *arena = self->file_arena;
    mw_found_file *file = mw_map_get(self->files, mw_cstr(path));
    if (!file && (file = mw_new(arena, mw_found_file))) {
        file->is_read =
            mw_file_read(&file->text, arena, path, self->view.ctx->max_file_bytes, NULL) == MCPW_OK;
        mw_map_put(arena, self->files, mw_str_dup(arena, mw_cstr(path)), file);
    }
    if (file && file->is_read)
        return file;
    mw_push(self->scratch, &self->unclear, path);
    return NULL;
}

const mw_node *mw_finder_parse(mw_finder *self, const char *path)
{
    mw_found_file *file = mw_finder_read(self, path);
    if (!file || mw_trim(file->text).len == 0)
        return NULL;
    if (!file->is_parsed) {
        mw_doc doc = {0};
        if (mw_ends_with(mw_cstr(path), ".toml"))
            (void)mw_toml_read(&doc, self->file_arena, file->text);
        else
            (void)mw_json_read(&doc, self->file_arena, file->text, MW_JSON_FILE);
        file->is_parsed = true;
        file->root = doc.root;
    }
    if (!file->root)
        mw_push(self->scratch, &self->unclear, path);
    return file->root;
}

/* Projects. */

/* Git keeps a path in the file `name`, after `label`. Returns NULL if there is none. */
static const char *git_link(mw_finder *self, const char *folder, const char *name,
                            const char *label)
{
    mw_arena *scratch = self->scratch;
    const mw_found_file *file =
        folder ? mw_finder_read(self, mw_path_resolve(scratch, folder, name)) : NULL;
    if (!file || !mw_starts_with(file->text, label))
        return NULL;
    mw_str target = mw_str_dup(scratch, mw_trim(mw_str_skip(file->text, strlen(label))));
    return mw_path_real(scratch, mw_path_resolve(scratch, folder, target.ptr));
}

static void add_once(mw_finder *self, mw_strings *list, const char *path)
{
    if (path && !mw_strv_has(mw_strv(list), path))
        mw_push(self->scratch, list, path);
}

void mw_finder_add_project(mw_finder *self, const char *folder)
{
    if (!folder)
        return;
    mw_arena *scratch = self->scratch;
    const char *top = mw_repository_root(scratch, folder);
    const char *common = git_link(self, git_link(self, top, ".git", "gitdir:"), "commondir", "");
    if (mw_file_kind_of(mw_path_resolve(scratch, top, ".git")) == MW_FILE_MISSING &&
        mw_path_below(folder, self->view.ctx->home))
        top = self->view.ctx->home;
    for (; folder && mw_path_within(folder, top); folder = mw_path_parent(scratch, folder))
        add_once(self, &self->projects, folder);
    if (common)
        add_once(self, &self->projects, mw_path_parent(scratch, common));
}

/* Folders. */

/* A variable may hold several folders, as PATH does. */
static void add_listed_folders(mw_finder *self, mw_strings *found, const char *pattern)
{
    const mw_process_view *view = &self->view;
    mw_str name = mw_until(mw_cstr(pattern + 1), "/");
    mw_str list = mw_cstr(mw_env_lookup(view->environment, name));
    char separator = view->ctx->platform == MCPW_PLATFORM_WINDOWS ? ';' : ':';
    for (mw_str item; mw_split(&list, separator, &item);) {
        if (item.len == 0)
            continue;
        const char *path = mw_path_expand(
            self->scratch, view->ctx->home, view->directory,
            mw_format(self->scratch, "%.*s%s", MW_STR_ARG(item), name.ptr + name.len));
        if (mw_file_kind_of(path) != MW_FILE_MISSING)
            add_once(self, found, path);
    }
}

static void add_folder(mw_finder *self, mw_strings *found, const char *pattern, const char *project)
{
    add_once(self, found,
             mw_first_path_for(self->scratch, &self->view, MW_WORDS(pattern), project));
}

mw_strings mw_find_folders(mw_finder *self, const char *const *folders)
{
    mw_strings found = {0};
    for (; *folders; folders++) {
        if (mw_equal(*folders, MW_EACH_PLUGIN)) {
            mw_each(plugin, &self->plugins)
                mw_push(self->scratch, &found, *plugin);
        } else if (mw_is_one_of(**folders, "$~@/")) {
            add_folder(self, &found, *folders, NULL);
        } else {
            mw_each(project, &self->projects)
                add_folder(self, &found, *folders, *project);
        }
        if (**folders == '$')
            add_listed_folders(self, &found, *folders);
    }
    return found;
}

/* Patterns. */

typedef struct search {
    mw_finder *finder;
    mw_strings found;
    mw_map visited; /* A path that several lists name is walked once. */
} search;

/* What is left to do with the paths that a file lists. */
typedef struct listing {
    const char *base; /* of relative paths, or NULL for each project */
    const char *rest; /* of the pattern */
} listing;

static void walk(search *self, const char *start, const char *path, const char *pattern);

static bool is_first_visit(search *self, const char *path, const char *pattern)
{
    mw_arena *scratch = self->finder->scratch;
    mw_str key = mw_cstr(mw_format(scratch, "%s\n%s", pattern, path));
    if (mw_map_get(&self->visited, key))
        return false;
    mw_map_put(scratch, &self->visited, key, path);
    return true;
}

static void enter(search *self, const char *base, mw_str written, const char *rest)
{
    mw_finder *finder = self->finder;
    if (mw_path_is_on_share(written.ptr) && !mw_path_within(written.ptr, base)) {
        mw_push(finder->scratch, &finder->unclear, written.ptr);
        return;
    }
    const char *path = mw_path_expand(finder->scratch, finder->view.ctx->home, base, written.ptr);
    /* A file may be listed in place of the folder that holds it. */
    if (mw_file_kind_of(path) == MW_FILE_REGULAR)
        rest += strcspn(rest, MW_LIST_MARKS);
    if (!*rest || is_first_visit(self, path, rest))
        walk(self, path, path, rest);
}

static void follow(search *self, const listing *list, mw_str written)
{
    if (written.len == 0)
        return;
    if (list->base)
        enter(self, list->base, written, list->rest);
    else
        mw_each(project, &self->finder->projects)
            enter(self, *project, written, list->rest);
}

static void follow_keys(search *self, const listing *list, const mw_node *node, mw_str keys)
{
    mw_str key;
    if (mw_split(&keys, '/', &key)) {
        mw_each_child(child, node)
            if (mw_str_is(key, "*") || mw_str_equal(key, child->key))
                follow_keys(self, list, child, keys);
        return;
    }
    follow(self, list, mw_string_bytes(node));
    mw_each_child(item, node)
        follow(self, list, node->kind == MW_OBJECT ? item->key : mw_string_bytes(item));
}

static bool name_matches(mw_arena *scratch, const char *glob, const char *name)
{
    return mw_glob_match(mw_str_lower(scratch, mw_cstr(glob)).ptr,
                         mw_str_lower(scratch, mw_cstr(name)).ptr);
}

/* `start` is the folder in which the glob began, and `path` is how far it has come. */
static void walk(search *self, const char *start, const char *path, const char *pattern)
{
    mw_arena *scratch = self->finder->scratch;
    if (!path || scratch->failed || mw_file_kind_of(path) == MW_FILE_MISSING)
        return;
    if (!*pattern) {
        if (is_first_visit(self, path, ""))
            mw_push(scratch, &self->found, path);
        return;
    }
    if (mw_is_one_of(*pattern, MW_LIST_MARKS)) {
        mw_str keys = mw_until(mw_cstr(pattern + 1), MW_LIST_MARKS);
        listing list = {mw_is_one_of(*pattern, MW_LIST_MARK) ? start : NULL,
                        keys.ptr + keys.len + 1};
        follow_keys(self, &list, mw_finder_parse(self->finder, path), keys);
        return;
    }
    size_t len = strcspn(pattern, "/" MW_LIST_MARKS);
    const char *part = mw_str_dup(scratch, (mw_str){pattern, len}).ptr;
    const char *rest = pattern + len + (pattern[len] == '/');
    if (mw_equal(part, "**")) {
        mw_strings files = mw_files_below(scratch, path);
        mw_each(file, &files)
            if (name_matches(scratch, rest, mw_path_name(*file)))
                walk(self, start, *file, "");
    } else if (strchr(part, '*')) {
        mw_strings names = mw_folder_list(scratch, path);
        mw_each(name, &names)
            if (name_matches(scratch, part, *name))
                walk(self, start, mw_path_resolve(scratch, path, *name), rest);
    } else {
        walk(self, start,
             mw_equal(part, "..") ? mw_path_parent(scratch, path)
                                  : mw_path_resolve(scratch, path, part),
             rest);
    }
}

static void walk_all(search *self, const char *folder, const char *const *patterns)
{
    for (; *patterns; patterns++)
        walk(self, folder, folder, *patterns);
}

mw_strings mw_find_below(mw_finder *self, const char *folder, const char *const *patterns)
{
    search state = {.finder = self};
    walk_all(&state, folder, patterns);
    return state.found;
}

mw_strings mw_find_places(mw_finder *self, const mw_location *places)
{
    search state = {.finder = self};
    for (; places && places->folders; places++) {
        mw_strings folders = mw_find_folders(self, places->folders);
        mw_each(folder, &folders)
            walk_all(&state, *folder, places->paths);
    }
    return state.found;
}

void mw_find_plugins(mw_finder *self, const mw_ai_client *client)
{
    self->plugins = (mw_strings){0};
    mw_strings paths = mw_find_places(self, client->plugins);
    mw_each(path, &paths)
        if (mw_file_kind_of(*path) == MW_FILE_FOLDER)
            mw_push(self->scratch, &self->plugins, *path);
}
