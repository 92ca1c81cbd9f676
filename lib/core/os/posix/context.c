/* The context: the one place that reads the process's environment and working folder. */
#include "core/os/context.h"

#include "core/base/error.h"
#include "core/os/descriptor.h"
#include "core/os/file.h"
#include "core/os/path.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#define NATIVE_PLATFORM MCPW_PLATFORM_MACOS
#else
#define NATIVE_PLATFORM MCPW_PLATFORM_LINUX
#endif

enum {
    DEFAULT_LIST_PAGES = 1000,
    DEFAULT_FILE_BYTES = 256 << 20,
};

const char *mw_env_lookup(const char *const *environment, mw_str name)
{
    for (; environment && *environment; environment++) {
        const char *pair = *environment;
        if (strcspn(pair, "=") == name.len && pair[name.len] == '=' &&
            mw_str_equal((mw_str){pair, name.len}, name))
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
    mw_auto(char) *current = NULL;
    if (!wanted || !mw_path_is_absolute(wanted)) {
        current = getcwd(NULL, 0);
        if (!current)
            return mw_fail_errno(error, errno, "find", "the working folder");
    }
    ctx->directory = mw_path_resolve(&ctx->arena, current, wanted ? wanted : ".");
    return MCPW_OK;
}

static const char *find_home(mcpw_context *ctx)
{
    const char *profile = mw_getenv(ctx, "USERPROFILE");
    const char *home =
        ctx->platform == MCPW_PLATFORM_WINDOWS && profile ? profile : mw_getenv(ctx, "HOME");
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

    static const char *const empty[] = {NULL};
    const char *const *inherited = environ ? (const char *const *)environ : empty;
    ctx->environment =
        mw_strv_dup(&ctx->arena, chosen.environment ? chosen.environment : inherited);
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

/* This is safe in a signal handler and from any thread. */
static void wake_loops(mcpw_context *ctx)
{
    int interrupted_errno = errno;
    ctx->writers++;
    if (ctx->loops > 0) {
        MW_UNUSED ssize_t written = write(ctx->cancel_pipe[1], "", 1);
    }
    ctx->writers--;
    errno = interrupted_errno;
}

void mcpw_context_cancel(mcpw_context *ctx)
{
    if (!atomic_exchange(&ctx->cancelled, true))
        wake_loops(ctx);
}

mcpw_status mw_context_add_loop(mcpw_context *ctx, mcpw_error **error)
{
    if (ctx->loops == 0) {
        MW_TRY(mw_pipe(ctx->cancel_pipe, error));
        mw_fd_prepare(ctx->cancel_pipe[1]);
    }
    ctx->loops++;
    if (ctx->cancelled)
        wake_loops(ctx);
    return MCPW_OK;
}

void mw_context_remove_loop(mcpw_context *ctx)
{
    if (--ctx->loops > 0)
        return;
    /* Another thread may be about to write, and the number could by then be another file's. */
    while (ctx->writers > 0)
        sched_yield();
    mw_close(&ctx->cancel_pipe[0]);
    mw_close(&ctx->cancel_pipe[1]);
}

mcpw_status mw_check_cancelled(const mcpw_context *ctx, mcpw_error **error)
{
    return ctx->cancelled ? mw_fail(error, MCPW_ERR_CANCELLED, "cancelled") : MCPW_OK;
}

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
        return mw_fail(error, MCPW_ERR_NOT_FOUND, "neither HOME nor %s is set",
                       folders[kind].variable);
    return mw_arena_status(arena, error);
}
