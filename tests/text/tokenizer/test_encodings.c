/* The built-in tokenizers. Every expected id comes from tiktoken 0.14. */
#include "support/scratch.h"

#include "core/os/file.h"
#include "text/tokenizer/tokenizer.h"

#include <jansson.h>
#include <stdlib.h>

static const char *const encodings[] = {"cl100k_base", "o200k_base"};

static uint64_t count(const char *name, mw_str text)
{
    mw_auto(mcpw_tokenizer) *tokenizer = NULL;
    assert_ok(mcpw_tokenizer_open(&tokenizer, name, NULL));
    uint64_t tokens = 0;
    assert_ok(mcpw_tokenizer_count(tokenizer, text.ptr, text.len, &tokens, NULL));
    return tokens;
}

static void assert_vector(const char *name, const json_t *vector)
{
    const json_t *string = json_object_get(vector, "text");
    const json_t *expected = json_object_get(vector, name);
    mw_str text = {json_string_value(string), json_string_length(string)};
    assert_int_equal(count(name, text), json_array_size(expected));

    mw_auto(mcpw_tokenizer) *tokenizer = NULL;
    assert_ok(mcpw_tokenizer_open(&tokenizer, name, NULL));
    uint32_t *ids = NULL;
    size_t id_count = 0;
    assert_ok(mcpw_tokenizer_encode(tokenizer, text.ptr, text.len, &ids, &id_count, NULL));
    assert_int_equal(id_count, json_array_size(expected));
    for (size_t i = 0; i < id_count; i++)
        assert_int_equal(ids[i], json_integer_value(json_array_get(expected, i)));
    mcpw_free(ids);
}

static void awkward_strings_get_the_ids_of_tiktoken(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    const char *path =
        mw_format(&arena, "%s/text/tokenizer/token-vectors.jsonl", getenv("MCPW_TESTS_DIR"));
    mw_str lines;
    assert_ok(mw_file_read(&lines, &arena, path, 1 << 20, NULL));
    lines = mw_trim(lines);
    assert_true(lines.len > 0);
    for (mw_str line; mw_split(&lines, '\n', &line);) {
        json_auto_t *vector = json_loadb(line.ptr, line.len, JSON_ALLOW_NUL, NULL);
        assert_non_null(vector);
        for (size_t i = 0; i < MW_COUNT(encodings); i++)
            assert_vector(encodings[i], vector);
    }
}

static void nothing_has_no_tokens(MW_UNUSED void **state)
{
    assert_int_equal(count("cl100k_base", (mw_str){NULL, 0}), 0);
    assert_int_equal(count("o200k_base", MW_STR("")), 0);
    assert_int_equal(count("chars4", (mw_str){NULL, 0}), 0);
}

/* Quadratic work on these would run into the suite's time limit. */
static void a_megabyte_can_be_one_piece(MW_UNUSED void **state)
{
    static const struct {
        char byte;
        uint64_t tokens;
    } runs[] = {{'a', 1 << 17}, {' ', 1 << 13}};
    for (size_t run = 0; run < MW_COUNT(runs); run++) {
        mw_auto(mw_buf) text = {0};
        mw_buf_fill(&text, runs[run].byte, 1 << 20);
        for (size_t i = 0; i < MW_COUNT(encodings); i++)
            assert_int_equal(count(encodings[i], mw_buf_str(&text)), runs[run].tokens);
    }
}

static void chars4_counts_utf16_code_units(MW_UNUSED void **state)
{
    assert_int_equal(count("chars4", MW_STR("abcd")), 1);
    assert_int_equal(count("chars4", MW_STR("abcde")), 2);
    assert_int_equal(count("chars4", MW_STR("日本語é")), 1);
    assert_int_equal(count("chars4", MW_STR("😀😀a")), 2);
    assert_int_equal(count("chars4", MW_STR("\xff\x80\x80\xe2\x82")), 2);
}

static void the_default_is_cl100k_base(MW_UNUSED void **state)
{
    mw_auto(mcpw_tokenizer) *tokenizer = NULL;
    assert_ok(mcpw_tokenizer_open(&tokenizer, NULL, NULL));
    assert_string_equal(mcpw_tokenizer_name(tokenizer), "cl100k_base");
}

static void an_unknown_name_gets_the_valid_ones(MW_UNUSED void **state)
{
    static const char *const names[] = {"", "cl100k", "ranks.tiktoken", "ranks.tiktoken:chars4"};
    for (size_t i = 0; i < MW_COUNT(names); i++) {
        mcpw_tokenizer *tokenizer = NULL;
        mw_auto(mcpw_error) *error = NULL;
        assert_int_equal(mcpw_tokenizer_open(&tokenizer, names[i], &error), MCPW_ERR_ARGUMENT);
        assert_null(tokenizer);
        assert_contains(error->message, "cl100k_base, o200k_base, chars4");
        assert_contains(error->message, "PATH:cl100k_base");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(awkward_strings_get_the_ids_of_tiktoken),
        cmocka_unit_test(nothing_has_no_tokens),
        cmocka_unit_test(a_megabyte_can_be_one_piece),
        cmocka_unit_test(chars4_counts_utf16_code_units),
        cmocka_unit_test(the_default_is_cl100k_base),
        cmocka_unit_test(an_unknown_name_gets_the_valid_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
