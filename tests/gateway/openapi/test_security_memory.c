/* Fail each allocation in turn: a request gets an error, or its whole destination. */
#include "support/scarce.h"
#include "support/scratch.h"

#include "gateway/openapi/security.h"

static const char text[] =
    "{\"openapi\": \"3.0.0\", \"servers\": [{\"url\": \"http://127.0.0.1:9/v1\"}],"
    " \"security\": [{\"unsent\": []}], \"components\": {\"securitySchemes\": {"
    "  \"login\": {\"type\": \"http\", \"scheme\": \"basic\"},"
    "  \"unsent\": {\"type\": \"apiKey\", \"in\": \"cookie\", \"name\": \"c\"},"
    "  \"key\": {\"type\": \"apiKey\", \"in\": \"query\", \"name\": \"k\"}}},"
    " \"paths\": {\"/a\": {\"get\": {\"operationId\": \"a\","
    "  \"security\": [{\"login\": [], \"key\": []}]}}}}";

static mcpw_status describe(mw_buf *out, mw_api *api)
{
    const mcpw_endpoint endpoint = {
        .size = sizeof endpoint,
        .openapi = "api.json",
        .headers = MW_WORDS("login: ann:word", "k: one", "unsent: two", "Tenant: north"),
    };
    mw_auto(mw_openapi) *document = NULL;
    mw_destination destination;
    MW_TRY(mw_openapi_load(&document, api->ctx, endpoint.openapi, NULL));
    MW_TRY(mw_security_open(api, document, &endpoint, NULL));
    MW_TRY(mw_api_destination(&destination, &api->arena, api, &(mw_operation){.name = "a"}, NULL));
    mw_buf_add(out, destination.base);
    mw_each(credential, &destination.credentials)
        mw_buf_printf(out, ", %s=%s", credential->name, credential->value);
    return mw_buf_status(out, NULL);
}

static void a_destination_is_whole_or_fails(void **state)
{
    scratch *box = *state;
    scratch_write(box, "api.json", text);
    bool was_reached = true;
    for (long nth = 1; was_reached; nth++) {
        mw_auto(mw_buf) result = {0};
        mw_api api = {.ctx = box->ctx};
        scarce_begin(nth);
        mcpw_status status = describe(&result, &api);
        was_reached = scarce_end();
        mw_arena_cleanup(&api.arena);
        if (status == MCPW_OK || !was_reached)
            assert_string_equal(mw_buf_str(&result).ptr,
                                "http://127.0.0.1:9/v1, Authorization=Basic YW5uOndvcmQ=, k=one, "
                                "Tenant=north");
        else
            assert_int_equal(status, MCPW_ERR_MEMORY);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(a_destination_is_whole_or_fails)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
