/* Installs our own copy of the program, which outlives an upgrade, a build folder or a venv. */
#include "clients/config/paths.h"
#include "commands/slim/slim.h"
#include "core/base/error.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/os/process.h"
#include "core/os/self.h"

enum {
    TIMEOUT_MS = 30000
};

static bool is_system_library(const char *path)
{
    const char *const *folders = MW_WORDS("/lib", "/lib32", "/lib64", "/usr", "/System",
                                          "/opt/homebrew", "/opt/local", "/nix/store");
    for (; *folders; folders++)
        if (mw_path_below(path, *folders))
            return true;
    return false;
}

/* The caller's environment is left out, because a client would not pass its library path on. */
static mcpw_status run(mw_str *output, mw_arena *arena, const char *program,
                       const char *const *environment, mcpw_error **error)
{
    mw_auto(mw_buf) text = {0};
    mw_command command = {.argv = MW_WORDS(program, "--version"),
                          .environment = environment,
                          .directory = mw_path_resolve(arena, program, "/")};
    mcpw_status status = mw_capture(&text, &text, NULL, &command, TIMEOUT_MS, error);
    *output = mw_buf_keep(arena, &text);
    return status;
}

/* The loaders of glibc and macOS print one library on each line. Other loaders print nothing. */
static mw_strings libraries_of(mw_arena *arena, const char *program)
{
    mw_str rest;
    mw_strings paths = {0};
    mcpw_status status = run(&rest, arena, program,
                             MW_WORDS("LD_TRACE_LOADED_OBJECTS=1", "DYLD_PRINT_LIBRARIES=1"), NULL);
    arena->failed |= status == MCPW_ERR_MEMORY;
    for (mw_str line; status == MCPW_OK && mw_split(&rest, '\n', &line);) {
        const char *start = mw_find(line, MW_STR("/"));
        const char *end = mw_find(line, MW_STR(" (0x"));
        end = end ? end : line.ptr + line.len;
        if (start && start < end)
            mw_push(arena, &paths, mw_str_dup(arena, mw_str_between(start, end)).ptr);
    }
    return paths;
}

static mcpw_status copy_file(const mcpw_context *ctx, const char *from, const char *to,
                             mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    mw_str bytes;
    MW_TRY(mw_file_read(&bytes, &arena, from, ctx->max_file_bytes, error));
    if (mw_starts_with(bytes, "#!"))
        return mw_fail(error, MCPW_ERR_UNSUPPORTED, "%s is a script, not the mcpw program", from);
    /* On Windows this also removes the former copies that proxies were still running. */
    mw_file_sweep(to);
    if (mw_file_is_executable(to) && mw_file_holds(to, bytes))
        return MCPW_OK;
    return mw_file_write(to, bytes, MW_FILE_PROGRAM, error);
}

/* A release holds all its libraries, but a build from source may need some that will not last. */
static mcpw_status check_copy(mw_arena *arena, const char *program, const char *copy,
                              mcpw_error **error)
{
    mw_str output;
    mw_auto(mcpw_error) *cause = NULL;
    mcpw_status status = run(&output, arena, copy, MW_WORDS("LC_ALL=C"), &cause);
    if (mw_stops_run(status))
        return mw_fail_with(error, cause);
    if (status != MCPW_OK)
        return mw_fail(error, MCPW_ERR_UNSUPPORTED, "a copy of %s does not run: %s", program,
                       output.len > 0 ? mw_str_dup(arena, mw_trim(output)).ptr : cause->message);
    if (!mw_starts_with(output, "mcpw "))
        return mw_fail(error, MCPW_ERR_ARGUMENT, "%s is not the mcpw program", program);
    mw_strings libraries = libraries_of(arena, copy);
    mw_each(library, &libraries) {
        const char *real = mw_path_real(arena, *library);
        if (!is_system_library(real) && !mw_path_equal(real, mw_path_real(arena, copy)))
            return mw_fail(error, MCPW_ERR_UNSUPPORTED,
                           "a copy of %s would stop working once %s is removed", program, real);
    }
    return mw_arena_status(arena, error);
}

/* Meson and pip put the program into a folder beside one of those above the library. */
static const char *installed_with_library(mw_arena *arena)
{
    const char *beside = MW_WINDOWS_PATHS ? "bin Lib site-packages" : "lib lib64";
    for (const char *folder = mw_own_library(arena); folder;
         folder = mw_path_parent(arena, folder)) {
        if (!mw_is_listed_nocase(mw_cstr(mw_path_name(folder)), beside))
            continue;
        for (const char *const *bin = MW_WORDS("bin", "Scripts"); *bin; bin++) {
            const char *path =
                mw_path_resolve(arena, mw_path_parent(arena, folder),
                                mw_format(arena, "%s/mcpw%s", *bin, MW_PROGRAM_SUFFIX));
            if (mw_file_is_executable(path))
                return path;
        }
    }
    return NULL;
}

static mcpw_status find_program(const char **path, mw_arena *arena, const mcpw_context *ctx,
                                mcpw_error **error)
{
    /* A download may be called mcpw-1.2, for example. */
    *path = mw_own_executable(arena);
    if (!*path || !mw_starts_with_nocase(mw_cstr(mw_path_name(*path)), "mcpw"))
        *path = installed_with_library(arena);
    mw_command command = {.argv = MW_WORDS(mw_format(arena, "mcpw%s", MW_PROGRAM_SUFFIX)),
                          .environment = ctx->environment,
                          .directory = mw_neutral_folder(ctx)};
    bool found = *path || mw_command_find(path, arena, &command, NULL) == MCPW_OK;
    MW_TRY(mw_arena_status(arena, error));
    return found ? MCPW_OK
                 : mw_fail(error, MCPW_ERR_ARGUMENT,
                           "wrapping needs the mcpw program, which is not on PATH");
}

mcpw_status mw_program_install(const mcpw_context *ctx, const char *program, const char *copy,
                               mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    if (!program)
        MW_TRY(find_program(&program, &arena, ctx, error));
    program = mw_path_real(&arena, mw_path_resolve(&arena, ctx->directory, program));
    /* Wrapped entries depend on the old copy, so the new copy is first tried beside it. */
    const char *trial = mw_format(&arena, "%s.trial%s", copy, MW_PROGRAM_SUFFIX);
    MW_TRY(mw_arena_status(&arena, error));
    MW_TRY(copy_file(ctx, program, trial, error));
    mcpw_status status = check_copy(&arena, program, trial, error);
    if (status == MCPW_OK)
        status = copy_file(ctx, trial, copy, error);
    if (status == MCPW_ERR_UNSUPPORTED)
        mw_error_hint(error, "use a released mcpw, or one that needs only the system's libraries");
    mw_file_remove(trial, NULL);
    return status;
}
