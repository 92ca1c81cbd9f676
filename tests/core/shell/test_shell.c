/* Words of command lines, their quoting, and the names of programs. */
#include "support/scratch.h"

#include "core/os/path.h"
#include "core/shell/shell.h"

static void expect_word(mw_shell shell, const char *line, const char *wanted, const char *left)
{
    mw_auto(mw_buf) word = {0};
    mw_str rest = mw_cstr(line);
    assert_true(mw_shell_take_word(&word, &rest, shell, ";|"));
    assert_string_equal(mw_buf_str(&word).ptr, wanted);
    assert_string_equal(rest.ptr, left);
}

static void a_word_ends_outside_quotes(MW_UNUSED void **state)
{
    expect_word(MW_SHELL_POSIX, "a'b; \\'\"c \\\"\"\\ d;e", "ab; \\c \" d", ";e");
    expect_word(MW_SHELL_POSIX, "a\\\nb c", "ab", " c");
    expect_word(MW_SHELL_POSIX, "a\\", "a\\", "");
    expect_word(MW_SHELL_CMD, "\"C:\\My Files\\\"it's|x", "C:\\My Files\\it's", "|x");

    mw_auto(mw_buf) word = {0};
    mw_str unclosed = MW_STR("\"a\\\"");
    assert_false(mw_shell_take_word(&word, &unclosed, MW_SHELL_POSIX, ""));
}

static void a_written_word_reads_back(MW_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"/bin/a-1.0", "/bin/a-1.0"}, {"", "''"},       {"it's", "'it'\\''s'"},
        {"$HOME;", "'$HOME;'"},       {"A=b", "'A=b'"},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_auto(mw_buf) line = {0};
        mw_shell_add_word(&line, mw_cstr(cases[i][0]), MW_SHELL_POSIX);
        assert_string_equal(line.data, cases[i][1]);
        expect_word(MW_SHELL_POSIX, line.data, cases[i][0], "");
    }
}

static void a_word_for_windows_suits_each_of_its_shells(MW_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"C:/bin/a-1.0", "C:/bin/a-1.0"},
        {"it's a&b", "\"it's a&b\""},
        {"@é,b%20", "\"@é,b%20\""},
        {"$(a)`b\"c”%KEY%!\\", "\"?(a)?b?c?\?KEY?\?\?\""},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_auto(mw_buf) line = {0};
        mw_shell_add_word(&line, mw_cstr(cases[i][0]), MW_SHELL_CMD);
        assert_string_equal(line.data, cases[i][1]);
    }
}

static void a_program_is_known_in_any_folder(MW_UNUSED void **state)
{
    assert_true(mw_is_program(MW_STR("C:\\nodejs\\NPX.CMD"), "npx"));
    assert_true(mw_is_program(MW_STR("/usr/bin/python3.12"), "python3.12"));
    assert_false(mw_is_program(MW_STR("/npx/server"), "npx"));
}

static void a_tilde_is_the_home_folder(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    assert_string_equal(mw_path_expand(&arena, "/home", "/base", "~//a"), "/home/a");
    assert_string_equal(mw_path_expand(&arena, "/home", "/base", "~"), "/home");
    assert_string_equal(mw_path_expand(&arena, "/home", "/base", "~a"), "/base/~a");
    assert_string_equal(mw_path_expand(&arena, NULL, "/base", "~/a"), "/base/~/a");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_word_ends_outside_quotes),
        cmocka_unit_test(a_written_word_reads_back),
        cmocka_unit_test(a_word_for_windows_suits_each_of_its_shells),
        cmocka_unit_test(a_program_is_known_in_any_folder),
        cmocka_unit_test(a_tilde_is_the_home_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
