/* Turning OpenAPI's schemas into JSON Schema. The cases write ' for ". */
#include "core/doc/json.h"
#include "core/doc/schema.h"
#include "core/doc/writer.h"
#include "gateway/openapi/schema_internal.h"
#include "support/scratch.h"

enum {
    LARGEST_DEFINITION = 20000
};

/* Components, to which "#/NAME" refers. */
typedef struct document {
    mw_arena arena;
    mw_arena scratch;
    const mw_node *components;
    mw_schemas *schemas;
    size_t followed;
} document;

static void document_cleanup(document *doc)
{
    mw_arena_cleanup(&doc->scratch);
    mw_arena_cleanup(&doc->arena);
}

static char *swapped(mw_arena *arena, mw_str text, char from, char to)
{
    char *copy = (char *)mw_str_dup(arena, text).ptr;
    for (char *at = copy; (at = strchr(at, from));)
        *at = to;
    return copy;
}

static const mw_node *parse(mw_arena *arena, const char *json)
{
    const mw_node *tree = mw_json_tree(arena, mw_cstr(swapped(arena, mw_cstr(json), '\'', '"')), 0);
    assert_non_null(tree);
    return tree;
}

static const mw_node *follow(void *data, const mw_node *ref)
{
    document *doc = data;
    doc->followed++;
    return mw_get_str(doc->components, mw_str_skip(ref->text, strlen("#/")));
}

static void load(document *doc, const char *components)
{
    doc->components = parse(&doc->arena, components);
    doc->schemas = mw_schemas_new(&doc->arena, follow, doc);
}

static const mw_api_schema *read_schema(document *doc, const char *schema)
{
    return mw_api_schema_read(doc->schemas, &doc->scratch, parse(&doc->scratch, schema));
}

/* The JSON Schema of one argument, followed by the `$defs` if it needs any. */
static const char *convert(document *doc, const char *schema)
{
    mw_schemas_argument argument = {.shape = read_schema(doc, schema), .required = true};
    mw_str defs = mw_schemas_write(doc->schemas, &doc->scratch, &argument, 1);

    mw_auto(mw_buf) whole = {0};
    mw_put_object(&whole, NULL) {
        mw_put_json(&whole, "items", argument.json);
        mw_put_json(&whole, "$defs", defs);
    }
    const mw_node *tree = mw_json_tree(&doc->scratch, mw_buf_str(&whole), 0);
    assert_non_null(tree);
    assert_true(whole.len < LARGEST_DEFINITION);
    mw_schema index = mw_schema_index(&doc->scratch, tree);
    assert_int_equal(index.unused_definitions, 0);
    mw_each(sub, &index.all)
        assert_true(!(*sub)->ref || (*sub)->target);

    const char *both =
        mw_format(&doc->scratch, "%s%s", argument.json.ptr, defs.ptr ? defs.ptr : "");
    return swapped(&doc->scratch, mw_cstr(both), '"', '\'');
}

static void assert_converts(const char *components, const char *schema, const char *expected)
{
    mw_auto(document) doc = {0};
    load(&doc, components);
    assert_string_equal(convert(&doc, schema), expected);
}

static void assert_becomes(const char *schema, const char *expected)
{
    assert_converts("{}", schema, expected);
}

static void each_version_becomes_json_schema(MW_UNUSED void **state)
{
    assert_becomes("{'type':'string','nullable':true,'enum':['a'],'example':'a','xml':{},'x-a':1}",
                   "{'type':['string','null'],'enum':['a',null]}");
    assert_becomes("{'type':['null','integer'],'const':1.0,'examples':[1],'default':1}",
                   "{'type':['integer','null'],'enum':[1.0,null],'default':1}");
    assert_becomes("{'type':'number','minimum':0.10,'exclusiveMinimum':true,'maximum':9,"
                   "'exclusiveMaximum':false}",
                   "{'type':'number','maximum':9,'exclusiveMinimum':0.10}");
    assert_becomes("{'name':'f','in':'formData','required':true,'type':'file','x-nullable':true}",
                   "{'type':['string','null']}");
    assert_becomes("{'items':[{'type':'number'}],'uniqueItems':true,'deprecated':true}",
                   "{'type':'array','uniqueItems':true,'prefixItems':[{'type':'number'}],"
                   "'items':{},'deprecated':true}");
    assert_becomes("{'oneOf':[{'type':'string'},{'type':'null'},{'$ref':'#/none'}],"
                   "'discriminator':{}}",
                   "{'anyOf':[{'type':'string'},{'description':'(Some rules not shown.)'},"
                   "{'type':'null'}]}");
}

