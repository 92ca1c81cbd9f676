/* Keeps a private record of each wrapped entry in the state folder. Undo also works without it. */
#include "commands/slim/slim.h"
#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/record.h"
#include "core/os/file.h"
#include "core/os/path.h"

enum {
    RECORD_VERSION = 1
};

static const mw_field fields[] = {
    {MW_FIELD("file", TEXT, mw_wrap_record, file), .required = true},
    {MW_FIELD("dialect", TEXT, mw_wrap_record, dialect), .required = true},
    {MW_FIELD("original", TEXT, mw_wrap_record, original), .required = true},
    {MW_FIELD("wrapped", TEXT, mw_wrap_record, wrapped), .required = true},
    {MW_FIELD("closed", BOOL, mw_wrap_record, closed)},
    {0},
};

static mcpw_status path_of(const char **path, mw_arena *arena, const mcpw_context *ctx,
                           const char *policy, mcpw_error **error)
{
    return mw_own_path(path, arena, ctx, MW_XDG_STATE,
                       mw_format(arena, "wrapped/%s", mw_path_name(policy)), error);
}

mw_wrap_record mw_wrap_record_read(mw_arena *arena, const mcpw_context *ctx, const char *policy)
{
    const char *path = NULL;
    const mw_node *root = NULL;
    int64_t version = 0;
    mw_wrap_record record = {0};
    if (path_of(&path, arena, ctx, policy, NULL) != MCPW_OK ||
        mw_json_load(&root, arena, path, ctx->max_file_bytes, NULL) != MCPW_OK ||
        !mw_integer(mw_get(root, "version"), &version) || version != RECORD_VERSION ||
        mw_record_read(&record, arena, fields, root))
        return (mw_wrap_record){0};
    return record;
}

mcpw_status mw_wrap_record_write(const mcpw_context *ctx, const char *policy,
                                 const mw_wrap_record *record, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) text = {0};
    const char *path = NULL;
    MW_TRY(path_of(&path, &arena, ctx, policy, error));
    json_t *object = json_pack("{si}", "version", RECORD_VERSION);
    mw_record_add(&object, fields, record);
    mw_value_write(&text, object);
    MW_TRY(mw_buf_status(&text, error));
    return mw_file_write(path, mw_buf_str(&text), MW_FILE_PRIVATE, error);
}

mcpw_status mw_wrap_record_close(const mcpw_context *ctx, const char *policy, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    mw_wrap_record record = mw_wrap_record_read(&arena, ctx, policy);
    if (!record.file || record.closed || mw_file_names_policy(ctx, record.file, policy))
        return mw_arena_status(&arena, error);
    record.closed = true;
    return mw_wrap_record_write(ctx, policy, &record, error);
}

mw_strings mw_wrap_record_names(mw_arena *arena, const mcpw_context *ctx)
{
    const char *folder = NULL;
    return path_of(&folder, arena, ctx, "", NULL) == MCPW_OK ? mw_folder_list(arena, folder)
                                                             : (mw_strings){0};
}
