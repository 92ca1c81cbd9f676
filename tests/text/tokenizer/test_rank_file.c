/* Tokenizers loaded from rank files. */
#include "support/scratch.h"

#include "text/tokenizer/tokenizer.h"

/* A file in which byte N has rank N, between the given lines. */
static const char *ranks(scratch *box, const char *before, const char *line_end, const char *after)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    mw_auto(mw_buf) text = {0};
    for (size_t byte = 0; byte < 256; byte++)
        mw_buf_printf(&text, "%c%c== %zu%s", digits[byte / 4], digits[byte % 4 * 16], byte,
                      line_end);
    return mw_format(&box->arena, "%s%s%s", before, text.data, after);
}

static const char *save(scratch *box, const char *path, const char *contents, const char *pattern)
{
    return mw_format(&box->arena, "%s:%s", scratch_write(box, path, contents), pattern);
}

static const char *name_of(scratch *box, const char *spec)
{
    mw_auto(mcpw_tokenizer) *tokenizer = NULL;
    assert_ok(mcpw_tokenizer_open(&tokenizer, spec, NULL));
    return mw_strdup(&box->arena, mcpw_tokenizer_name(tokenizer));
}

static const char *ids_of(scratch *box, const char *spec, const char *text)
{
    mw_auto(mcpw_tokenizer) *tokenizer = NULL;
    assert_ok(mcpw_tokenizer_open(&tokenizer, spec, NULL));
    uint32_t *ids = NULL;
    size_t count = 0;
    assert_ok(mcpw_tokenizer_encode(tokenizer, text, strlen(text), &ids, &count, NULL));
    mw_auto(mw_buf) list = {0};
    for (size_t i = 0; i < count; i++)
        mw_buf_printf(&list, "%s%u", i ? " " : "", (unsigned)ids[i]);
    mcpw_free(ids);
    return mw_buf_keep(&box->arena, &list).ptr;
}

static void the_lowest_rank_merges_first(void **state)
{
    /* bc, ab, aa, and xyz, which no merge leads to. */
    const char *file = ranks(*state, "", "\n", "YmM= 300\nYWI= 301\nYWE= 302\neHl6 2097150\n");
    const char *spec = save(*state, "ranks", file, "cl100k_base");
    assert_string_equal(ids_of(*state, spec, "abc"), "97 300");
    assert_string_equal(ids_of(*state, spec, "aaa"), "302 97");
    assert_string_equal(ids_of(*state, spec, "xyz"), "2097150");
    assert_string_equal(ids_of(*state, spec, "xyzab"), "120 121 122 301");
}

static void the_pattern_decides_the_pieces(void **state)
{
    /* aB and 34. */
    const char *file = ranks(*state, "", "\n", "YUI= 300\nMzQ= 301\n");
    assert_string_equal(ids_of(*state, save(*state, "ranks", file, "cl100k_base"), "aB1234"),
                        "300 49 50 51 52");
    assert_string_equal(ids_of(*state, save(*state, "ranks", file, "o200k_base"), "aB1234"),
                        "97 66 49 50 51 52");
    assert_string_equal(ids_of(*state, save(*state, "ranks", file, "r50k_base"), "aB1234"),
                        "300 49 50 301");
}

static void bytes_that_are_not_utf8_are_kept(void **state)
{
    const char *spec = save(*state, "ranks", ranks(*state, "", "\n", ""), "o200k_base");
    assert_string_equal(ids_of(*state, spec, "\xffz\x80 \xed\xa0\x80\xc0\xaf\xe2\x82"),
                        "255 122 128 32 237 160 128 192 175 226 130");
}

static void the_name_follows_contents_and_pattern(void **state)
{
    scratch *box = *state;
    const char *clean = ranks(box, "", "\n", "YWI= 256\n");
    const char *untidy = ranks(box, "\xef\xbb\xbf", " \r\n\r\n", "YWI=\t256");
    const char *other = ranks(box, "", "\n", "YWI= 257\n");
    const char *name = name_of(box, save(box, "a", clean, "cl100k_base"));
    assert_string_equal(name, name_of(box, save(box, "my café: b", untidy, "cl100k_base")));
    assert_string_not_equal(name, name_of(box, save(box, "a", other, "cl100k_base")));
    assert_string_not_equal(name, name_of(box, save(box, "a", clean, "o200k_base")));
}

static void assert_refused(const char *spec, mcpw_status status, const char *message)
{
    mcpw_tokenizer *tokenizer = NULL;
    mw_auto(mcpw_error) *error = NULL;
    assert_int_equal(mcpw_tokenizer_open(&tokenizer, spec, &error), status);
    assert_null(tokenizer);
    assert_contains(error->message, message);
}

static void a_bad_line_is_named(void **state)
{
    static const char *const cases[][2] = {
        {"YWI=", "bad:258: expected a token"},
        {"YWI= -1", "bad:258: expected a token"},
        {"YWI= 300 1", "bad:258: expected a token"},
        {"YW!= 300", "bad:258: the token is not base64"},
        {"YWI 300", "bad:258: the token is not base64"},
        {"==== 300", "bad:258: the token is not base64"},
        {"YWI= 2097151", "bad:258: the rank is above"},
        {"YQ== 300", "bad:258: an earlier line has the same token"},
        {"YWI= 7", "bad:258: an earlier line has the same rank"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        const char *file = ranks(*state, "\n", "\r\n", cases[i][0]);
        assert_refused(save(*state, "bad", file, "cl100k_base"), MCPW_ERR_SYNTAX, cases[i][1]);
    }
}

static void a_missing_byte_or_file_is_named(void **state)
{
    scratch *box = *state;
    assert_refused(save(box, "bad", "", "cl100k_base"), MCPW_ERR_SYNTAX, "byte 0x00");
    assert_refused(save(box, "bad", "AA== 0\n", "cl100k_base"), MCPW_ERR_SYNTAX, "byte 0x01");
    assert_refused(mw_format(&box->arena, "%s/absent:o200k_base", box->root), MCPW_ERR_NOT_FOUND,
                   "absent");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_lowest_rank_merges_first),
        scratch_test(the_pattern_decides_the_pieces),
        scratch_test(bytes_that_are_not_utf8_are_kept),
        scratch_test(the_name_follows_contents_and_pattern),
        scratch_test(a_bad_line_is_named),
        scratch_test(a_missing_byte_or_file_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
