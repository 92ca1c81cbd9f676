/* Finding a command by the rules of Windows. These tests run everywhere. */
#include "support/scratch.h"

#include "core/os/path.h"
#include "core/os/process.h"

/* The file's path in the project, or the error's message. */
static const char *find(scratch *box, const char *name, const char *const *environment)
{
    mw_auto(mcpw_error) *error = NULL;
    const mw_command command = {MW_WORDS(name), environment, box->project};
    const char *path = NULL;
    if (mw_command_find_on(&path, &box->arena, &command, MCPW_PLATFORM_WINDOWS, &error) != MCPW_OK)
        return mw_strdup(&box->arena, error->message);
    return mw_path_below(path, box->project);
}

static void the_first_folder_and_then_the_first_extension_wins(void **state)
{
    scratch *box = *state;
    const char *const *files = MW_WORDS("a/npx", "a/npx.ps1", "a/npx.cmd", "b/npx.exe", "b/x.bat",
                                        "b/x.exe", "b/x/readme", "b/python3.12.exe", "c;d/y.exe");
    for (; *files; files++)
        scratch_write(box, *files, "");
    const char *const *environment = MW_WORDS("Path=a;b;\"c;d\"");
    assert_string_equal(find(box, "npx", environment), "a/npx.cmd");
    assert_string_equal(find(box, "npx.exe", environment), "b/npx.exe");
    assert_string_equal(find(box, "x", environment), "b/x.exe");
    assert_string_equal(find(box, "python3.12", environment), "b/python3.12.exe");
    assert_string_equal(find(box, "y", environment), "c;d/y.exe");
    assert_string_equal(find(box, "x", MW_WORDS("PATH=b", "PathExt=.BAT;.EXE")), "b/x.bat");
    assert_string_equal(find(box, "npx", MW_WORDS("PATH=a", "PATHEXT=.PS1;.CMD")), "a/npx.cmd");
    assert_string_equal(find(box, "a/npx", NULL), "a/npx.cmd");
}

static void the_working_folder_counts_only_if_it_is_named(void **state)
{
    scratch *box = *state;
    scratch_write(box, "npx.cmd", "");
    assert_string_equal(find(box, "npx", MW_WORDS("PATH=;a;;\"\";")), "command not found: npx");
    assert_string_equal(find(box, "npx.cmd", NULL), "command not found: npx.cmd");
    assert_string_equal(find(box, "npx", MW_WORDS("PATH=.")), "npx.cmd");
    assert_string_equal(find(box, "./npx", NULL), "npx.cmd");
}

static void a_script_needs_its_interpreter(void **state)
{
    scratch *box = *state;
    scratch_write(box, "a/server.js", "");
    assert_contains(find(box, "a/server.js", NULL), "command is not executable");
    assert_contains(find(box, "server", MW_WORDS("PATH=a", "PATHEXT=.JS")), "not executable");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_first_folder_and_then_the_first_extension_wins),
        scratch_test(the_working_folder_counts_only_if_it_is_named),
        scratch_test(a_script_needs_its_interpreter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
