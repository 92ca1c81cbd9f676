/* The JSON scanner, and writing as JavaScript does. */
#include "support/scratch.h"

#include "core/doc/json.h"
#include "core/doc/stringify.h"

static const char *rewritten(mw_arena *arena, const char *text)
{
    const mw_node *root = mw_json_tree(arena, mw_cstr(text), 0);
    assert_non_null(root);
    mw_auto(mw_buf) out = {0};
    mw_stringify(&out, root);
    return mw_buf_keep(arena, &out).ptr;
}

/* Each right side is what JSON.stringify(JSON.parse(left)) gives. */
static void values_are_written_as_javascript_does(MW_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"[0.1, 1.0, 1e2, -0.0, 1e999, 0.30000000000000004]",
         "[0.1,1,100,0,null,0.30000000000000004]"},
        {"[1e20, 1e21, 1e-7, 0.000001, 1.5e-7]",
         "[100000000000000000000,1e+21,1e-7,0.000001,1.5e-7]"},
        {"[9007199254740993, 9223372036854775808, -12]",
         "[9007199254740992,9223372036854776000,-12]"},
        {"[5e-324, 1.7976931348623157e308, 5.6843418860808015e-14]",
         "[5e-324,1.7976931348623157e+308,5.684341886080802e-14]"},
        {"\"\\u001B\\u0000\\/\\u00e9\\ud83d\\ude00\\ud83d\\t\x7f\"",
         "\"\\u001b\\u0000/é😀\\ud83d\\t\x7f\""},
        {"{\"b\":1,\"10\":2,\"2\":3,\"01\":4,\"4294967295\":5}",
         "{\"2\":3,\"10\":2,\"b\":1,\"01\":4,\"4294967295\":5}"},
        {"{\"a\":1,\"b\":2,\"a\":[3]}", "{\"a\":[3],\"b\":2}"},
        {"{\"\":{},\"\\u0000\":[[]]}", "{\"\":{},\"\\u0000\":[[]]}"},
    };
    mw_auto(mw_arena) arena = {0};
    for (size_t i = 0; i < MW_COUNT(cases); i++)
        assert_string_equal(rewritten(&arena, cases[i][0]), cases[i][1]);
}

static void servers_may_send_what_files_may_not(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    mw_doc doc;
    assert_string_equal(rewritten(&arena, "[NaN,-Infinity,\"\xff\"]"), "[null,null,\"\ufffd\"]");
    assert_int_equal(mw_json_read(&doc, &arena, MW_STR("[NaN]"), MW_JSON_FILE), MCPW_ERR_SYNTAX);
    assert_null(mw_json_tree(&arena, MW_STR("[1,]"), 0));
    assert_null(mw_json_tree(&arena, MW_STR("[1] // note"), 0));
}

static void what_strict_parsers_refuse_is_listed(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    mw_doc doc;
    assert_ok(mw_json_read(&doc, &arena,
                           MW_STR("\ufeff// a\r\n{\"u\": \"//x\", /* b */ \"v\": [1,],}"),
                           MW_JSON_FILE));
    assert_true(doc.has_bom);
    assert_int_equal(doc.comments.count, 2);
    assert_true(mw_str_is(doc.comments.items[0], "// a"));
    assert_int_equal(doc.trailing_commas.count, 2);
    assert_true(mw_str_is(mw_get(doc.root, "v")->raw, "[1,]"));
}

static void duplicates_are_found_in_large_objects(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) text = {0};
    for (int i = 0; i < 200; i++)
        mw_buf_printf(&text, "%c\"k%d\":%d", i == 0 ? '{' : ',', i % 100, i);
    mw_buf_putc(&text, '}');
    mw_doc doc;
    assert_ok(mw_json_read(&doc, &arena, mw_buf_str(&text), MW_JSON_FILE));
    assert_int_equal(doc.root->count, 100);
    assert_int_equal(doc.duplicates.count, 100);
    assert_string_equal(mw_get(doc.root, "k99")->text.ptr, "199");
}

static void a_shallow_read_still_checks_everything(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *result = mw_get(mw_json_tree(&arena, MW_STR("{\"r\": {\"x\": 0.10}}"), 1), "r");
    assert_true(mw_str_is(result->raw, "{\"x\": 0.10}"));
    assert_null(result->first);
    assert_null(mw_json_tree(&arena, MW_STR("{\"r\": {\"x\": 01}}"), 1));
}

