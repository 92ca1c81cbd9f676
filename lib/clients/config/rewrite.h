/* Replaces a user's config, so that nothing is lost. */
#pragma once

#include "core/os/context.h"

/*
 * Back up `before` in the private state folder, then put `after` in its place. Fails, with the
 * file untouched, unless it still holds `before`.
 */
mcpw_status mw_config_rewrite(const char **backup, mw_arena *arena, const mcpw_context *ctx,
                              const char *path, mw_str before, mw_str after, mcpw_error **error);
