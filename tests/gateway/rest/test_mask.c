/* Credentials in all their spellings. */
#include "support/scratch.h"

#include "gateway/rest/mask.h"

static void spellings_are_masked(MW_UNUSED void **state)
{
    static const struct {
        const char *credential;
        const char *text;
        const char *expected;
        mw_mask_kind kind;
    } cases[] = {
        {"ab/cd+e f", "?k=ab%2fcd%2Be+f&", "?k=" MW_MASKED "&", MW_MASK_ERROR},
        {"ab/cd+ef", "%61b%252Fcd%252Bef", MW_MASKED, MW_MASK_ERROR},
        {"a%41b%cd", "a%41b%cd a%2541b%25cd", MW_MASKED " " MW_MASKED, MW_MASK_ERROR},
        {"ab/cdefg", "\"{\\\"k\\\":\\\"ab\\\\\\/cdefg\\\"}\"",
         "\"{\\\"k\\\":\\\"" MW_MASKED "\\\"}\"", MW_MASK_JSON},
        {"ab\\cd\"ef", "[\"ab\\\\cd\\\"ef\",1]", "[\"" MW_MASKED "\",1]", MW_MASK_JSON},
        {"key😀é!", "\"key\\ud83d\\uDE00\\u00e9!\"", "\"" MW_MASKED "\"", MW_MASK_JSON},
        {"nab4cdef", "\"\\nab4cdef\"", "\"" MW_MASKED "\"", MW_MASK_JSON},
        {"ab4cdefg", "\"C:\\\\ab4cdefg\"", "\"C:" MW_MASKED "\"", MW_MASK_JSON},
        {"a&b'c/d<e", "<p>a&amp;b&#x27;c&#47;d&lt;e</p>", "<p>" MW_MASKED "</p>", MW_MASK_ERROR},
        {"\"é&b+cd", "&amp;quot;&#233;&amp;amp;b&plus;cd &quot;é&#038;b+cd",
         MW_MASKED " " MW_MASKED, MW_MASK_ERROR},
        {"abcdef", "abcde&#102 abcde&#99999999999; abcde&#",
         "abcde&#102 abcde&#99999999999; abcde&#", MW_MASK_ERROR},
        {"abc", "abc abcd", MW_MASKED " abcd", MW_MASK_ERROR},
        {"abcdef", "abcde%6 abcde\\u006 abcde\\", "abcde%6 abcde\\u006 abcde\\", MW_MASK_ERROR},
        {"1234567890123456", "[1234567890123456,0.1234567890123456]",
         "[\"" MW_MASKED "\",0.1234567890123456]", MW_MASK_JSON},
        {"postgres", "postgres:16 password=postgres&", "postgres:16 password=" MW_MASKED "&",
         MW_MASK_TEXT},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_auto(mw_arena) arena = {0};
        mw_secrets credentials = {0};
        mw_secrets_add(&arena, &credentials, mw_cstr(cases[i].credential));
        mw_str masked = mw_mask(&arena, &credentials, mw_cstr(cases[i].text), cases[i].kind);
        assert_string_equal(masked.ptr, cases[i].expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(spellings_are_masked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
