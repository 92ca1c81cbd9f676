/* Opens a tokenizer by name: a built-in one, or a rank file with its split pattern. */
#include "core/base/digest.h"
#include "core/base/encoding.h"
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/os/file.h"
#include "core/os/pages.h"
#include "text/tokenizer/estimate.h"
#include "text/tokenizer/tokenizer.h"

#include <inttypes.h>
#include <stdlib.h>

#define RANK_FILE_LIMIT ((size_t)64 << 20)

static mcpw_status count_chars4(MW_UNUSED void *self, const char *text, size_t len,
                                uint64_t *tokens)
{
    *tokens = ((uint64_t)mw_utf16_length((mw_str){text, len}) + 3) / 4;
    return MCPW_OK;
}

static void free_loaded(void *self)
{
    mw_bpe *bpe = self;
    free((void *)bpe->vocab);
    free(bpe);
}

bool mw_tokenizer_ops_are_ours(const mcpw_tokenizer_ops *ops)
{
    return ops->count == mw_bpe_count || ops->count == mw_estimate_count ||
           ops->count == count_chars4;
}

static const mcpw_tokenizer_ops chars4_ops = {sizeof chars4_ops, count_chars4, NULL, NULL};
static const mcpw_tokenizer_ops bpe_ops = {sizeof bpe_ops, mw_bpe_count, mw_bpe_encode, NULL};
static const mcpw_tokenizer_ops estimate_ops = {sizeof estimate_ops, mw_estimate_count, NULL, NULL};

static const mw_bpe cl100k = {(const mw_vocab *)mw_cl100k_base, MW_PATTERN_CL100K};
static const mw_bpe o200k = {(const mw_vocab *)mw_o200k_base, MW_PATTERN_O200K};

/* The first is the default. */
static const struct built_in {
    const char *name;
    const mcpw_tokenizer_ops *ops;
    const mw_bpe *bpe;
    mw_estimate estimate;
} built_ins[] = {
    {"cl100k_base", &bpe_ops, .bpe = &cl100k},
    {"o200k_base", &bpe_ops, .bpe = &o200k},
    {"chars4", &chars4_ops, .bpe = NULL},
    {"claude", &estimate_ops,
     .estimate = {&cl100k, MW_FAMILY_CLAUDE, "an estimate for Claude 4.7 and later"}},
    {"claude-3", &estimate_ops,
     .estimate = {&cl100k, MW_FAMILY_CLAUDE_3, "an estimate for Claude 3 to 4.6"}},
    {"gemini", &estimate_ops, .estimate = {&cl100k, MW_FAMILY_GEMINI, "an estimate for Gemini"}},
};

static const char *const pattern_names[] = {
    [MW_PATTERN_R50K] = "r50k_base",
    [MW_PATTERN_CL100K] = "cl100k_base",
    [MW_PATTERN_O200K] = "o200k_base",
};

static const struct built_in *find_built_in(const char *name)
{
    for (const struct built_in *b = built_ins; b < built_ins + MW_COUNT(built_ins); b++)
        if (mw_equal(name, b->name))
            return b;
    return NULL;
}

const char *mw_tokenizer_estimate_note(const char *name)
{
    const struct built_in *b = find_built_in(name);
    return b ? b->estimate.note : NULL;
}

void mw_tokenizer_rest(const mcpw_tokenizer *tokenizer)
{
    const struct built_in *b = find_built_in(mcpw_tokenizer_name(tokenizer));
    if (!b)
        return;
    const mw_bpe *bpe = b->bpe ? b->bpe : b->estimate.bpe;
    if (bpe)
        mw_pages_release(bpe->vocab, bpe->vocab->size);
    if (b->estimate.bpe)
        mw_pages_release(&mw_estimate_weights, sizeof mw_estimate_weights);
}

/* The name is made from the tokens, so that neither the file's path nor its line ends matter. */
static const char *name_of(mw_arena *arena, const mw_token_list *tokens, mw_pattern pattern)
{
    mw_auto(mw_buf) contents = {0};
    mw_each(token, tokens) {
        mw_buf_printf(&contents, "%" PRIu32 " %zu ", token->rank, token->bytes.len);
        mw_buf_add(&contents, token->bytes);
    }
    mw_digest digest = mw_sha256(mw_buf_keep(arena, &contents));
    return mw_format(arena, "ranks-%.16s:%s", digest.hex, pattern_names[pattern]);
}

static mcpw_status load(mcpw_tokenizer **out, mw_str location, mw_pattern pattern,
                        mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    const char *path = mw_str_dup(&arena, location).ptr;
    MW_TRY(mw_arena_status(&arena, error));
    mw_str text;
    MW_TRY(mw_file_read(&text, &arena, path, RANK_FILE_LIMIT, error));
    MW_TRY(mw_refuse_wide(text, path, error));
    mw_token_list tokens;
    MW_TRY(mw_rank_file_parse(&tokens, &arena, mw_skip_bom(text), path, error));
    const char *name = name_of(&arena, &tokens, pattern);
    MW_TRY(mw_arena_status(&arena, error));

    mw_auto(mw_vocab) *vocab = NULL;
    MW_TRY(mw_vocab_build(&vocab, &tokens, error));
    mw_bpe *bpe = malloc(sizeof *bpe);
    if (!bpe)
        return mw_fail_memory(error);
    *bpe = (mw_bpe){mw_take(&vocab), pattern};

    mcpw_tokenizer_ops ops = bpe_ops;
    ops.destroy = free_loaded;
    mcpw_status status = mcpw_tokenizer_new(out, name, &ops, bpe, error);
    if (status != MCPW_OK)
        free_loaded(bpe);
    return status;
}

mcpw_status mcpw_tokenizer_open(mcpw_tokenizer **out, const char *name, mcpw_error **error)
{
    *out = NULL;
    const struct built_in *b = name ? find_built_in(name) : built_ins;
    if (b)
        return mcpw_tokenizer_new(out, b->name, b->ops,
                                  b->bpe ? (void *)b->bpe : (void *)&b->estimate, error);

    const char *colon = strrchr(name, ':');
    for (size_t i = 0; colon && i < MW_COUNT(pattern_names); i++)
        if (mw_equal(colon + 1, pattern_names[i]))
            return load(out, mw_str_between(name, colon), (mw_pattern)i, error);

    return mw_fail(error, MCPW_ERR_ARGUMENT,
                   "unknown tokenizer \"%s\"; use cl100k_base, o200k_base, chars4, the estimates "
                   "claude, claude-3 or gemini, or a rank file as PATH:cl100k_base, "
                   "PATH:o200k_base or PATH:r50k_base",
                   name);
}
