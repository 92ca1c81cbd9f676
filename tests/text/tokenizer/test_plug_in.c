/* Tokenizers made of the caller's own functions. */
#include "support/scratch.h"

#include "text/tokenizer/tokenizer.h"

/* One token for each byte. */
typedef struct bytewise {
    mcpw_status result;
    int destroyed;
} bytewise;

static mcpw_status count(void *self, MW_UNUSED const char *text, size_t len, uint64_t *tokens)
{
    *tokens = len;
    return ((bytewise *)self)->result;
}

static mcpw_status encode(void *self, const char *text, size_t len, mcpw_token_sink sink,
                          void *sink_data)
{
    for (size_t i = 0; i < len; i++)
        MW_TRY(sink(sink_data, &(uint32_t){(unsigned char)text[i]}, 1));
    return ((bytewise *)self)->result;
}

static void destroy(void *self)
{
    ((bytewise *)self)->destroyed++;
}

static const mcpw_tokenizer_ops ops = {sizeof ops, count, encode, destroy};

static void its_functions_are_called(MW_UNUSED void **state)
{
    bytewise self = {0};
    mcpw_tokenizer *tokenizer = NULL;
    assert_ok(mcpw_tokenizer_new(&tokenizer, "bytes", &ops, &self, NULL));
    assert_string_equal(mcpw_tokenizer_name(tokenizer), "bytes");

    uint64_t tokens = 0;
    assert_ok(mcpw_tokenizer_count(tokenizer, "a\0b", 3, &tokens, NULL));
    assert_int_equal(tokens, 3);

    static const uint32_t expected[] = {'a', 0, 'b'};
    uint32_t *ids = NULL;
    size_t id_count = 0;
    assert_ok(mcpw_tokenizer_encode(tokenizer, "a\0b", 3, &ids, &id_count, NULL));
    assert_int_equal(id_count, 3);
    assert_memory_equal(ids, expected, sizeof expected);
    mcpw_free(ids);

    mcpw_tokenizer_free(tokenizer);
    assert_int_equal(self.destroyed, 1);
}

static void a_failure_gives_no_result(MW_UNUSED void **state)
{
    bytewise self = {.result = MCPW_ERR_CALLBACK};
    mw_auto(mcpw_tokenizer) *tokenizer = NULL;
    assert_ok(mcpw_tokenizer_new(&tokenizer, "bytes", &ops, &self, NULL));

    mw_auto(mcpw_error) *error = NULL;
    uint64_t tokens = 1;
    assert_int_equal(mcpw_tokenizer_count(tokenizer, "ab", 2, &tokens, &error), MCPW_ERR_CALLBACK);
    assert_int_equal(tokens, 0);
    assert_contains(error->message, "\"bytes\"");

    uint32_t *ids = NULL;
    size_t id_count = 0;
    assert_int_equal(mcpw_tokenizer_encode(tokenizer, "ab", 2, &ids, &id_count, NULL),
                     MCPW_ERR_CALLBACK);
    assert_null(ids);
}

static void ids_are_optional(MW_UNUSED void **state)
{
    bytewise self = {0};
    mcpw_tokenizer_ops counter = {.size = sizeof counter, .count = count};
    mw_auto(mcpw_tokenizer) *tokenizer = NULL;
    assert_ok(mcpw_tokenizer_new(&tokenizer, "bytes", &counter, &self, NULL));
    uint32_t *ids = NULL;
    size_t id_count = 0;
    assert_int_equal(mcpw_tokenizer_encode(tokenizer, "ab", 2, &ids, &id_count, NULL),
                     MCPW_ERR_UNSUPPORTED);
}

static void a_name_and_a_count_are_required(MW_UNUSED void **state)
{
    bytewise self = {0};
    mcpw_tokenizer_ops no_count = {.size = sizeof no_count, .destroy = destroy};
    mcpw_tokenizer *tokenizer = NULL;
    assert_int_equal(mcpw_tokenizer_new(&tokenizer, NULL, &ops, &self, NULL), MCPW_ERR_ARGUMENT);
    assert_int_equal(mcpw_tokenizer_new(&tokenizer, "x", NULL, &self, NULL), MCPW_ERR_ARGUMENT);
    assert_int_equal(mcpw_tokenizer_new(&tokenizer, "x", &no_count, &self, NULL),
                     MCPW_ERR_ARGUMENT);
    assert_int_equal(self.destroyed, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_functions_are_called),
        cmocka_unit_test(a_failure_gives_no_result),
        cmocka_unit_test(ids_are_optional),
        cmocka_unit_test(a_name_and_a_count_are_required),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
