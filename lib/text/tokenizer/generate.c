/*
 * A build tool: `generate RANK_FILE WHAT OUTPUT`. WHAT is "weights" or "features" for the tables of
 * the estimates, or else the name of a C array to hold the vocabulary.
 */
#include "core/base/error.h"
#include "text/tokenizer/estimate_tables.h"
#include "text/tokenizer/vocab.h"

static mcpw_status read_file(mw_buf *text, const char *path, mcpw_error **error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return mw_fail(error, MCPW_ERR_IO, "cannot open %s", path);
    char block[BUFSIZ];
    while (!feof(file) && !ferror(file))
        mw_buf_add(text, (mw_str){block, fread(block, 1, sizeof block, file)});
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        return mw_fail(error, MCPW_ERR_IO, "cannot read %s", path);
    return mw_buf_status(text, error);
}

/* The array is one string literal, which compilers take many times faster than a list of numbers.
 */
static mcpw_status write_vocab(FILE *file, const char *symbol, const mw_token_list *tokens,
                               mcpw_error **error)
{
    mw_auto(mw_vocab) *vocab = NULL;
    MW_TRY(mw_vocab_build(&vocab, tokens, error));
    (void)fprintf(file, "/* Generated from a rank file. */\n_Alignas(%zu) const char %s[] = \"",
                  _Alignof(mw_vocab), symbol);
    for (size_t i = 0; i < vocab->size; i++)
        (void)fprintf(file, i % 1000 == 999 ? "\\%03o\"\n\"" : "\\%03o",
                      ((const uint8_t *)vocab)[i]);
    (void)fputs("\";\n", file);
    return MCPW_OK;
}

static mcpw_status generate(const char *input, const char *what, const char *output,
                            mcpw_error **error)
{
    mw_auto(mw_buf) text = {0};
    MW_TRY(read_file(&text, input, error));
    mw_auto(mw_arena) arena = {0};
    mw_token_list tokens;
    MW_TRY(mw_rank_file_parse(&tokens, &arena, mw_buf_str(&text), input, error));

    FILE *file = fopen(output, "wb");
    if (!file)
        return mw_fail(error, MCPW_ERR_IO, "cannot create %s", output);
    mcpw_status status = MCPW_OK;
    if (mw_equal(what, "weights"))
        mw_estimate_write_weights(file, &tokens);
    else if (mw_equal(what, "features"))
        mw_estimate_write_features(file, &tokens);
    else
        status = write_vocab(file, what, &tokens, error);
    bool failed = ferror(file);
    if ((fclose(file) != 0 || failed) && status == MCPW_OK)
        return mw_fail(error, MCPW_ERR_IO, "cannot write %s", output);
    return status;
}

int main(int argc, char **argv)
{
    mw_auto(mcpw_error) *error = NULL;
    if (argc == 4 && generate(argv[1], argv[2], argv[3], &error) == MCPW_OK)
        return 0;
    (void)fprintf(stderr, "%s\n", error ? error->message : "usage: generate RANK_FILE WHAT OUTPUT");
    return 1;
}
