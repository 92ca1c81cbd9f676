/* The TOML reader: values, spans, limits, and the errors for mistakes that people make. */
#include "support/scratch.h"

#include "core/doc/stringify.h"
#include "core/doc/toml.h"

static const mw_node *parse(scratch *box, const char *text)
{
    mw_doc doc;
    if (mw_toml_read(&doc, &box->arena, mw_cstr(text)) != MCPW_OK)
        fail_msg("%s: %s", text, doc.error.message);
    return doc.root;
}

static const char *copy(scratch *box, mw_str span)
{
    return mw_str_dup(&box->arena, span).ptr;
}

static void builds_the_tree(void **state)
{
    static const char *const cases[][2] = {
        {"", "{}"},
        {"\xef\xbb\xbf# note\r\na = 1 # note\r\n", "{'a':1}"},
        {"a.b = 1\na . 'c.d' = true\n\"\" = false", "{'a':{'b':1,'c.d':true},'':false}"},
        {"[a.b]\nx = 1\n[a]\ny = 2", "{'a':{'b':{'x':1},'y':2}}"},
        {"[a]\nb.c = 1\n[a.b.d]", "{'a':{'b':{'c':1,'d':{}}}}"},
        {"[[a]]\nx = 1\n[a.b]\n[[a]]\n[a.b]", "{'a':[{'x':1,'b':{}},{'b':{}}]}"},
        {"a = [\n 1, # one\n ['x'], {},\n]", "{'a':[1,['x'],{}]}"},
        {"a = {\n b.c = 1, # one\n b.d = 2,\n}", "{'a':{'b':{'c':1,'d':2}}}"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_auto(mw_buf) json = {0};
        mw_stringify(&json, parse(*state, cases[i][0]));
        for (char *quote = json.data; (quote = strchr(quote, '"'));)
            *quote = '\'';
        assert_string_equal(json.data, cases[i][1]);
    }
}

static void decodes_scalars(void **state)
{
    static const struct {
        const char *source;
        mw_kind kind;
        const char *text;
    } cases[] = {
        {"'C:\\Users\\'", MW_STRING, "C:\\Users\\"},
        {"\"\\t\\e\\x41\\u00e9\\U0001F600\\\\\\\"\"", MW_STRING, "\t\033Aé😀\\\""},
        {"\"\\\", \\\"\"", MW_STRING, "\", \""},
        {"\"\"\"\r\none\r\ntwo \\ \r\n\r\n  three\"\"\"\"", MW_STRING, "one\ntwo three\""},
        {"'''\n\\n'''''", MW_STRING, "\\n''"},
        {"+1_000", MW_NUMBER, "1000"},
        {"-0", MW_NUMBER, "0"},
        {"0xdead_BEEF", MW_NUMBER, "3735928559"},
        {"0o17", MW_NUMBER, "15"},
        {"0b101", MW_NUMBER, "5"},
        {"-9223372036854775808", MW_NUMBER, "-9223372036854775808"},
        {"1.0", MW_NUMBER, "1.0"},
        {"+1_0E+0_2", MW_NUMBER, "10e02"},
        {"+inf", MW_NUMBER, "inf"},
        {"-inf", MW_NUMBER, "-inf"},
        {"-nan", MW_NUMBER, "nan"},
        {"2024-02-29", MW_DATETIME, "2024-02-29"},
        {"2024-02-29 07:32:00.5-07:00", MW_DATETIME, "2024-02-29 07:32:00.5-07:00"},
        {"07:32", MW_DATETIME, "07:32"},
    };
    scratch *box = *state;
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        const char *text = mw_format(&box->arena, "a = %s # note", cases[i].source);
        const mw_node *value = mw_get(parse(box, text), "a");
        assert_int_equal(value->kind, cases[i].kind);
        assert_string_equal(value->text.ptr, cases[i].text);
        assert_string_equal(copy(box, value->raw), cases[i].source);
    }
}

static void keeps_spans(void **state)
{
    static const char *const spans[][3] = {
        {"servers", "servers", "servers"},
        {"servers.a b", "\"a b\"", "[ servers.\"a b\" ]"},
        {"servers.a b.env", "env", "[servers.'a b'.env]"},
        {"servers.a b.args", "args", "[ 1 ]"},
        {"servers.a b.x", "x", "x"},
        {"servers.a b.x.y", "'y'", "{ z = 1 }"},
        {"list", "list", "[[list]]"},
    };
    const mw_node *root = parse(*state, "[servers.'a b'.env]\n[ servers.\"a b\" ]\n"
                                        "args = [ 1 ]\nx.'y' = { z = 1 }\n[[list]]\n[[ list ]]");
    for (size_t i = 0; i < MW_COUNT(spans); i++) {
        const mw_node *node = mw_get_path(root, spans[i][0]);
        assert_string_equal(copy(*state, node->raw_key), spans[i][1]);
        assert_string_equal(copy(*state, node->raw), spans[i][2]);
    }
    assert_string_equal(copy(*state, mw_get(root, "list")->first->next->raw), "[[ list ]]");
}

