/* Finding the file that a command names, as execvp() would in the child. */
#include "core/os/process.h"

#include "core/base/error.h"
#include "core/os/context.h"
#include "core/os/file.h"
#include "core/os/path.h"

/* The first match that can run, else the first file of that name, else NULL. */
static const char *search(mw_arena *arena, const mw_command *command)
{
    const char *folders = mw_env_lookup(command->environment, MW_STR("PATH"));
    mw_str rest = mw_cstr(folders ? folders : "/usr/bin:/bin");
    const char *unusable = NULL;
    for (mw_str folder; mw_split(&rest, ':', &folder);) {
        const char *name =
            mw_format(arena, "%.*s%s%s", MW_STR_ARG(folder), folder.len ? "/" : "", *command->argv);
        const char *path = mw_path_resolve(arena, command->directory, name);
        if (mw_file_is_executable(path))
            return path;
        if (!unusable && mw_file_kind_of(path) == MW_FILE_REGULAR)
            unusable = path;
    }
    return unusable;
}

static mcpw_status fail_missing(const char *name, mcpw_error **error)
{
    mw_error_set(error, MCPW_ERR_NOT_FOUND, "command not found: %s", name);
    if (strchr(name, ' '))
        mw_error_hint(error, "if the command includes arguments, move them to `args`");
    else if (strchr(name, '/'))
        mw_error_hint(error, "correct the path, or install or build the server");
    else
        mw_error_hint(error, "install it, or give its full path: it is not in the server's PATH");
    return MCPW_ERR_NOT_FOUND;
}

mcpw_status mw_command_find(const char **path, mw_arena *arena, const mw_command *command,
                            mcpw_error **error)
{
    *path = NULL;
    const char *name = command->argv[0];
    if (!name || !*name)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "the command is empty");
    const char *found = strchr(name, '/') ? mw_path_resolve(arena, command->directory, name)
                                          : search(arena, command);
    MW_TRY(mw_arena_status(arena, error));
    mw_file_kind kind = found ? mw_file_kind_of(found) : MW_FILE_MISSING;
    if (kind == MW_FILE_MISSING)
        return fail_missing(name, error);
    if (!mw_file_is_executable(found)) {
        mw_error_set(error, MCPW_ERR_IO, "command is not executable: %s", found);
        mw_error_hint(error, "%s",
                      kind == MW_FILE_FOLDER
                          ? "that is a folder; name the program inside it"
                          : "run `chmod +x` on it, or make its interpreter the command");
        return MCPW_ERR_IO;
    }
    *path = found;
    return MCPW_OK;
}