static void sloppy_keywords_are_mended_or_left_out(MW_UNUSED void **state)
{
    assert_becomes("{'type':'Array','items':7,'minItems':-1,'maxItems':1.5}",
                   "{'type':'array','items':{}}");
    assert_becomes("{'type':'thing','enum':[],'required':'a','properties':[],'anyOf':{}}", "{}");
    assert_becomes("{'type':'string','enum':[1,'1',true,'a','a'],'default':5}",
                   "{'type':'string','enum':['1','true','a'],'default':'5'}");
    assert_becomes("{'type':'int','enum':['1',2],'default':'x','multipleOf':0,'minimum':'1'}",
                   "{'type':'integer','enum':[1,2]}");
    assert_becomes("{'properties':{'a':{'required':true},'$ref':true,'\\u200b':{}},"
                   "'required':['b','b',null],'additionalProperties':false}",
                   "{'description':'(Some rules not shown.)','type':'object',"
                   "'properties':{'a':{},'$ref':{},'b':{}},'required':['a','b']}");
}

static void what_a_client_refuses_becomes_prose(MW_UNUSED void **state)
{
    assert_becomes("{'enum':['']}", "{'type':'string','maxLength':0}");
    assert_becomes("{'enum':['','a']}",
                   "{'description':'(Values: \\'\\',\\'a\\'.)','type':'string'}");
    assert_becomes("{'type':'array','enum':[1]}",
                   "{'description':'(Values: 1.)','type':'array','items':{}}");
    assert_becomes("{'description':'A.','pattern':'(?!x)'}",
                   "{'description':'A. (Must match (?!x).)'}");
    assert_becomes("{'pattern':'^a+$'}", "{'pattern':'^a+$'}");
}

static void only_portable_patterns_stay(MW_UNUSED void **state)
{
    const char *const *good = MW_WORDS("^[a-zA-Z0-9_.-]{1,64}$", "(?:a|b)+?\\d{2,}", "[^\\]\\-]",
                                       "\\u00e9\\.\\b", "[à-ü]");
    const char *const *bad =
        MW_WORDS("(?=a)", "(?i)a", "(?<n>a)", "\\p{L}", "\\A", "\\_", "a\\", "(a", "a)", "[a", "*a",
                 "a++", "a{2,1}", "a{,2}", "{id}", "[z-a]", "[\\w-.]", "[[:alpha:]]", "/^a$/");
    for (; *good; good++)
        if (!mw_api_is_portable(mw_cstr(*good)))
            fail_msg("%s is refused", *good);
    for (; *bad; bad++)
        if (mw_api_is_portable(mw_cstr(*bad)))
            fail_msg("%s is taken", *bad);
}

static void all_of_is_merged_without_what_is_read_only(MW_UNUSED void **state)
{
    assert_converts("{'Id':{'readOnly':true},'Base':{'required':['id'],'properties':{"
                    "'id':{'$ref':'#/Id'},'n':{'type':'integer','minimum':0,"
                    "'exclusiveMinimum':true}}}}",
                    "{'allOf':[{'$ref':'#/Base'},{'properties':{'n':{'minimum':5},'b':{}},"
                    "'additionalProperties':false}],'required':['b']}",
                    "{'type':'object','properties':{'n':{'type':'integer','minimum':5,"
                    "'exclusiveMinimum':0},'b':{}},'required':['b']}");
}

static void a_component_that_is_used_twice_is_defined_once(MW_UNUSED void **state)
{
    const char *components = "{'a.P':{'properties':{'x':{}}},'b.P':{'properties':{"
                             "'y':{'$ref':'#/b.P'}}},'S':{'type':'string'}}";
    assert_converts(components, "{'allOf':[{'$ref':'#/a.P'}],'nullable':true}",
                    "{'type':['object','null'],'properties':{'x':{}}}");
    assert_converts(components,
                    "{'properties':{'a':{'$ref':'#/a.P'},'b':{'anyOf':[{'$ref':'#/a.P'},"
                    "{'type':'object','nullable':true}]},'c':{'$ref':'#/b.P'},"
                    "'d':{'$ref':'#/S'},'e':{'$ref':'#/S'}}}",
                    "{'type':'object','properties':{'a':{'$ref':'#/$defs/P'},"
                    "'b':{'anyOf':[{'$ref':'#/$defs/P'},{'type':'null'}]},"
                    "'c':{'$ref':'#/$defs/P2'},'d':{'type':'string'},'e':{'type':'string'}}}"
                    "{'P':{'type':'object','properties':{'x':{}}},"
                    "'P2':{'type':'object','properties':{'y':{'$ref':'#/$defs/P2'}}}}");
}

