/* What holds for children on every system. */
#include "protocol/rpc/rig.h"

#include "core/os/clock.h"
#include "core/os/resident.h"
#include "protocol/rpc/local.h"
#include "protocol/rpc/peer.h"

static void a_command_that_cannot_start_says_why(void **state)
{
    rig *self = *state;
    scratch_write(self->box, "bin/plain", "");
    self->endpoint.environment = STRINGS("PATH=bin");
    static const struct {
        const char *command;
        mcpw_status status;
        const char *message;
        const char *hint;
    } cases[] = {
        {"sh", MCPW_ERR_NOT_FOUND, "command not found: sh", "PATH"},
        {"./gone", MCPW_ERR_NOT_FOUND, "command not found: ./gone", "path"},
        {"npx --token=not-a-real-one", MCPW_ERR_NOT_FOUND, "npx --token=***", "`args`"},
        {"plain", MCPW_ERR_IO, "command is not executable", "interpreter"},
        {"./bin", MCPW_ERR_IO, "command is not executable", "folder"},
        {"", MCPW_ERR_ARGUMENT, "the command is empty", ""},
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        self->endpoint.argv = STRINGS(cases[i].command);
        assert_fails(refusal(self), cases[i].status, cases[i].message);
        assert_contains(refusal(self).hint, cases[i].hint);
    }
    self->endpoint.argv = STRINGS("/bin/sh");
    self->endpoint.directory = "gone";
    assert_fails(refusal(self), MCPW_ERR_NOT_FOUND, "the working folder does not exist");
}

static void an_endpoint_needs_one_way_in(void **state)
{
    rig *self = *state;
    assert_fails(refusal(self), MCPW_ERR_ARGUMENT, "either a command or a URL");
    self->endpoint.tools_file = "tools.json";
    assert_fails(refusal(self), MCPW_ERR_NOT_FOUND, "tools.json");
    self->endpoint.tools_file = NULL;
    self->endpoint.argv = STRINGS("/bin/sh");
    self->endpoint.transport = MCPW_TRANSPORT_SSE;
    assert_fails(refusal(self), MCPW_ERR_ARGUMENT, "does not work with a command");
}

static mw_command python(rig *self, const char *code)
{
    return (mw_command){STRINGS(getenv("MCPW_TEST_PYTHON"), "-BSc", code),
                        self->box->ctx->environment, self->box->project};
}

static void a_short_command_gives_its_output_and_its_end(void **state)
{
    rig *self = *state;
    mw_auto(mw_buf) output = {0};
    mw_auto(mw_buf) log = {0};
    mw_auto(mcpw_error) *error = NULL;
    mw_command command = python(
        self, "import sys; sys.stdout.write('x' * 200_000 + sys.stdin.read()); sys.exit('why')");
    assert_int_equal(mw_capture(&output, &log, NULL, &command, 60 * 1000, &error), MCPW_ERR_IO);
    assert_string_equal(error->message, "it exited with status 1");
    assert_int_equal(output.len, 200 * 1000);
    assert_contains(log.data, "why");

    command = python(self, "import time; time.sleep(600)");
    assert_int_equal(mw_capture(&output, &log, NULL, &command, 1, NULL), MCPW_ERR_IO);
}

/* Makes the server start another Python, and returns once that has run `code`'s first print(). */
static void start_grandchild(rig *self, const char *code)
{
    const char *statement = mw_format(
        self->arena,
        "subprocess.Popen([sys.executable, '-BSuc', '%s'], stdin=-1, stdout=-1).stdout.readline()",
        code);
    assert_ok(ask(self, "run", mw_format(self->arena, "{\"code\":\"%s\"}", statement)).status);
}

static bool lacks_proc(void)
{
#ifdef __linux__
    return mw_file_kind_of("/proc/self/stat") == MW_FILE_MISSING;
#else
    return false;
#endif
}

static void a_busy_group_is_told_from_an_idle_one(void **state)
{
    rig *self = *state;
    open_stdio(self, "");
    assert_string_equal(tool_names(self), "abc");
    if (lacks_proc()) {
        assert_int_equal(mw_client_activity(self->client), MW_ACTIVITY_UNKNOWN);
        return;
    }
    skip_if(ON_WINDOWS && mw_client_activity(self->client) == MW_ACTIVITY_UNKNOWN,
            "Wine keeps no account of a job's time");
    while (mw_client_activity(self->client) != MW_ACTIVITY_IDLE)
        mw_sleep_ms(1);
    start_grandchild(self, "print(); any(iter(int, 1))");
    for (int i = 0; i < 3; i++) {
        /* Windows tells only of time that was used, and counts that in steps of 16 ms. */
        mw_sleep_ms(ON_WINDOWS ? 500 : 0);
        assert_int_equal(mw_client_activity(self->client), MW_ACTIVITY_BUSY);
    }
}

static void memory_counts_the_whole_tree(void **state)
{
    rig *self = *state;
    mw_process_table table = mw_process_table_start(self->arena);
    open_stdio(self, "");
    start_grandchild(self,
                     "import time; held = bytes([1]) * (100 << 20); print(); time.sleep(600)");
    const mw_child *child = mw_local_child(mw_client_peer(self->client)->transport);
    mw_process_tree tree = mw_measure_tree(&table, mw_child_process(child));
    if (lacks_proc()) {
        assert_int_equal(tree.resident_bytes, 0);
        return;
    }
    assert_in_range(tree.resident_bytes, 100 << 20, 200 << 20);
    size_t pythons = 0;
    mw_each(program, &tree.programs)
        pythons += mw_starts_with_nocase(mw_cstr(*program), "python");
    assert_int_equal(pythons, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_command_that_cannot_start_says_why),
        rig_test(an_endpoint_needs_one_way_in),
        rig_test(a_short_command_gives_its_output_and_its_end),
        rig_test(a_busy_group_is_told_from_an_idle_one),
        rig_test(memory_counts_the_whole_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