static void names_the_cause(void **state)
{
    static const struct {
        const char *text;
        const char *rule;
        const char *message;
        const char *at;
    } cases[] = {
        {"a = \"C:\\Users\\secret\" # \"x\"", "bad-escape", "backslash", "\"C:\\Users\\secret\""},
        {"a = \"C:\\temp\\\"\r\nb = 1", "bad-escape", "closing quote", "\"C:\\temp\\\""},
        {"a = [\"C:\\temp\\\", \"secret\"]", "bad-escape", "closing quote", "\"C:\\temp\\\""},
        {"a = \"\\\"x\\\" \\d\"", "bad-escape", "backslash", "\"\\\"x\\\" \\d\""},
        {"a = \"\"\"\n\\d\n\"\"\"\n", "bad-escape", "backslash", "\"\"\"\n\\d\n\"\"\""},
        {"[p.\"C:\\work\"]", "bad-escape", "backslash", "\"C:\\work\""},
        {"a = \"\\ud800\"", "bad-escape", "backslash", "\"\\ud800\""},
        {"\na = 'secret'\n'a' = 2", "duplicate-key", "'a' is defined twice, first on line 2",
         "'a'"},
        {"[a.b.c]\n[a.b]\n[a.b]", "duplicate-key", "a.b is defined twice, first on line 2", "a.b"},
        {"[a]\nenv = {}\n[a.env]", "duplicate-key", "line 2", "a.env"},
        {"[a]\nenv = {}\nenv.X = 1", "duplicate-key", "line 2", "env"},
        {"a.b = 1\n[a]", "duplicate-key", "line 1", "a"},
        {"[a.b]\n[a]\nb.c = 1", "duplicate-key", "line 1", "b"},
        {"a = []\n[[a]]", "duplicate-key", "line 1", "a"},
        {"{\n \"mcpServers\": {}\n}", "syntax", "JSON", "{"},
        {"[a]\n\"command\": \"secret\"", "syntax", "JSON", ":"},
        {"env = { \"A\": \"secret\" }", "syntax", "JSON", ":"},
        {"command: npx", "syntax", "no colon", ":"},
        {"a = secret -y", "syntax", "not in quotes", "secret"},
        {"a = [/secret/x]", "syntax", "not in quotes", "/secret/x"},
        {"a = 12secret", "syntax", "not in quotes", "12secret"},
        {"a = True", "syntax", "not in quotes", "True"},
        {"a = null", "syntax", "no null", "null"},
        {"a = 007", "syntax", "no valid number", "007"},
        {"a = 2023-02-29", "syntax", "no valid number or date", "2023-02-29"},
        {"a = 9223372036854775808", "syntax", "64 bits", "9223372036854775808"},
        {"a = \"secret\nb = 1", "syntax", "never closed", "\"secret"},
        {"a = ['x'\nb = 1", "syntax", "never closed", "["},
        {"a = { b = 1\n[c]", "syntax", "never closed", "{"},
        {"a = ['x' 'y']", "missing-comma", "comma is missing", ""},
        {"a = 'x',", "syntax", "comma", ","},
        {"a = \"x\"secret\"", "syntax", "follows the quote", "s"},
        {"a =\n", "syntax", "expected a value", "\n"},
        {"[a.my server]", "syntax", "expected ]", "s"},
        {"// note", "syntax", "comments", "/"},
        {"```toml", "syntax", "Markdown", "`"},
        {"a = 1\rb = 2", "syntax", "carriage return", "\r"},
        {"a = '\x01'", "syntax", "control character", "\x01"},
        {"a = “secret”", "curly-quotes", "curly", "“"},
        {"a = \"secret”", "curly-quotes", "curly", "”"},
        {"a\xc2\xa0= 1", "invisible-character", "no-break space", "\xc2\xa0"},
        {"a = 'caf\xe9'", "encoding", "UTF-8", "\xe9"},
    };
    scratch *box = *state;
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_doc doc;
        assert_int_equal(mw_toml_read(&doc, &box->arena, mw_cstr(cases[i].text)), MCPW_ERR_SYNTAX);
        assert_null(doc.root);
        assert_contains(doc.error.message, cases[i].message);
        assert_lacks(doc.error.message, "secret");
        assert_string_equal(doc.error.rule, cases[i].rule);
        assert_string_equal(copy(box, doc.error.at), cases[i].at);
    }
}

static mcpw_status read_nested(scratch *box, const char *const shape[5], size_t levels)
{
    mw_auto(mw_buf) text = {0};
    for (size_t part = 0; part < 5; part++)
        for (size_t i = 0; i < (part % 2 ? levels : 1); i++)
            mw_buf_puts(&text, shape[part]);
    mw_doc doc;
    return mw_toml_read(&doc, &box->arena, mw_buf_str(&text));
}

static void bounds_every_kind_of_nesting(void **state)
{
    /* The second and fourth parts are repeated. */
    static const char *const shapes[][5] = {
        {"a = ", "[", "1", "]", ""},
        {"a = ", "{a = ", "1", "}", ""},
        {"", "a.", "a = 1", "", ""},
    };
    for (size_t i = 0; i < MW_COUNT(shapes); i++) {
        assert_ok(read_nested(*state, shapes[i], MW_MAX_DEPTH - 1));
        assert_int_equal(read_nested(*state, shapes[i], MW_MAX_DEPTH), MCPW_ERR_LIMIT);
    }
    static const char *const header[] = {"[", "a.", "a", "", "]"};
    assert_int_equal(read_nested(*state, header, MW_MAX_DEPTH), MCPW_ERR_LIMIT);
}

static void reads_a_very_wide_table(void **state)
{
    mw_auto(mw_buf) text = {0};
    for (int i = 0; i < 200000; i++)
        mw_buf_printf(&text, "[servers.s%d]\n", i);
    assert_int_equal(mw_get(parse(*state, text.data), "servers")->count, 200000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(builds_the_tree),
        scratch_test(decodes_scalars),
        scratch_test(keeps_spans),
        scratch_test(names_the_cause),
        scratch_test(bounds_every_kind_of_nesting),
        scratch_test(reads_a_very_wide_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