static void circles_end(MW_UNUSED void **state)
{
    assert_converts("{'A':{'$ref':'#/B'},'B':{'allOf':[{'$ref':'#/A'}]}}", "{'$ref':'#/A'}",
                    "{'description':'(Some rules not shown.)'}");
    assert_converts("{'A':{'items':{'$ref':'#/A'}}}", "{'$ref':'#/A'}",
                    "{'$ref':'#/$defs/A'}{'A':{'type':'array','items':{'$ref':'#/$defs/A'}}}");
    assert_converts("{'Pet':{'oneOf':[{'$ref':'#/Cat'},{'type':'string'}]},"
                    "'Cat':{'allOf':[{'$ref':'#/Pet'}],'properties':{'a':{}}}}",
                    "{'$ref':'#/Pet'}",
                    "{'anyOf':[{'title':'Cat','type':'object','properties':{'a':{}}},"
                    "{'type':'string'}]}");

    /* A reference that led back to its own choice would keep a validator busy for ever. */
    mw_auto(document) doc = {0};
    load(&doc, "{'A':{'anyOf':[{'$ref':'#/A'},{'type':'string'}]}}");
    const char *json = convert(&doc, "{'$ref':'#/A'}");
    assert_lacks(json, "$ref");
    assert_contains(json, "(Forms not shown.)");
}

/* Each of many closed objects refers to 30 others. The last property of each is required. */
static void load_large(document *doc)
{
    mw_auto(mw_buf) json = {0};
    for (int i = 0; i < 300; i++) {
        mw_buf_printf(&json, "%c'C%d':{'additionalProperties':false,'required':['must%d'],",
                      i ? ',' : '{', i, i);
        mw_buf_puts(&json, "'properties':{");
        for (int j = 0; j < 30; j++)
            mw_buf_printf(&json, "'p%d':{'$ref':'#/C%d','description':'Text %d.'},", j,
                          (i * 30 + j + 1) % 300, j);
        mw_buf_printf(&json, "'must%d':{'properties':{'deep%d':{}},'required':['deep%d']}}}", i, i,
                      i);
    }
    mw_buf_putc(&json, '}');
    load(doc, json.data);
}

static void the_budget_goes_to_shallow_and_required_parts(MW_UNUSED void **state)
{
    mw_auto(document) doc = {0};
    load_large(&doc);
    const char *json = convert(&doc, "{'$ref':'#/C0'}");
    assert_contains(json, "'deep0'");
    assert_contains(json, "'Text 29.");
    assert_contains(json, "'must24'");
    assert_lacks(json, "'must299'");
    assert_contains(json, " of 31 properties not shown.)");
}

static void an_object_that_is_cut_says_so_and_is_open(MW_UNUSED void **state)
{
    mw_auto(document) doc = {0};
    mw_auto(mw_buf) schema = {0};
    mw_buf_puts(&schema, "{'additionalProperties':false,'properties':{'first':{}");
    for (int i = 1; i < 1000; i++)
        mw_buf_printf(&schema, ",'property%d':{'type':'string'}", i);
    mw_buf_puts(&schema, "}}");
    load(&doc, "{}");
    const char *json = convert(&doc, schema.data);
    assert_contains(json, " of 1000 properties not shown.)");
    assert_lacks(json, "additionalProperties");
    assert_becomes("{'type':'object','additionalProperties':false}",
                   "{'type':'object','additionalProperties':false}");
}

static void long_enums_and_choices_are_cut(MW_UNUSED void **state)
{
    mw_auto(document) doc = {0};
    mw_auto(mw_buf) schema = {0};
    load(&doc, "{}");
    mw_buf_puts(&schema, "{'enum':['v0'");
    for (int i = 1; i < 5000; i++)
        mw_buf_printf(&schema, ",'v%d'", i);
    mw_buf_puts(&schema, "]}");
    const char *json = convert(&doc, schema.data);
    assert_contains(json, "(One of 5000 values, not all shown: \\'v0\\',");
    assert_lacks(json, "enum");

    mw_buf_resize(&schema, 0);
    mw_buf_puts(&schema, "{'oneOf':[{}");
    for (int i = 1; i < 400; i++)
        mw_buf_printf(&schema, ",{'const':'%060d'}", i);
    mw_buf_puts(&schema, "]}");
    assert_contains(convert(&doc, schema.data), " more forms not shown.)'}]}");
}

