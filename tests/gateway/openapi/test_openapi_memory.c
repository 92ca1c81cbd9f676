/* Fail each allocation in turn: translating a document gives an error or the whole result. */
#include "support/scarce.h"
#include "support/scratch.h"

#include "gateway/openapi/openapi.h"

static const char text[] =
    "{\"openapi\": \"3.0.0\", \"paths\": {\"/a/{id}?v=1\": {"
    " \"get\": {\"operationId\": \"a\", \"responses\": {\"200\": {\"content\": {\"text/csv\": "
    "{}}}}},"
    " \"put\": {\"operationId\": \"A\", \"requestBody\": {\"$ref\": \"body.json\"}}}}}";
static const char body[] = "{\"content\": {\"application/json\": {\"schema\":"
                           " {\"properties\": {\"id\": {\"type\": \"integer\"}}}}}}";

static mcpw_status translate_all(mw_buf *out, const scratch *box)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_openapi) *document = NULL;
    MW_TRY(mw_openapi_load(&document, box->ctx, "api.json", NULL));
    mw_each(outline, mw_openapi_outlines(document)) {
        mw_str json;
        MW_TRY(mw_openapi_translate(&json, &arena, document, outline, NULL, NULL));
        mw_buf_add(out, json);
    }
    return mw_buf_status(out, NULL);
}

static void a_translation_is_whole_or_fails(void **state)
{
    scratch *box = *state;
    scratch_write(box, "api.json", text);
    scratch_write(box, "body.json", body);
    mw_auto(mw_buf) expected = {0};
    assert_ok(translate_all(&expected, box));
    assert_contains(expected.data, "body_id");
    bool was_reached = true;
    for (long nth = 1; was_reached; nth++) {
        mw_auto(mw_buf) result = {0};
        scarce_begin(nth);
        mcpw_status status = translate_all(&result, box);
        was_reached = scarce_end();
        if (status == MCPW_OK)
            assert_string_equal(result.data, expected.data);
        else
            assert_int_equal(status, MCPW_ERR_MEMORY);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(a_translation_is_whole_or_fails)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
