/* The store of whole results: private files, named by their contents. */
#pragma once

#include "core/os/context.h"

/* Store `text`, and give its absolute path. */
mcpw_status mw_store_put(const char **path, mw_arena *arena, const mcpw_context *ctx, mw_str text,
                         mcpw_error **error);
/*
 * The path in the store of the ref that `given` names, or NULL if it names none. Only its last part
 * is used, and a symbolic link is no ref, so nothing outside the store is reached. It may be gone.
 */
const char *mw_store_find(mw_arena *arena, const mcpw_context *ctx, const char *given);
/* Read any file. Reading a file of the store postpones its pruning. */
mcpw_status mw_store_get(mw_str *text, mw_arena *arena, const mcpw_context *ctx, const char *path,
                         mcpw_error **error);
