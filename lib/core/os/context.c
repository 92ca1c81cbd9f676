/* The context: the one place that reads the process's environment and working folder. */
#include "core/os/context.h"

#include "core/base/error.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/os/system.h"

#include <stdlib.h>
#include <uv.h>

#if defined(_WIN32)
#define NATIVE_PLATFORM MCPW_PLATFORM_WINDOWS
#elif defined(__APPLE__)
#define NATIVE_PLATFORM MCPW_PLATFORM_MACOS
#else
#define NATIVE_PLATFORM MCPW_PLATFORM_LINUX
#endif

enum {
    DEFAULT_LIST_PAGES = 1000,
    DEFAULT_FILE_BYTES = 256 << 20,
    USUAL_PATH_BYTES = 4096,
};

bool mw_env_name_equal(mw_str a, mw_str b)
{
    return MW_WINDOWS_PATHS ? mw_str_equal_nocase(a, b) : mw_str_equal(a, b);
}

const char *mw_env_lookup(const char *const *environment, mw_str name)
{
    for (; environment && *environment; environment++) {
        const char *pair = *environment;
        if (strcspn(pair, "=") == name.len && pair[name.len] == '=' &&
            mw_env_name_equal((mw_str){pair, name.len}, name))
            return pair + name.len + 1;
    }
    return NULL;
}

const char *mw_getenv(const mcpw_context *ctx, const char *name)
{
    const char *value = mw_env_lookup(ctx->environment, mw_cstr(name));
    return value && *value ? value : NULL;
}

static mcpw_status set_directory(mcpw_context *ctx, const char *wanted, mcpw_error **error)
{
    mw_auto(mw_buf) current = {0};
    int code = UV_ENOBUFS;
    for (size_t size = USUAL_PATH_BYTES; code == UV_ENOBUFS;) {
        char *room = mw_buf_reserve(&current, size);
        code = room ? uv_cwd(room, &size) : UV_ENOMEM;
    }
    if (code == UV_ENOMEM || (code != 0 && !(wanted && mw_path_is_absolute(wanted))))
        return mw_fail_errno(error, code, "find", "the working folder");
    ctx->directory =
        mw_path_resolve(&ctx->arena, code == 0 ? current.data : NULL, wanted ? wanted : ".");
    return MCPW_OK;
}

static const char *find_home(mcpw_context *ctx)
{
    const char *profile = mw_getenv(ctx, "USERPROFILE");
    const char *home = mw_getenv(ctx, "HOME");
    if (profile && (ctx->platform == MCPW_PLATFORM_WINDOWS || (MW_WINDOWS_PATHS && !home)))
        home = profile;
    return home ? mw_path_resolve(&ctx->arena, ctx->directory, home) : NULL;
}

static size_t limit_or(uint64_t wanted, size_t fallback)
{
    return wanted > 0 ? (size_t)MW_MIN(wanted, SIZE_MAX / 2) : fallback;
}

mcpw_status mcpw_context_new(mcpw_context **out, const mcpw_context_options *options,
                             mcpw_error **error)
{
    *out = NULL;
    mcpw_context_options chosen;
    MW_TRY(mw_options_copy(&chosen, sizeof chosen, options, error));
    if ((unsigned)chosen.platform > MCPW_PLATFORM_WINDOWS)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "unknown platform %d", (int)chosen.platform);
    mw_auto(mcpw_context) *ctx = calloc(1, sizeof *ctx);
    if (!ctx)
        return mw_fail_memory(error);
    MW_TRY(set_directory(ctx, chosen.directory, error));

    ctx->environment = chosen.environment ? mw_strv_dup(&ctx->arena, chosen.environment)
                                          : mw_system_environment(&ctx->arena);
    ctx->platform = chosen.platform ? chosen.platform : NATIVE_PLATFORM;
    ctx->platform_is_named = chosen.platform != MCPW_PLATFORM_NATIVE;
    ctx->is_elsewhere = ctx->platform != NATIVE_PLATFORM && !chosen.environment;
    ctx->home = find_home(ctx);
    ctx->system_root = mw_cstr(mw_getenv(ctx, "MCPW_SYSTEM_ROOT")).ptr;
    ctx->max_list_pages = (uint32_t)limit_or(chosen.max_list_pages, DEFAULT_LIST_PAGES);
    ctx->max_file_bytes = limit_or(chosen.max_file_bytes, DEFAULT_FILE_BYTES);
    ctx->max_message_bytes = limit_or(chosen.max_message_bytes, MW_DEFAULT_MESSAGE_BYTES);
    ctx->on_log = chosen.on_log;
    ctx->log_data = chosen.log_data;
    ctx->log_level = chosen.log_level ? chosen.log_level : MCPW_LOG_INFO;
    MW_TRY(mw_arena_status(&ctx->arena, error));
    *out = mw_take(&ctx);
    return MCPW_OK;
}

void mcpw_context_free(mcpw_context *ctx)
{
    if (!ctx)
        return;
    mw_arena_cleanup(&ctx->arena);
    free(ctx);
}

/*
 * Windows has these folders too. Below AppData, a program from Microsoft's store and its children
 * would write to a private copy, and so hide tokens and undo records from the user's own mcpw.
 */
mcpw_status mw_own_path(const char **out, mw_arena *arena, const mcpw_context *ctx, mw_xdg kind,
                        const char *name, mcpw_error **error)
{
    static const struct {
        const char *variable;
        const char *in_home;
    } folders[] = {
        [MW_XDG_CONFIG] = {"XDG_CONFIG_HOME", ".config"},
        [MW_XDG_STATE] = {"XDG_STATE_HOME", ".local/state"},
        [MW_XDG_CACHE] = {"XDG_CACHE_HOME", ".cache"},
        [MW_XDG_DATA] = {"XDG_DATA_HOME", ".local/share"},
    };
    *out = NULL;
    const char *base = mw_getenv(ctx, folders[kind].variable);
    if (base && mw_path_is_absolute(base))
        *out = mw_format(arena, "%s/mcpw/%s", base, name);
    else if (ctx->home)
        *out = mw_format(arena, "%s/%s/mcpw/%s", ctx->home, folders[kind].in_home, name);
    else
        return mw_fail(error, MCPW_ERR_NOT_FOUND, "neither %s nor %s is set",
                       MW_WINDOWS_PATHS ? "USERPROFILE" : "HOME", folders[kind].variable);
    if (MW_WINDOWS_PATHS)
        *out = mw_path_resolve(arena, ctx->directory, *out);
    return mw_arena_status(arena, error);
}