static void errors_name_their_real_cause(MW_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {" \n", "empty-file"},
        {"{\"a\": “b”}", "curly-quotes"},
        {"{\"a\": \"b”}\n", "curly-quotes"},
        {"{\u00a0\"a\": 1}", "invisible-character"},
        {"{\"a\": \"C:\\Users\"}", "bad-escape"},
        {"{}\n{}", "second-object"},
        {"\"a\": {}", "missing-brace"},
        {"{\"a\": {}", "missing-brace"},
        {"{\"a\": 1\n\"b\": 2}", "missing-comma"},
        {"\xff\xfe{", "encoding"},
        {"{\"a\": \"caf\xe9\"}", "encoding"},
        {"{'a': 1}", "syntax"},
        {"[1, /* open", "syntax"},
    };
    mw_auto(mw_arena) arena = {0};
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_doc doc;
        assert_int_equal(mw_json_read(&doc, &arena, mw_cstr(cases[i][0]), MW_JSON_FILE),
                         MCPW_ERR_SYNTAX);
        assert_string_equal(doc.error.rule, cases[i][1]);
    }
}

static void nesting_is_limited(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) text = {0};
    mw_buf_fill(&text, '[', 1000000);
    mw_doc doc;
    assert_int_equal(mw_json_read(&doc, &arena, mw_buf_str(&text), MW_JSON_WIRE), MCPW_ERR_LIMIT);
}

static mw_str zeros(mw_buf *text, size_t count)
{
    mw_buf_resize(text, 0);
    mw_buf_puts(text, "[[0");
    for (size_t i = 1; i < count; i++)
        mw_buf_add(text, MW_STR(",0"));
    mw_buf_puts(text, "]]");
    return mw_buf_str(text);
}

static void values_are_limited(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) buf = {0};
    /* The inner array is a value too. */
    assert_false(mw_json_has_too_many_values(zeros(&buf, MW_JSON_MOST_VALUES - 1)));
    mw_str text = zeros(&buf, MW_JSON_MOST_VALUES);
    mw_doc doc;
    assert_int_equal(mw_json_read(&doc, &arena, text, MW_JSON_FILE), MCPW_ERR_LIMIT);
    assert_string_equal(mw_json_excess(&doc), "larger than the limit of 4 million values");

    assert_int_equal(mw_json_tree(&arena, text, 1)->count, 1);
    assert_false(arena.failed);
    assert_null(mw_json_tree(&arena, text, 0));
    assert_true(arena.failed);
}

static void commas_in_a_string_are_no_values(MW_UNUSED void **state)
{
    mw_auto(mw_buf) text = {0};
    mw_buf_puts(&text, "[\"");
    mw_buf_fill(&text, ',', MW_JSON_MOST_VALUES + 1);
    mw_buf_puts(&text, "\"]");
    assert_false(mw_json_has_too_many_values(mw_buf_str(&text)));
}

static void integers_must_be_whole_and_fit(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    int64_t value = 0;
    assert_true(mw_integer(mw_json_tree(&arena, MW_STR("-9223372036854775808"), 0), &value));
    assert_true(value == INT64_MIN);
    assert_true(mw_integer(mw_json_tree(&arena, MW_STR("1.50e1"), 0), &value));
    assert_int_equal(value, 15);
    assert_false(mw_integer(mw_json_tree(&arena, MW_STR("1.5"), 0), &value));
    assert_false(mw_integer(mw_json_tree(&arena, MW_STR("9223372036854775808"), 0), &value));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_written_as_javascript_does),
        cmocka_unit_test(servers_may_send_what_files_may_not),
        cmocka_unit_test(what_strict_parsers_refuse_is_listed),
        cmocka_unit_test(duplicates_are_found_in_large_objects),
        cmocka_unit_test(a_shallow_read_still_checks_everything),
        cmocka_unit_test(errors_name_their_real_cause),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(values_are_limited),
        cmocka_unit_test(commas_in_a_string_are_no_values),
        cmocka_unit_test(integers_must_be_whole_and_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
