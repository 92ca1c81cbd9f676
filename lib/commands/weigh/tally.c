/* Counts the tokens of files. */
#include "commands/weigh/tally.h"

#include "core/base/encoding.h"
#include "core/os/context.h"
#include "core/os/file.h"
#include "core/os/path.h"

MW_DEFINE_AUTO(mcpw_tally, mcpw_tally_free)

static mcpw_status measure(mcpw_file_tokens *file, const mcpw_tokenizer *tokenizer, mw_str text,
                           bool with_ids, mcpw_error **error)
{
    uint64_t tokens = 0;
    size_t count = 0;
    uint32_t *ids = NULL;
    if (with_ids)
        MW_TRY(mcpw_tokenizer_encode(tokenizer, text.ptr, text.len, &ids, &count, error));
    else
        MW_TRY(mcpw_tokenizer_count(tokenizer, text.ptr, text.len, &tokens, error));
    file->bytes = (int64_t)text.len;
    file->tokens = (int64_t)(with_ids ? count : tokens);
    file->ids = ids;
    return MCPW_OK;
}

static mcpw_status add_file(mcpw_tally *tally, mcpw_context *ctx, const mcpw_tokenizer *tokenizer,
                            const char *path, mcpw_error **error)
{
    mw_auto(mw_arena) scratch = {0};
    const char *absolute = mw_path_resolve(&scratch, ctx->directory, path);
    mw_push(&tally->arena, &tally->files,
            (mcpw_file_tokens){.path = mw_strdup(&tally->arena, path)});
    MW_TRY(mw_arena_status(&scratch, error));
    MW_TRY(mw_arena_status(&tally->arena, error));
    mw_str text;
    if (mw_equal(path, "-"))
        MW_TRY(mw_stdin_read(&text, &scratch, ctx, error));
    else
        MW_TRY(mw_file_read(&text, &scratch, absolute, ctx->max_file_bytes, error));
    MW_TRY(mw_refuse_wide(text, mw_equal(path, "-") ? "the standard input" : path, error));
    mcpw_file_tokens *file = &tally->files.items[tally->files.count - 1];
    MW_TRY(measure(file, tokenizer, text, tally->with_ids, error));
    tally->tokens += file->tokens;
    return mw_check_cancelled(ctx, error);
}

mcpw_status mcpw_check_encoding(const char *text, size_t len, mcpw_error **error)
{
    return mw_refuse_wide((mw_str){len ? text : "", len}, "the text", error);
}

mcpw_status mcpw_tally_files(mcpw_tally **out, mcpw_context *ctx, const mcpw_tokenizer *tokenizer,
                             const char *const *paths, bool with_ids, mcpw_error **error)
{
    *out = NULL;
    mw_auto(mcpw_tally) *tally = calloc(1, sizeof *tally);
    if (!tally)
        return mw_fail_memory(error);
    tally->tokenizer = mw_strdup(&tally->arena, mcpw_tokenizer_name(tokenizer));
    tally->with_ids = with_ids;
    for (; *paths; paths++)
        MW_TRY(add_file(tally, ctx, tokenizer, *paths, error));
    MW_TRY(mw_arena_status(&tally->arena, error));
    *out = mw_take(&tally);
    return MCPW_OK;
}

void mcpw_tally_free(mcpw_tally *tally)
{
    if (!tally)
        return;
    mw_each(file, &tally->files)
        mcpw_free((uint32_t *)file->ids);
    mw_arena_cleanup(&tally->arena);
    free(tally);
}

const mcpw_file_tokens *mcpw_tally_at(const mcpw_tally *tally, size_t index)
{
    return index < tally->files.count ? &tally->files.items[index] : NULL;
}
