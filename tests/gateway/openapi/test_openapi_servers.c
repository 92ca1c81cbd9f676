/* The server and the base path that a document names. */
#include "support/scratch.h"

#include "gateway/openapi/document_internal.h"

#define V3(servers) "{openapi: 3.0.0, servers: " servers "}"

static const char *or_none(const char *url)
{
    return url ? url : "none";
}

static void each_way_to_name_a_server(void **state MW_UNUSED)
{
    static const struct {
        const char *document;
        const char *server;
        const char *base_path;
    } cases[] = {
        {V3("[{url: 'https://a.example/v1/'}]"), "https://a.example/v1", "/v1"},
        {V3("[{url: 'http://{h}:{p}', variables: {h: {enum: [a]}, p: {default: 81}}}]"),
         "http://a:81", ""},
        {V3("[{url: /api}, {url: //b.example}]"), "https://b.example", "/api"},
        {V3("[{url: 'https://{tenant}.example/v2'}]"), "none", "/v2"},
        {V3("[{url: 'https://a.example/{v}', variables: {v: {default: '${HOME}'}}}]"), "none", ""},
        {V3("[{url: 'https://a.example@b.example'}, {url: 'file:///'}]"), "none", ""},
        {V3("[{url: api/v1}]"), "none", "/api/v1"},
        {V3("[{url: ./v1}]"), "none", "/v1"},
        {V3("[{url: a.example/v1}]"), "none", "/v1"},
        {V3("[{url: localhost/v1}]"), "none", "/v1"},
        {V3("[]"), "none", ""},
        {"{swagger: 2.0, host: a.example, basePath: /v2, schemes: [http, https]}",
         "https://a.example/v2", "/v2"},
        {"{swagger: 2.0, host: 'a.example:81', schemes: [http]}", "http://a.example:81", ""},
        {"{swagger: 2.0, basePath: api/v1}", "none", "/api/v1"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_auto(mw_arena) arena = {0};
        mw_auto(mw_openapi) *document = NULL;
        assert_ok(mw_openapi_read(&document, mw_cstr(cases[i].document), "api", NULL));
        assert_string_equal(or_none(mw_openapi_server(document, &arena, NULL)), cases[i].server);
        assert_string_equal(mw_openapi_base_path(document, &arena), cases[i].base_path);
    }
}

static void an_operation_has_its_own_server_or_that_of_its_path(void **state MW_UNUSED)
{
    static const char text[] = "openapi: 3.0.0\n"
                               "servers: [{url: 'https://root'}]\n"
                               "paths:\n"
                               "  /a:\n"
                               "    servers: [{url: 'https://path'}]\n"
                               "    get: {servers: [{url: 'https://own'}]}\n"
                               "    put: {}\n"
                               "  /b: {get: {}}\n";
    static const char *const expected[] = {"https://own", "https://path", "none"};
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_openapi) *document = NULL;
    assert_ok(mw_openapi_read(&document, mw_cstr(text), "api", NULL));
    const mw_outlines *outlines = mw_openapi_outlines(document);
    assert_int_equal(outlines->count, MW_COUNT(expected));
    for (size_t i = 0; i < MW_COUNT(expected); i++)
        assert_string_equal(or_none(mw_openapi_server(document, &arena, &outlines->items[i])),
                            expected[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_way_to_name_a_server),
        cmocka_unit_test(an_operation_has_its_own_server_or_that_of_its_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
