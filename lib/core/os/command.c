/*
 * Finds the file that a command names, as the child's own shell would.
 *
 * cmd.exe also looks in the working folder. We do not, because any project that the user opens
 * could then replace npx with an npx.cmd of its own.
 */
#include "core/os/process.h"

#include "core/base/error.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/shell/windows.h"

typedef struct search_rules {
    mw_strings (*folders)(mw_arena *arena, const char *const *environment);
    /* What may follow the name, in the order of trying. */
    mw_strings (*endings)(mw_arena *arena, const char *const *environment);
    bool (*can_run)(const char *path);
    const char *hint_if_it_cannot;
} search_rules;

/* An empty entry stands for the working folder. */
static mw_strings posix_folders(mw_arena *arena, const char *const *environment)
{
    const char *listed = mw_env_lookup(environment, MW_STR("PATH"));
    mw_str rest = mw_cstr(listed ? listed : "/usr/bin:/bin");
    mw_strings folders = {0};
    for (mw_str folder; mw_split(&rest, ':', &folder);)
        mw_push(arena, &folders, folder.len ? mw_str_dup(arena, folder).ptr : ".");
    return folders;
}

static mw_strings no_ending(mw_arena *arena, MW_UNUSED const char *const *environment)
{
    mw_strings endings = {0};
    mw_push(arena, &endings, "");
    return endings;
}

/* Case is ignored here even when another system looks by the rules of Windows. */
static mw_str windows_variable(const char *const *environment, const char *name_and_sign)
{
    for (; environment && *environment; environment++)
        if (mw_starts_with_nocase(mw_cstr(*environment), name_and_sign))
            return mw_cstr(*environment + strlen(name_and_sign));
    return MW_STR("");
}

/* An entry may be in quotes, and then it may hold a semicolon. An empty one stands for nothing. */
static mw_strings windows_folders(mw_arena *arena, const char *const *environment)
{
    mw_strings folders = {0};
    for (mw_str rest = windows_variable(environment, "PATH="); rest.len > 0;) {
        bool is_quoted = *rest.ptr == '"';
        mw_str folder = mw_until(mw_str_skip(rest, is_quoted), is_quoted ? "\"" : ";");
        rest = mw_str_skip(rest, is_quoted + folder.len + 1);
        if (folder.len > 0)
            mw_push(arena, &folders, mw_str_dup(arena, folder).ptr);
    }
    return folders;
}

/* PATHEXT is in upper case, and the names of files seldom are. */
static mw_strings windows_endings(mw_arena *arena, const char *const *environment)
{
    mw_str listed = windows_variable(environment, "PATHEXT=");
    mw_str rest = listed.len > 0 ? listed : MW_STR(".COM;.EXE;.BAT;.CMD");
    mw_strings endings = no_ending(arena, environment);
    for (mw_str ending; mw_split(&rest, ';', &ending);)
        mw_push(arena, &endings, mw_str_lower(arena, mw_trim(ending)).ptr);
    return endings;
}

/* This passes over the shell script npx, which npm puts beside npx.cmd. */
static bool windows_can_run(const char *path)
{
    return mw_windows_file_of(path) != MW_WINDOWS_DOCUMENT &&
           mw_file_kind_of(path) == MW_FILE_REGULAR;
}

static const search_rules posix_rules = {
    .folders = posix_folders,
    .endings = no_ending,
    .can_run = mw_file_is_executable,
    .hint_if_it_cannot = "run `chmod +x` on it, or make its interpreter the command",
};

static const search_rules windows_rules = {
    .folders = windows_folders,
    .endings = windows_endings,
    .can_run = windows_can_run,
    .hint_if_it_cannot = "make its interpreter the command: Windows starts only .exe, .com, .cmd "
                         "and .bat files",
};

/* The first match that can run, else the first file of that name, else NULL. */
static const char *search(mw_arena *arena, const mw_command *command, const search_rules *rules)
{
    const char *name = command->argv[0];
    mw_strings endings = rules->endings(arena, command->environment);
    mw_strings folders = {0};
    if (mw_path_is_bare(name))
        folders = rules->folders(arena, command->environment);
    else
        mw_push(arena, &folders, ".");

    const char *unusable = NULL;
    mw_each(folder, &folders) {
        const char *base = mw_path_resolve(arena, command->directory, *folder);
        const char *stem = mw_path_resolve(arena, base, name);
        mw_each(ending, &endings) {
            const char *path = mw_format(arena, "%s%s", stem, *ending);
            if (rules->can_run(path))
                return path;
            if (!unusable && mw_file_kind_of(path) == MW_FILE_REGULAR)
                unusable = path;
        }
    }
    return unusable;
}

static mcpw_status fail_missing(const char *name, mcpw_error **error)
{
    mw_error_set(error, MCPW_ERR_NOT_FOUND, "command not found: %s", name);
    if (strchr(name, ' '))
        mw_error_hint(error, "if the command includes arguments, move them to `args`");
    else if (!mw_path_is_bare(name))
        mw_error_hint(error, "correct the path, or install or build the server");
    else
        mw_error_hint(error, "check its spelling, install it, or give its full path; it is not in "
                             "the server's PATH");
    return MCPW_ERR_NOT_FOUND;
}

mcpw_status mw_command_find_on(const char **path, mw_arena *arena, const mw_command *command,
                               mcpw_platform platform, mcpw_error **error)
{
    bool is_windows = MW_WINDOWS_PATHS || platform == MCPW_PLATFORM_WINDOWS;
    const search_rules *rules = is_windows ? &windows_rules : &posix_rules;
    *path = NULL;
    const char *name = command->argv[0];
    if (!name || !*name)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "the command is empty");
    const char *found = search(arena, command, rules);
    if (!found && !mw_path_is_bare(name))
        found = mw_path_resolve(arena, command->directory, name);
    MW_TRY(mw_arena_status(arena, error));
    mw_file_kind kind = found ? mw_file_kind_of(found) : MW_FILE_MISSING;
    if (kind == MW_FILE_MISSING)
        return fail_missing(name, error);
    if (!rules->can_run(found)) {
        mw_error_set(error, MCPW_ERR_IO, "command is not executable: %s",
                     mw_path_native(arena, found));
        mw_error_hint(error, "%s",
                      kind == MW_FILE_FOLDER ? "that is a folder; name the program inside it"
                                             : rules->hint_if_it_cannot);
        return MCPW_ERR_IO;
    }
    *path = found;
    return MCPW_OK;
}

mcpw_status mw_command_find(const char **path, mw_arena *arena, const mw_command *command,
                            mcpw_error **error)
{
    return mw_command_find_on(path, arena, command, MCPW_PLATFORM_NATIVE, error);
}
