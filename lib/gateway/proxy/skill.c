/* Installing the agent skill. */
#include "clients/ai_client.h"
#include "clients/config/paths.h"
#include "clients/config/rewrite.h"
#include "core/base/error.h"
#include "core/os/file.h"
#include "core/os/path.h"

#include <mcpw/proxy.h>

/* The build makes this from skills/mcpw/SKILL.md. */
extern const char mw_skill_text[];

const char *mcpw_skill_text(void)
{
    return mw_skill_text;
}

static mcpw_status install(mw_buf *paths, const mcpw_context *ctx, const char *base,
                           const char *folder, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    folder = mw_format(&arena, "%s/mcpw", mw_path_resolve(&arena, base, folder));
    const char *path = mw_format(&arena, "%s/SKILL.md", folder);
    mw_str text = mw_cstr(mcpw_skill_text());
    MW_TRY(mw_arena_status(&arena, error));
    mw_buf_printf(paths, "%s\n", path);
    if (mw_file_kind_of(path) == MW_FILE_MISSING) {
        MW_TRY(mw_folder_make(folder, error));
        return mw_file_write(path, text, MW_FILE_SHARED, error);
    }
    mw_str before;
    const char *backup = NULL;
    MW_TRY(mw_file_read(&before, &arena, path, ctx->max_file_bytes, error));
    return mw_str_equal(before, text)
               ? MCPW_OK
               : mw_config_rewrite(&backup, &arena, ctx, path, before, text, error);
}

mcpw_status mcpw_skill_install(char **paths, const mcpw_context *ctx, const char *folder,
                               mcpw_error **error)
{
    *paths = NULL;
    mw_auto(mw_buf) written = {0};
    mw_auto(mw_arena) arena = MW_CHILD_OF(&written);
    if (folder) {
        MW_TRY(install(&written, ctx, ctx->directory, folder, error));
    } else if (ctx->home) {
        MW_TRY(install(&written, ctx, ctx->home, ".agents/skills", error));
        mw_each_ai_client(client)
            if (client->instructions.skills)
                MW_TRY(install(&written, ctx, ctx->home,
                               mw_expected_path(&arena, ctx, client->instructions.skills), error));
    } else {
        return mw_fail(error, MCPW_ERR_NOT_FOUND,
                       "HOME is not set, so name a folder for the skill");
    }
    return mw_buf_finish(&written, paths, error);
}
