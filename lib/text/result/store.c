/* Reads and writes the files that hold whole results. */
#include "text/result/store.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/os/prune.h"

enum {
    NAME_DIGITS = 16, /* the model pays for each of them */
};

mcpw_status mw_store_put(const char **path, mw_arena *arena, const mcpw_context *ctx, mw_str text,
                         mcpw_error **error)
{
    const char *name = mw_format(arena, "refs/%.*s", NAME_DIGITS, mw_sha256(text).hex);
    MW_TRY(mw_own_path(path, arena, ctx, MW_XDG_CACHE, name, error));
    MW_TRY(mw_arena_status(arena, error));
    /* A file that exists is written again, which postpones its pruning. */
    return mw_file_write(*path, text, MW_FILE_PRIVATE, error);
}

const char *mw_store_find(mw_arena *arena, const mcpw_context *ctx, const char *given)
{
    mw_str name = mw_trim(mw_cstr(mw_path_name(given)));
    const char *path = NULL;
    if (name.len != NAME_DIGITS || strspn(name.ptr, "0123456789abcdef") != NAME_DIGITS ||
        mw_own_path(&path, arena, ctx, MW_XDG_CACHE,
                    mw_format(arena, "refs/%.*s", MW_STR_ARG(name)), NULL) != MCPW_OK)
        return NULL;
    return arena->failed || !mw_file_is_plain_or_missing(path) ? NULL : path;
}

mcpw_status mw_store_get(mw_str *text, mw_arena *arena, const mcpw_context *ctx, const char *path,
                         mcpw_error **error)
{
    const char *absolute = mw_path_resolve(arena, ctx->directory, path);
    MW_TRY(mw_arena_status(arena, error));
    const char *ours = mw_store_find(arena, ctx, path);
    if (ours)
        mw_cache_renew(ours);
    size_t limit = MW_MAX(ctx->max_file_bytes, ctx->max_message_bytes);
    mcpw_status status = mw_file_read(text, arena, absolute, limit, error);
    if (status == MCPW_ERR_NOT_FOUND)
        mw_error_hint(error,
                      "give the path from a \"ref:\" line; a ref lasts %d days after its last use, "
                      "so call the tool again if it is gone",
                      MW_REF_DAYS);
    return status;
}
