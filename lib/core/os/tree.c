/* Finds the files in a folder and in those below it. */
#include "core/os/file.h"

#include "core/base/map.h"
#include "core/os/path.h"

enum {
    DEEPEST = 8
};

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
