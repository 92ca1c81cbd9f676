/* Looks for a wrapped config whose project was moved or renamed. */
#include "commands/slim/slim.h"
#include "core/os/file.h"
#include "core/os/path.h"

enum {
    /* These limit how far below each starting point we look, and at how many folders. */
    MAX_DEPTH = 3,
    MOST_FOLDERS = 5000,
    /* The longest path of a config within its project is like .kiro/settings/mcp.json. */
    MOST_PARTS = 3,
};

mw_str mw_slim_text_of(mw_arena *arena, const mcpw_context *ctx, const char *path)
{
    mw_str text = MW_STR("");
    if (path && mw_file_kind_of(path) == MW_FILE_REGULAR)
        mw_file_read(&text, arena, path, ctx->max_file_bytes, NULL);
    return text;
}

bool mw_file_names_policy(const mcpw_context *ctx, const char *path, const char *policy)
{
    mw_auto(mw_arena) arena = {0};
    mw_str text = mw_slim_text_of(&arena, ctx, path);
    return text.len > 0 && mw_find(text, mw_cstr(mw_path_name(policy)));
}

/* Goes level by level, so that the nearest folders are included if there are too many. */
static mw_strings folders_from(mw_arena *arena, const char *start)
{
    mw_strings folders = {0};
    mw_push(arena, &folders, start);
    for (size_t depth = 0, next = 0; depth < MAX_DEPTH; depth++) {
        for (size_t end = folders.count; next < end && folders.count < MOST_FOLDERS; next++) {
            mw_strings names = mw_folder_list(arena, folders.items[next]);
            mw_each(name, &names) {
                const char *path = mw_path_resolve(arena, folders.items[next], *name);
                if (**name != '.' && !mw_equal(*name, "node_modules") &&
                    mw_file_kind_of(path) == MW_FILE_FOLDER)
                    mw_push(arena, &folders, path);
            }
        }
    }
    return folders;
}

static void seek_from(mcpw_slim *slim, const char *start, const mw_wrap_record *record,
                      const char *policy, bool *found)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(&slim->arena);
    mw_strings folders = folders_from(&arena, start);
    const char *project = mw_path_parent(&arena, record->file);
    for (int parts = 1; project && parts <= MOST_PARTS; parts++) {
        const char *inside = mw_path_below(record->file, project);
        mw_each(folder, &folders) {
            const char *path = mw_path_resolve(&arena, *folder, mw_cstr(inside).ptr);
            if (!mw_file_names_policy(slim->ctx, path, policy))
                continue;
            mw_slim_add_target(slim, (mw_slim_target){path, record->dialect, false, NULL});
            *found = true;
        }
        project = mw_path_parent(&arena, project);
    }
}

bool mw_slim_seek(mcpw_slim *slim, const mw_wrap_record *record, const char *policy)
{
    bool found = false;
    mw_each(target, &slim->targets)
        found = found || mw_file_names_policy(slim->ctx, target->path, policy);
    const char *nearest = mw_path_parent(&slim->arena, record->file);
    while (nearest && mw_file_kind_of(nearest) != MW_FILE_FOLDER)
        nearest = mw_path_parent(&slim->arena, nearest);
    const char *starts[] = {slim->ctx->directory, nearest, slim->ctx->home};
    for (size_t i = 0; !found && i < MW_COUNT(starts); i++)
        if (starts[i] && mw_path_parent(&slim->arena, starts[i]))
            seek_from(slim, starts[i], record, policy, &found);
    return found;
}
