/* Replaces a user's config, so that nothing is lost. */
#include "clients/config/rewrite.h"

#include "core/base/digest.h"
#include "core/os/file.h"
#include "core/os/path.h"

mcpw_status mw_config_rewrite(const char **backup, mw_arena *arena, const mcpw_context *ctx,
                              const char *path, mw_str before, mw_str after, mcpw_error **error)
{
    /* A backup is named by its contents, so that it never replaces a different backup. */
    const char *name =
        mw_format(arena, "backups/%.16s-%s", mw_sha256(before).hex, mw_path_name(path));
    const char *copy = NULL;
    MW_TRY(mw_own_path(&copy, arena, ctx, MW_XDG_STATE, name, error));
    bool is_new = !mw_file_holds(copy, before);
    if (is_new)
        MW_TRY(mw_file_write(copy, before, MW_FILE_PRIVATE, error));
    mw_file_sweep(path);
    mcpw_status status = mw_file_replace(path, before, after, error);
    if (status == MCPW_OK)
        *backup = copy;
    else if (is_new && mw_file_holds(path, before))
        mw_file_remove(copy, NULL);
    return status;
}
