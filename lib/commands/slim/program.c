/* Installs our own copy of the program, which outlives an upgrade, a build folder or a venv. */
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
    mw_command command = {MW_WORDS(program, "--version"), environment, "/"};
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
    if (mw_file_is_executable(to) && mw_file_holds(to, bytes))
        return MCPW_OK;
    mw_file_sweep(to);
    return mw_file_write(to, bytes, MW_FILE_PROGRAM, error);
}

/* A wheel's libraries are found relative to the program, so they go to the same relative place. */
static mcpw_status copy_libraries(mw_arena *arena, const mcpw_context *ctx, const char *program,
                                  const char *bin, mcpw_error **error)
{
    const char *origin = mw_path_parent(arena, program);
    mw_strings libraries = libraries_of(arena, program);
    mw_each(library, &libraries) {
        const char *below = mw_path_below(*library, origin);
        const char *inner = mw_str_skip(mw_cstr(below), strlen("..")).ptr;
        if (below && !strstr(inner, "..") && !is_system_library(*library))
            MW_TRY(copy_file(ctx, *library, mw_path_resolve(arena, bin, below), error));
    }
    return MCPW_OK;
}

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
    const char *own =
        mw_path_real(arena, mw_path_resolve(arena, mw_path_parent(arena, copy), ".."));
    mw_strings libraries = libraries_of(arena, copy);
    mw_each(library, &libraries) {
        const char *real = mw_path_real(arena, *library);
        if (!is_system_library(real) && !mw_path_within(real, own))
            return mw_fail(error, MCPW_ERR_UNSUPPORTED,
                           "a copy of %s would stop working once %s is removed", program, real);
    }
    return mw_arena_status(arena, error);
}

/* Meson and pip both install the library somewhere below PREFIX/lib, and the program in PREFIX/bin.
 */
static const char *installed_with_library(mw_arena *arena)
{
    const char *folder = mw_own_library(arena);
    while (folder && !mw_is_listed(mw_cstr(mw_path_name(folder)), "lib lib64"))
        folder = mw_path_parent(arena, folder);
    const char *path =
        folder ? mw_path_resolve(arena, mw_path_parent(arena, folder), "bin/mcpw") : NULL;
    return path && mw_file_is_executable(path) ? path : NULL;
}

static mcpw_status find_program(const char **path, mw_arena *arena, const mcpw_context *ctx,
                                mcpw_error **error)
{
    /* A download may be called mcpw-1.2, for example. */
    *path = mw_own_executable(arena);
    if (!*path || !mw_starts_with(mw_cstr(mw_path_name(*path)), "mcpw"))
        *path = installed_with_library(arena);
    mw_command command = {MW_WORDS("mcpw"), ctx->environment, ctx->directory};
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
    const char *bin = mw_path_parent(&arena, copy);
    /* Wrapped entries depend on the old copy, so the new copy is first tried beside it. */
    const char *trial = mw_format(&arena, "%s.trial", copy);
    MW_TRY(mw_arena_status(&arena, error));
    MW_TRY(copy_file(ctx, program, trial, error));
    mcpw_status status = copy_libraries(&arena, ctx, program, bin, error);
    if (status == MCPW_OK)
        status = check_copy(&arena, program, trial, error);
    if (status == MCPW_OK)
        status = copy_file(ctx, trial, copy, error);
    if (status == MCPW_ERR_UNSUPPORTED)
        mw_error_hint(error, "use an mcpw that needs only the system's libraries");
    mw_file_remove(trial, NULL);
    return status;
}
