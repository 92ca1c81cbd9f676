/* The command lines of Windows, read back by its documented rules. These tests run everywhere. */
#include "support/scratch.h"

#include "core/shell/awkward.h"
#include "core/shell/windows.h"

#define SHELL_START "cmd.exe /d /e:on /v:off /s /c \""
#define PERCENT "%" MW_PERCENT_VARIABLE "%"

/* One argument, as Microsoft's C runtime reads it. */
static const char *take_argument(mw_arena *arena, const char **line)
{
    mw_auto(mw_buf) word = {0};
    const char *at = *line + strspn(*line, " \t");
    for (bool is_quoted = false; *at && (is_quoted || !mw_is_one_of(*at, " \t"));) {
        size_t backslashes = strspn(at, "\\");
        at += backslashes;
        mw_buf_fill(&word, '\\', *at == '"' ? backslashes / 2 : backslashes);
        if (*at != '"' && backslashes > 0)
            continue;
        if (*at != '"' || backslashes % 2)
            mw_buf_putc(&word, *at);
        else if (is_quoted && at[1] == '"')
            mw_buf_putc(&word, *at++);
        else
            is_quoted = !is_quoted;
        at++;
    }
    *line = at;
    return mw_buf_keep(arena, &word).ptr;
}

static void expect_arguments(mw_arena *arena, const char *line, const char *const *wanted)
{
    assert_string_equal(take_argument(arena, &line), "C:\\a b\\x");
    for (; *wanted; wanted++) {
        assert_int_equal(*line, ' ');
        assert_string_equal(take_argument(arena, &line), *wanted);
    }
    assert_string_equal(line, "");
}

/* What cmd.exe makes of its line. It must find no other variable, and no operator outside quotes.
 */
static const char *read_as_cmd(mw_arena *arena, mw_str line)
{
    mw_auto(mw_buf) read = {0};
    bool is_quoted = false;
    assert_true(mw_starts_with(line, SHELL_START) && mw_ends_with(line, "\""));
    for (size_t i = strlen(SHELL_START); i + 1 < line.len; i++) {
        char c = line.ptr[i];
        if (c == '%') {
            assert_true(mw_starts_with(mw_str_skip(line, i), PERCENT));
            i += strlen(PERCENT) - 1;
        }
        is_quoted ^= c == '"';
        assert_true(is_quoted || !mw_is_one_of(c, "&|<>^(),;=\t"));
        mw_buf_putc(&read, c);
    }
    assert_false(is_quoted);
    return mw_buf_keep(arena, &read).ptr;
}

static void expect_round_trip(mw_arena *arena, const char *const *arguments)
{
    mw_auto(mw_buf) direct = {0};
    mw_auto(mw_buf) batch = {0};
    assert_ok(mw_windows_program_line(&direct, "C:\\a b\\x", arguments, NULL));
    expect_arguments(arena, direct.data, arguments);
    assert_ok(mw_windows_batch_line(&batch, "C:\\a b\\x", arguments, NULL));
    expect_arguments(arena, read_as_cmd(arena, mw_buf_str(&batch)), arguments);
}

static void arguments_read_back(MW_UNUSED void **state)
{
    mw_auto(mw_arena) arena = {0};
    expect_round_trip(&arena, awkward_arguments);
    for (uint32_t seed = 0; seed < 500; seed++)
        expect_round_trip(&arena, random_arguments(&arena, seed, 20));
}

static void only_what_needs_quotes_gets_them(MW_UNUSED void **state)
{
    mw_auto(mw_buf) line = {0};
    assert_ok(mw_windows_program_line(
        &line, "cmd.exe", MW_WORDS("/c", "npx", "%APPDATA%\\", "&&", "a b\\", "\"", ""), NULL));
    assert_string_equal(line.data, "\"cmd.exe\" /c npx %APPDATA%\\ && \"a b\\\\\" \"\\\"\" \"\"");

    mw_buf_resize(&line, 0);
    assert_ok(mw_windows_batch_line(&line, "5%.cmd", MW_WORDS("-y", "@a/b", "C:\\", "a=\""), NULL));
    assert_string_equal(line.data,
                        SHELL_START "\"5" PERCENT ".cmd\" -y @a/b \"C:\\\\\" \"a=\"\"\"\"");
}

static void a_batch_file_gets_no_control_character(MW_UNUSED void **state)
{
    for (const char *const *bad = MW_WORDS("secret\necho", "secret\r", "secret\x1a"); *bad; bad++) {
        mw_auto(mw_buf) line = {0};
        mw_auto(mcpw_error) *error = NULL;
        assert_ok(mw_windows_program_line(&line, "x.exe", MW_WORDS("a", *bad), NULL));
        assert_int_equal(mw_windows_batch_line(&line, "x.cmd", MW_WORDS("a", *bad), &error),
                         MCPW_ERR_ARGUMENT);
        assert_contains(error->message, "argument 2 has a line end");
        assert_lacks(error->message, "secret");
    }
}

static void a_line_that_is_too_long_is_refused(MW_UNUSED void **state)
{
    mw_auto(mw_buf) word = {0};
    mw_auto(mw_buf) line = {0};
    for (size_t i = strlen(SHELL_START "\"x.cmd\" \"\"\""); i < 8191; i++)
        mw_buf_puts(&word, "é");
    assert_ok(mw_windows_batch_line(&line, "x.cmd", MW_WORDS(word.data), NULL));
    mw_buf_resize(&line, 0);
    assert_int_equal(mw_windows_batch_line(&line, "xy.cmd", MW_WORDS(word.data), NULL),
                     MCPW_ERR_LIMIT);
    mw_buf_resize(&line, 0);
    assert_ok(mw_windows_program_line(&line, "xy.exe", MW_WORDS(word.data), NULL));
    mw_buf_fill(&word, 'a', 25000);
    mw_buf_resize(&line, 0);
    assert_int_equal(mw_windows_program_line(&line, "xy.exe", MW_WORDS(word.data), NULL),
                     MCPW_ERR_LIMIT);
}

/* Windows drops dots and spaces from the end of a name, and would then run a batch file itself. */
static void only_an_exact_extension_counts(MW_UNUSED void **state)
{
    assert_int_equal(mw_windows_file_of("C:/a.b/x.EXE"), MW_WINDOWS_PROGRAM);
    assert_int_equal(mw_windows_file_of("x.exe.Cmd"), MW_WINDOWS_BATCH);
    const char *const *others = MW_WORDS("npx", "a.exe/x", "x.bat.", "x.cmd ", "x.cmd::$DATA");
    for (; *others; others++)
        assert_int_equal(mw_windows_file_of(*others), MW_WINDOWS_DOCUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_read_back),
        cmocka_unit_test(only_what_needs_quotes_gets_them),
        cmocka_unit_test(a_batch_file_gets_no_control_character),
        cmocka_unit_test(a_line_that_is_too_long_is_refused),
        cmocka_unit_test(only_an_exact_extension_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
