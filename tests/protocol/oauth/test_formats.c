/* Challenges, forms and the URLs that a sign-in accepts. These are only parsed, never contacted. */
#include "protocol/oauth/address.h"
#include "protocol/oauth/challenge.h"
#include "protocol/oauth/form.h"

#include <setjmp.h>

#include <cmocka.h>

static void only_the_bearer_challenge_counts(MW_UNUSED void **state)
{
    static const struct {
        const char *header;
        const char *scope;
    } cases[] = {
        {NULL, NULL},
        {"Bearer", NULL},
        {"Bearer scope=\"\"", NULL},
        {"Bearer scope=\"a b\"", "a b"},
        {"bearer realm=\"scope=x, y\",SCOPE = a", "a"},
        {"Negotiate abc==, Bearer scope=a, DPoP scope=b", "a"},
        {"Basic scope=b", NULL},
        {"Bearer scope=\"a\\\"b\\", "a\"b\\"},
        {"= =,=\"", NULL},
    };
    mw_auto(mw_arena) arena = {0};
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        assert_true(mw_equal(mw_challenge_parse(&arena, cases[i].header).scope, cases[i].scope));
}

static void forms_and_scopes_keep_their_text(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) form = {0};
    mw_form_add(&form, "a", "x&b=é +");
    mw_form_add(&form, "b", NULL);
    assert_string_equal(mw_form_get(&arena, mw_buf_str(&form), "a"), "x&b=é +");
    assert_null(mw_form_get(&arena, mw_buf_str(&form), "b"));
    assert_string_equal(mw_form_get(&arena, MW_STR("a=1+%00%zz%4"), "a"), "1 %00%zz%4");
    assert_string_equal(mw_scope_union(&arena, "a  b", "b c\n d"), "a b d");
    assert_null(mw_scope_union(&arena, NULL, " "));
}

static mw_address address_of(mw_arena *arena, const char *url)
{
    mw_address address;
    assert_int_equal(mw_address_parse(&address, arena, url, NULL, "it", NULL), MCPW_OK);
    return address;
}

static void a_remote_server_may_name_only_remote_https(MW_UNUSED void **state)
{
    static const char *const refused[] = {
        "http://issuer.example/",
        "http://127.0.0.1/",
        "https://localhost/",
        "https://LOCALHOST./",
        "https://[::1]/",
        "https://[::ffff:127.0.0.1]/",
        "https://a@127.0.0.1/",
        "javascript:void(0)",
        "https://issuer.example/a b",
        "issuer.example",
        "",
    };
    mw_auto(mw_arena) arena = {0};
    mw_address remote = address_of(&arena, "https://mcp.example/mcp");
    mw_address local = address_of(&arena, "http://localhost:1/mcp");
    mw_address got;
    for (size_t i = 0; i < MW_COUNT(refused); i++)
        assert_int_equal(mw_address_parse(&got, &arena, refused[i], &remote, "it", NULL),
                         MCPW_ERR_PROTOCOL);
    assert_int_equal(mw_address_parse(&got, &arena, "https://issuer.example", &remote, "it", NULL),
                     MCPW_OK);
    assert_int_equal(mw_address_parse(&got, &arena, "http://127.0.0.1:2", &local, "it", NULL),
                     MCPW_OK);
}

static void a_resource_covers_whole_segments_of_its_origin(MW_UNUSED void **state)
{
    static const struct {
        const char *resource;
        bool covers;
    } cases[] = {
        {"https://mcp.example", true},       {"https://MCP.example:443/team/", true},
        {"https://mcp.example/tea", false},  {"https://mcp.example/team/mcp/more", false},
        {"https://mcp.example:8443", false}, {"https://mcp.example.test", false},
    };
    mw_auto(mw_arena) arena = {0};
    mw_address server = address_of(&arena, "https://mcp.example/team/mcp?a=b");
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_address resource = address_of(&arena, cases[i].resource);
        assert_int_equal(mw_address_covers(&resource, &server), cases[i].covers);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_bearer_challenge_counts),
        cmocka_unit_test(forms_and_scopes_keep_their_text),
        cmocka_unit_test(a_remote_server_may_name_only_remote_https),
        cmocka_unit_test(a_resource_covers_whole_segments_of_its_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
