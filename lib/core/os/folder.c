/* Makes, lists and searches folders. */
#include "core/os/file.h"

#include "core/base/map.h"
#include "core/os/disk.h"
#include "core/os/path.h"

enum {
    DEEPEST = 8
};

mcpw_status mw_folder_make(const char *path, mcpw_error **error)
{
    if (mw_file_kind_of(path) == MW_FILE_FOLDER)
        return MCPW_OK;
    mw_auto(mw_arena) arena = {0};
    const char *parent = mw_path_parent(&arena, path);
    MW_TRY(mw_arena_status(&arena, error));
    if (parent)
        MW_TRY(mw_folder_make(parent, error));
    int code = mw_system_make_private_folder(path);
    if (code != 0 && !mw_code_is(code, UV_EEXIST))
        return mw_fail_errno(error, code, "make the folder", path);
    return MCPW_OK;
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

mw_strings mw_folder_list(mw_arena *arena, const char *path)
{
    mw_strings names = {0};
    uv_fs_t listing;
    arena->failed |=
        uv_fs_scandir(NULL, &listing, mw_system_path(arena, path), 0, NULL) == UV_ENOMEM;
    for (uv_dirent_t entry; uv_fs_scandir_next(&listing, &entry) == 0;)
        mw_push(arena, &names, mw_strdup(arena, entry.name));
    uv_fs_req_cleanup(&listing);
    /* libuv sorts them everywhere else. */
    if (MW_WINDOWS_PATHS)
        mw_sort(&names, by_bytes);
    return names;
}

static void search(mw_arena *arena, mw_strings *files, mw_map *entered, const char *folder,
                   int depth)
{
    mw_str real = mw_cstr(mw_path_real(arena, folder));
    if (depth > DEEPEST || arena->failed || mw_map_get(entered, real))
        return;
    mw_map_put(arena, entered, real, folder);
    mw_strings names = mw_folder_list(arena, folder);
    mw_each(name, &names) {
        const char *path = mw_path_resolve(arena, folder, *name);
        mw_file_kind kind = mw_file_kind_of(path);
        if (kind == MW_FILE_REGULAR)
            mw_push(arena, files, path);
        else if (kind == MW_FILE_FOLDER)
            search(arena, files, entered, path, depth + 1);
    }
}

mw_strings mw_files_below(mw_arena *arena, const char *folder)
{
    mw_strings files = {0};
    search(arena, &files, &(mw_map){0}, folder, 0);
    return files;
}

const char *mw_repository_root(mw_arena *arena, const char *folder)
{
    for (const char *at = folder; at && !arena->failed; at = mw_path_parent(arena, at))
        if (mw_file_kind_of(mw_path_resolve(arena, at, ".git")) != MW_FILE_MISSING)
            return at;
    return folder;
}
