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
        {"k9~~~Zq?\?\?x7Lw3mP",
         "azl+fn5acT8/P3g3THczbVAgYW5kIG1vcmU=", "" MW_MASKED "gYW5kIG1vcmU=", MW_MASK_TEXT},
        {"k9~~~Zq?\?\?x7Lw3mP", "eGs5fn5+WnE/Pz94N0x3M21QIGFuZCBtb3Jl",
         "e" MW_MASKED "IGFuZCBtb3Jl", MW_MASK_TEXT},
        {"k9~~~Zq?\?\?x7Lw3mP",
         "eHlrOX5+flpxPz8/eDdMdzNtUCBhbmQgbW9yZQ==", "eH" MW_MASKED "BhbmQgbW9yZQ==", MW_MASK_TEXT},
        {"k9~~~Zq?\?\?x7Lw3mP", "?t=azl-fn5acT8_P3g3THczbVA&", "?t=" MW_MASKED "&", MW_MASK_TEXT},
        {"k9~~~Zq?\?\?x7Lw3mP", "\"azl+fn5acT\\n8\\/P3g3THczbVA=\"", "\"" MW_MASKED "=\"",
         MW_MASK_JSON},
        {"postgres", "cG9zdGdyZXM=", "cG9zdGdyZXM=", MW_MASK_TEXT},
        {"postgres", "cG9zdGdyZXM=", MW_MASKED "=", MW_MASK_ERROR},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_auto(mw_arena) arena = {0};
        mw_secrets credentials = {0};
        mw_secrets_add(&arena, &credentials, mw_cstr(cases[i].credential));
        mw_str masked = mw_mask(&arena, &credentials, mw_cstr(cases[i].text), cases[i].kind);
        assert_string_equal(masked.ptr, cases[i].expected);
    }
}

static void a_long_text_is_masked_at_every_offset(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) text = {0};
    mw_auto(mw_buf) expected = {0};
    mw_secrets credentials = {0};
    mw_secrets_add(&arena, &credentials, MW_STR("ab/4cd/efg"));
    for (int i = 0; i < 20000; i++) {
        mw_buf_puts(&text, "ab%2F4cd\\/efg,,");
        mw_buf_puts(&expected, MW_MASKED ",,");
    }
    assert_true(mw_str_equal(mw_mask(&arena, &credentials, mw_buf_str(&text), MW_MASK_TEXT),
                             mw_buf_str(&expected)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_are_masked),
        cmocka_unit_test(a_long_text_is_masked_at_every_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
