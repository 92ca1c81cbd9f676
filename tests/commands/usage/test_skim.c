/* The scanner's paths that transcripts need: skimming, and long strings full of escapes. */
#include "core/doc/json.h"
#include "support/scratch.h"

static const mw_json_options skim = {.wire = true, .skim = true};

static void skimming_copies_nothing(MW_UNUSED void **state)
{
    const char *text = "{\"a\": \"x\\u00e9\\n\", \"b\": true, \"c\": \"plain\"}";
    mw_auto(mw_arena) arena = {0};
    mw_doc doc;
    assert_ok(mw_json_read(&doc, &arena, mw_cstr(text), skim));
    assert_true(mw_str_is(mw_json_text(&arena, mw_get(doc.root, "a")), "x\xc3\xa9\n"));
    assert_true(mw_is_true(mw_get(doc.root, "b")));
    assert_ptr_equal(mw_json_text(&arena, mw_get(doc.root, "c")).ptr, strstr(text, "plain"));
    assert_int_equal(mw_json_text(&arena, mw_get(doc.root, "b")).len, 0);
}

/* A short string never takes the wide path, so it says what a long one must give. */
static void expect_same_at_every_offset(const char *first, const char *second)
{
    mw_auto(mw_arena) arena = {0};
    mw_doc doc;
    const char *brief = mw_format(&arena, "\"%s%s \"", first, second);
    mcpw_status expected = mw_json_read(&doc, &arena, mw_cstr(brief), skim);
    for (int offset = 0; offset < 140; offset++) {
        const char *text = mw_format(&arena, "\"\\n%*s%s%s%80s\"", offset, "", first, second, "");
        if (mw_json_read(&doc, &arena, mw_cstr(text), skim) != expected)
            fail_msg("%s", text);
    }
}

static void long_strings_are_judged_like_short_ones(MW_UNUSED void **state)
{
    static const char *const pieces[] = {"",        "\\n",   "\\\"", "\\\\", "\\/",
                                         "\\",      "\"",    "n",    "\\x",  "\t",
                                         "\\u00e9", "\\u00", "\x1f", "\x7f", "\xff"};
    for (size_t i = 0; i < MW_COUNT(pieces); i++)
        for (size_t j = 0; j < MW_COUNT(pieces); j++)
            expect_same_at_every_offset(pieces[i], pieces[j]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(skimming_copies_nothing),
                                       cmocka_unit_test(long_strings_are_judged_like_short_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
