/* Turning YAML into JSON. */
#include "core/base/error.h"
#include "core/doc/yaml.h"
#include "support/scratch.h"

static void assert_json(const char *yaml, const char *expected)
{
    mw_auto(mw_buf) json = {0};
    mw_auto(mcpw_error) *error = NULL;
    if (mw_yaml_to_json(&json, mw_cstr(yaml), "f", &error) != MCPW_OK)
        fail_msg("%s", error->message);
    for (char *quote; (quote = strchr(json.data, '"'));)
        *quote = '\'';
    assert_string_equal(json.data, expected);
}

static void assert_refused(const char *yaml, mcpw_status status, const char *pattern)
{
    mw_auto(mw_buf) json = {0};
    mw_auto(mcpw_error) *error = NULL;
    assert_int_equal(mw_yaml_to_json(&json, mw_cstr(yaml), "f", &error), status);
    if (!mw_glob_match(pattern, error->message))
        fail_msg("%s", error->message);
}

static void scalars_follow_the_core_schema(MW_UNUSED void **state)
{
    assert_json("[no, on, y, 2024-01-01, 12:30, 1_000, 3.0.3, tRue, 1e, ., -, 0x, 0o8]",
                "['no','on','y','2024-01-01','12:30','1_000','3.0.3','tRue','1e','.','-','0x',"
                "'0o8']");
    assert_json("[~, Null, TRUE, False, 'true', \"1\", ~ null]",
                "[null,null,true,false,'true','1','~ null']");
    assert_json("[!!str 1, ! 2, !!int '3', !other 4]", "['1','2',3,4]");
    assert_json("a:\nb: ''\nc: |\n  x\n  y\nd: \"\\0\\u00e9\"",
                "{'a':null,'b':'','c':'x\\ny\\n','d':'\\u0000é'}");
}

static void numbers_keep_their_digits(MW_UNUSED void **state)
{
    assert_json("[1.10, 123456789012345678901234567890, -0, 1E+400]",
                "[1.10,123456789012345678901234567890,-0,1E+400]");
    assert_json("[+1, .5, -.5e3, 2., 0x1F, 0o17]", "[1,0.5,-0.5e3,2,31,15]");
    assert_json("[007, .inf, .NaN, 0x10000000000000000]",
                "['007','.inf','.NaN','0x10000000000000000']");
}

static void keys_are_strings(MW_UNUSED void **state)
{
    assert_json("{200: a, 1.0: b, true: c, ~: d, 0x1: e}",
                "{'200':'a','1.0':'b','true':'c','~':'d','0x1':'e'}");
    assert_json("[&n 404, &s x, {*n : 1, *s : 2, &k key: *k}]",
                "[404,'x',{'404':1,'x':2,'key':'key'}]");
    assert_refused("a: {{name}}", MCPW_ERR_SYNTAX, "f:1:5: a key is a mapping*");
}

static void aliases_repeat_the_latest_anchor(MW_UNUSED void **state)
{
    assert_json("[&a {b: &b [1]}, *a, *b, &a 2, *a]", "[{'b':[1]},{'b':[1]},[1],2,2]");
    assert_refused("a: 1\nb: *c", MCPW_ERR_SYNTAX, "f:2:4: the alias ?c has no anchor*");
    assert_refused("&a [*a]", MCPW_ERR_SYNTAX, "f:1:5: the alias ?a is inside*");
}

static void own_and_earlier_keys_win_a_merge(MW_UNUSED void **state)
{
    assert_json("[&a {x: 1, y: 1}, &b {y: 2, z: 2, w: 2}, {x: 3, <<: [*a, *b], w: 3}]",
                "[{'x':1,'y':1},{'y':2,'z':2,'w':2},{'x':3,'w':3,'y':1,'z':2}]");
    assert_json("[&m {<<: &a {<<: {x: &v [1]}}, y: {x: 2}}, *a, *v, {<<: *m}, {'<<': 1}]",
                "[{'y':{'x':2},'x':[1]},{'x':[1]},[1],{'y':{'x':2},'x':[1]},{'<<':1}]");
    assert_refused("<<: [1]", MCPW_ERR_SYNTAX, "f:1:5: the key << can only merge mappings");
}

static void one_document_is_read(MW_UNUSED void **state)
{
    assert_json("# nothing\n", "null");
    assert_json("\xef\xbb\xbf%YAML 1.2\n---\r\na: 1\r\n---\n", "{'a':1}");
    assert_refused("a: 1\n---\nb: 2", MCPW_ERR_SYNTAX, "f:3:1: a second document*");
}

static void errors_have_a_line_and_a_column(MW_UNUSED void **state)
{
    assert_refused("a:\n  - 'b\nc: d", MCPW_ERR_SYNTAX, "f:3:5: * that starts on line 2");
    assert_refused("a: 1\né: \x01", MCPW_ERR_SYNTAX, "f:2:4: control characters*");
    assert_refused("a: b: c", MCPW_ERR_SYNTAX, "f:1:5: *");
}

static void expansion_is_bounded(MW_UNUSED void **state)
{
    mw_auto(mw_buf) yaml = {0};
    mw_buf_puts(&yaml, "- &a0 [laugh]\n");
    for (int i = 0; i < 60; i++)
        mw_buf_printf(&yaml, "- &a%d [*a%d, *a%d]\n", i + 1, i, i);
    assert_refused(yaml.data, MCPW_ERR_LIMIT, "f:*: aliases repeat more than 32 MiB");

    mw_buf_resize(&yaml, 0);
    for (int i = 0; i < 1000; i++)
        mw_buf_printf(&yaml, "%%TAG !t%d! x\n", i);
    assert_refused(yaml.data, MCPW_ERR_LIMIT, "f:101:1: there are too many %TAG directives");
}

static void nesting_is_bounded_also_through_aliases(MW_UNUSED void **state)
{
    mw_auto(mw_buf) yaml = {0};
    mw_buf_fill(&yaml, '[', MW_YAML_MAX_DEPTH);
    mw_buf_fill(&yaml, ']', MW_YAML_MAX_DEPTH);
    assert_json(yaml.data, yaml.data);

    mw_buf_resize(&yaml, 0);
    mw_buf_fill(&yaml, '[', 5000000);
    assert_refused(yaml.data, MCPW_ERR_LIMIT, "f:1:201: values nest more than 200 levels deep");

    mw_buf_resize(&yaml, 0);
    mw_buf_puts(&yaml, "- &a0 []\n");
    for (int i = 0; i < MW_YAML_MAX_DEPTH; i++)
        mw_buf_printf(&yaml, "- &a%d [*a%d]\n", i + 1, i);
    assert_refused(yaml.data, MCPW_ERR_LIMIT, "f:200:*: values nest*");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_follow_the_core_schema),
        cmocka_unit_test(numbers_keep_their_digits),
        cmocka_unit_test(keys_are_strings),
        cmocka_unit_test(aliases_repeat_the_latest_anchor),
        cmocka_unit_test(own_and_earlier_keys_win_a_merge),
        cmocka_unit_test(one_document_is_read),
        cmocka_unit_test(errors_have_a_line_and_a_column),
        cmocka_unit_test(expansion_is_bounded),
        cmocka_unit_test(nesting_is_bounded_also_through_aliases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