static void what_is_not_shown_is_not_merged(MW_UNUSED void **state)
{
    mw_auto(document) doc = {0};
    mw_auto(mw_buf) json = {0};
    mw_buf_puts(&json, "{'A':{'properties':{'first':{}");
    for (int i = 1; i < 1000; i++)
        mw_buf_printf(&json, ",'%0100d':{'$ref':'#/A','minProperties':1}", i);
    mw_buf_puts(&json, "}}}");
    load(&doc, json.data);
    const mw_api_schema *schema = read_schema(&doc, "{'$ref':'#/A'}");
    convert(&doc, "{'$ref':'#/A'}");
    assert_non_null(schema->content->properties.items[1].schema->content);
    assert_null(schema->content->properties.items[999].schema->content);
}

static void a_definition_does_not_depend_on_earlier_ones(MW_UNUSED void **state)
{
    mw_auto(document) fresh = {0};
    mw_auto(document) used = {0};
    load_large(&fresh);
    load_large(&used);
    for (int i = 1; i < 300; i++)
        convert(&used, mw_format(&used.scratch, "{'$ref':'#/C%d'}", i));
    assert_string_equal(convert(&used, "{'$ref':'#/C0'}"), convert(&fresh, "{'$ref':'#/C0'}"));

    /* The components are read once, so only the argument's own reference is followed again. */
    size_t before = fresh.followed;
    convert(&fresh, "{'$ref':'#/C0'}");
    assert_int_equal(fresh.followed, before + 1);
}

static const char *arguments_of(document *doc, const char *body)
{
    mw_schemas_arguments arguments = {0};
    if (!mw_api_schema_properties(&doc->scratch, read_schema(doc, body), &arguments))
        return "one";
    mw_auto(mw_buf) names = {0};
    mw_each(argument, &arguments)
        mw_buf_printf(&names, "%.*s%c", MW_STR_ARG(argument->name), argument->required ? '!' : '?');
    return mw_buf_keep(&doc->scratch, &names).ptr;
}

static void a_body_is_split_only_if_nothing_is_lost(MW_UNUSED void **state)
{
    mw_auto(document) doc = {0};
    load(&doc, "{'B':{'properties':{'a':{},'b':{},'c':{'readOnly':true}},'required':['b','c']}}");
    assert_string_equal(arguments_of(&doc, "{'$ref':'#/B'}"), "a?b!");
    assert_string_equal(arguments_of(&doc, "{'$ref':'#/B','oneOf':[{'required':['a']},{}]}"),
                        "a?b!");
    assert_string_equal(arguments_of(&doc, "{'$ref':'#/B','oneOf':[{'required':['z']},{}]}"),
                        "one");
    assert_string_equal(arguments_of(&doc, "{'type':'object','required':['a']}"), "one");
    assert_string_equal(arguments_of(&doc, "{'additionalProperties':{'type':'string'}}"), "one");
    assert_string_equal(arguments_of(&doc, "{'items':{'$ref':'#/B'}}"), "one");
    assert_true(mw_api_schema_is_file(read_schema(&doc, "{'items':{'format':'binary'}}")));
    assert_false(mw_api_schema_is_file(read_schema(&doc, "{'type':'string','format':'byte'}")));
}

static void descriptions_lose_their_markup(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    mw_str marked = MW_STR(" <p>See\n[the <b>docs</b>](https://example.com) on <id>.</p>\n"
                           "- a\u200b[1]\n\nEnd");
    assert_string_equal(mw_api_prose(&arena, marked, 100).ptr,
                        "See the docs on <id>.\n- a[1]\nEnd");
    assert_string_equal(mw_api_prose(&arena, MW_STR("One. Two, e.g. this or that."), 22).ptr,
                        "One. …");
    assert_string_equal(mw_api_prose(&arena, MW_STR("éééééééé"), 9).ptr, "éé …");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_version_becomes_json_schema),
        cmocka_unit_test(sloppy_keywords_are_mended_or_left_out),
        cmocka_unit_test(what_a_client_refuses_becomes_prose),
        cmocka_unit_test(only_portable_patterns_stay),
        cmocka_unit_test(all_of_is_merged_without_what_is_read_only),
        cmocka_unit_test(a_component_that_is_used_twice_is_defined_once),
        cmocka_unit_test(circles_end),
        cmocka_unit_test(the_budget_goes_to_shallow_and_required_parts),
        cmocka_unit_test(an_object_that_is_cut_says_so_and_is_open),
        cmocka_unit_test(long_enums_and_choices_are_cut),
        cmocka_unit_test(what_is_not_shown_is_not_merged),
        cmocka_unit_test(a_definition_does_not_depend_on_earlier_ones),
        cmocka_unit_test(a_body_is_split_only_if_nothing_is_lost),
        cmocka_unit_test(descriptions_lose_their_markup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
