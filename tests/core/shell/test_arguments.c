/* Arguments on their way to the real Node.js on Windows: directly, and through batch files. */
#include "support/scratch.h"

#include "core/doc/json.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/os/process.h"
#include "core/shell/awkward.h"

/* npm's shim cannot bear & in the name of its folder, and Wine's %~dp0 cannot bear %. */
#define FOLDER "é 日本 (x86) !a!/"

enum {
    TIMEOUT_MS = 90 * 1000,
    RANDOM_RUNS = 5,
    RANDOM_ARGUMENTS = 100,
};

static const char *node_folder(scratch *box)
{
    const char *node = getenv("MCPW_TEST_NODE");
    skip_if(!node, "MCPW_TEST_NODE is not set");
    return mw_path_parent(&box->arena, mw_path_resolve(&box->arena, box->project, node));
}

/* The variables are there to show if anything expands them. */
static mcpw_status run(mw_buf *output, scratch *box, const char *const *start,
                       const char *const *arguments, mcpw_error **error)
{
    mw_arena *arena = &box->arena;
    mw_strings argv = {0};
    for (; *start; start++)
        mw_push(arena, &argv, *start);
    for (; arguments && *arguments; arguments++)
        mw_push(arena, &argv, *arguments);
    const char *path =
        mw_format(arena, "PATH=%s;%s\\system32;%s", mw_path_native(arena, node_folder(box)),
                  getenv("SystemRoot"), mw_path_native(arena, scratch_path(box, "bin")));
    const mw_command command = {
        mw_strv(&argv), MW_WORDS(path, "SECRET=expanded", "ATTACK=\"&echo>ran&\""), box->project};
    return mw_capture(output, output, box->ctx, &command, TIMEOUT_MS, error);
}

static void expect_arrival(scratch *box, const char *const *start, const char *const *arguments,
                           const char *const *wanted)
{
    mw_auto(mw_buf) output = {0};
    mcpw_status status = run(&output, box, start, arguments, NULL);
    assert_int_equal(mw_file_kind_of(scratch_path(box, "ran")), MW_FILE_MISSING);
    const mw_node *arrived = mw_json_tree(&box->arena, mw_buf_str(&output), 0);
    if (status != MCPW_OK || !mw_is(arrived, MW_ARRAY))
        fail_msg("%s printed: %s", *start, mw_buf_str(&output).ptr);
    mw_each_child(argument, arrived) {
        assert_non_null(*wanted);
        assert_string_equal(mw_string(argument), *wanted++);
    }
    assert_null(*wanted);
}

static void expect_all_intact(scratch *box, const char *const *start)
{
    expect_arrival(box, start, awkward_arguments, awkward_arguments);
    for (uint32_t seed = 0; seed < RANDOM_RUNS; seed++) {
        const char *const *arguments = random_arguments(&box->arena, seed, RANDOM_ARGUMENTS);
        expect_arrival(box, start, arguments, arguments);
    }
}

static const char *write_script(scratch *box)
{
    return scratch_write(box, FOLDER "show.js",
                         "#!/usr/bin/env node\nconsole.log(JSON.stringify(process.argv.slice(2)))");
}

/* npm writes NAME, NAME.cmd and NAME.ps1 with this module when it installs a package. */
static void write_shims(scratch *box, const char *name)
{
    mw_auto(mw_buf) output = {0};
    const char *module =
        mw_format(&box->arena, "%s/node_modules/npm/node_modules/cmd-shim", node_folder(box));
    assert_ok(
        run(&output, box,
            MW_WORDS("node", "-e", "const [, m, from, to] = process.argv; require(m)(from, to)"),
            MW_WORDS(module, write_script(box), scratch_path(box, name)), NULL));
}

static void a_program_gets_them_intact(void **state)
{
    const char *const *start = MW_WORDS("node", write_script(*state));
    expect_all_intact(*state, start);
    expect_arrival(*state, start, MW_WORDS("a\r\nb", "\x1a"), MW_WORDS("a\r\nb", "\x1a"));
}

static void a_plain_batch_file_passes_them_on(void **state)
{
    write_script(*state);
    scratch_write(*state, FOLDER "all.cmd", "@node \"%~dp0show.js\" %*\r\n");
    expect_all_intact(*state, MW_WORDS(FOLDER "all"));

    const char *const *three = MW_WORDS("%SECRET%,b=c d", "\"&echo>ran&\"", "C:\\");
    scratch_write(*state, FOLDER "three.bat", "@node \"%~dp0show.js\" %1 %2 \"%~3\"\r\n");
    expect_arrival(*state, MW_WORDS(FOLDER "three"), three, three);
}

static void the_batch_files_own_path_stays_text(void **state)
{
    const char *path = "%SECRET% &echo ^a/show.cmd";
    scratch_write(*state, "show.js", scratch_read(*state, write_script(*state)));
    scratch_write(*state, path, "@node show.js %*\r\n");
    expect_arrival(*state, MW_WORDS(path), MW_WORDS("a"), MW_WORDS("a"));
}

static void npms_shim_passes_them_on(void **state)
{
    write_shims(*state, FOLDER "show");
    expect_all_intact(*state, MW_WORDS(FOLDER "show"));
}

static void a_line_end_is_refused_before_anything_runs(void **state)
{
    mw_auto(mw_buf) output = {0};
    scratch_write(*state, "bin/show.cmd", "@echo>ran\r\n");
    assert_int_equal(run(&output, *state, MW_WORDS("show", "a\necho b"), NULL, NULL),
                     MCPW_ERR_ARGUMENT);
    assert_int_equal(mw_file_kind_of(scratch_path(*state, "ran")), MW_FILE_MISSING);
}

/* Such an entry asks for a shell, so its variables are expanded as they are under a client. */
static void an_entry_may_be_cmd_itself(void **state)
{
    scratch_write(*state, "bin/show.js", scratch_read(*state, write_script(*state)));
    scratch_write(*state, "bin/show.cmd", "@node \"%~dp0show.js\" %*\r\n");
    expect_arrival(*state, MW_WORDS("cmd", "/c", "show"),
                   MW_WORDS("-y", "@a/b", "C:\\é b", "%SECRET%"),
                   MW_WORDS("-y", "@a/b", "C:\\é b", "expanded"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_program_gets_them_intact),
        scratch_test(a_plain_batch_file_passes_them_on),
        scratch_test(the_batch_files_own_path_stays_text),
        scratch_test(npms_shim_passes_them_on),
        scratch_test(a_line_end_is_refused_before_anything_runs),
        scratch_test(an_entry_may_be_cmd_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
