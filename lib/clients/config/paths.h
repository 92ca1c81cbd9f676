/* Finds a client's files from patterns such as "$CODEX_HOME/config.toml"; see mw_site. */
#pragma once

#include "core/os/context.h"
#include "core/os/path.h"

#include <mcpw/endpoint.h>

/* The variables and the working folder of a process on the machine that `ctx` describes. */
typedef struct mw_process_view {
    const mcpw_context *ctx;
    const char *const *environment;
    const char *directory;
} mw_process_view;

static inline mw_process_view mw_own_view(const mcpw_context *ctx)
{
    return (mw_process_view){ctx, ctx->environment, ctx->directory};
}

/* Returns the view of the process that `launch` starts. */
static inline mw_process_view mw_launch_view(const mcpw_context *ctx, const mcpw_endpoint *launch)
{
    return (mw_process_view){ctx, launch->environment ? launch->environment : ctx->environment,
                             launch->directory ? launch->directory : ctx->directory};
}

/* A folder to run a tool in, where no project's settings apply and none of its programs is found.
 */
static inline const char *mw_neutral_folder(const mcpw_context *ctx)
{
    const char *windows = MW_WINDOWS_PATHS ? mw_getenv(ctx, "SystemRoot") : NULL;
    return windows ? windows : "/";
}

/* Returns the first of `paths` that counts and exists, or NULL. Relative ones are in `project`. */
const char *mw_first_path_for(mw_arena *arena, const mw_process_view *view,
                              const char *const *paths, const char *project);

static inline const char *mw_first_path(mw_arena *arena, const mcpw_context *ctx,
                                        const char *const *paths, const char *project)
{
    mw_process_view view = mw_own_view(ctx);
    return mw_first_path_for(arena, &view, paths, project);
}

/* Returns the first of a user's `paths` whose variable is set, even if nothing is there yet. */
const char *mw_expected_path(mw_arena *arena, const mcpw_context *ctx, const char *const *paths);
