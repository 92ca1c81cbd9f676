/* Starting and ending children on Windows, as a guest in someone else's program. */
#include "protocol/rpc/rig.h"

#include "core/os/win32/environment.h"
#include "protocol/rpc/local.h"
#include "protocol/rpc/peer.h"

#include <signal.h>
#include <windows.h>

enum {
    PATIENCE_MS = 60 * 1000,
};

/* What the server's Python makes of an expression. */
static const char *evaluate(rig *self, const char *expression)
{
    const char *params = mw_format(
        self->arena, "{\"code\":\"open('value', 'wb').write(str(%s).encode())\"}", expression);
    assert_ok(ask(self, "run", params).status);
    return scratch_read(self->box, "value");
}

static HANDLE open_process(const char *pid)
{
    HANDLE process = OpenProcess(SYNCHRONIZE | PROCESS_TERMINATE, FALSE, strtoul(pid, NULL, 10));
    assert_non_null(process);
    return process;
}

/* It is detached, has its own process group, and holds none of the server's pipes. */
static HANDLE start_grandchild(rig *self)
{
    return open_process(evaluate(self, "subprocess.Popen([sys.executable, '-BSc', "
                                       "'import time; time.sleep(600)'], cwd='/', stdin=-3, "
                                       "stdout=-3, stderr=-3, creationflags=0x208).pid"));
}

static void await_death(HANDLE process)
{
    assert_int_equal(WaitForSingleObject(process, PATIENCE_MS), WAIT_OBJECT_0);
    CloseHandle(process);
}

static mw_child *child_of(rig *self)
{
    return mw_local_child(mw_client_peer(self->client)->transport);
}

static void the_environment_is_sorted_and_has_what_programs_need(void **state)
{
    rig *self = *state;
    const wchar_t *block = mw_environment_block(
        self->arena, STRINGS("é=1", "temp=mine", "_u=1", "a1=2", "a=1", "A=2", "odd", "=C:=C:\\"));
    const wchar_t *const wanted[] = {
        L"=C:=C:\\",  L"a=1",  L"a1=2",    L"ComSpec=", L"SystemDrive=", L"SystemRoot=",
        L"temp=mine", L"TMP=", L"windir=", L"_u=1",     L"\u00e9=1",
    };
    for (size_t i = 0; i < MW_COUNT(wanted); i++, block += wcslen(block) + 1)
        assert_int_equal(wcsncmp(block, wanted[i], wcslen(wanted[i])), 0);
    assert_int_equal(*block, 0);
}

static void the_child_gets_its_own_folder_and_variables(void **state)
{
    rig *self = *state;
    scratch_write(self->box, "é b/file", "");
    self->endpoint.environment = STRINGS("WORD=日本");
    self->endpoint.directory = "é b";
    open_stdio(self, "");
    assert_ok(ask(self, "run",
                  "{\"code\":\"open('file', 'wb').write(str([os.getenv('WORD'), os.getenv('HOME'), "
                  "'SYSTEMROOT' in os.environ]).encode())\"}")
                  .status);
    assert_string_equal(scratch_read(self->box, "é b/file"), "['日本', None, True]");
}

/* A pipe is broken only once no process holds its other end. */
static void the_child_inherits_no_handle_of_the_host(void **state)
{
    rig *self = *state;
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    HANDLE reader = NULL;
    HANDLE writer = NULL;
    assert_true(CreatePipe(&reader, &writer, &inherited, 0));
    open_stdio(self, "");
    assert_string_equal(tool_names(self), "abc");
    CloseHandle(writer);
    assert_false(PeekNamedPipe(reader, NULL, 0, NULL, NULL, NULL));
    assert_int_equal(GetLastError(), ERROR_BROKEN_PIPE);
    CloseHandle(reader);
}

static void the_whole_tree_is_ended(void **state)
{
    rig *self = *state;
    for (const char *const *habit = MW_WORDS("", "lingers"); *habit; habit++) {
        open_stdio(self, *habit);
        HANDLE grandchild = start_grandchild(self);
        hang_up(self);
        await_death(grandchild);
    }
}

/* Our death would close the job's handle just so. */
static void the_tree_dies_with_us(void **state)
{
    rig *self = *state;
    open_stdio(self, "");
    HANDLE grandchild = start_grandchild(self);
    mw_process *process = (mw_process *)mw_child_process(child_of(self));
    CloseHandle(process->job);
    process->job = CreateJobObjectW(NULL, NULL);
    await_death(grandchild);
}

static void a_server_that_ends_by_itself_keeps_its_daemons(void **state)
{
    rig *self = *state;
    open_stdio(self, "");
    HANDLE grandchild = start_grandchild(self);
    mw_child_end_input(child_of(self));
    while (mw_child_process(child_of(self)))
        assert_ok(mcpw_loop_step(self->loop, 5, NULL));
    hang_up(self);
    assert_int_equal(WaitForSingleObject(grandchild, 500), WAIT_TIMEOUT);
    TerminateProcess(grandchild, 0);
    await_death(grandchild);
}

static void only_a_server_that_worked_gets_time_after_eof(void **state)
{
    rig *self = *state;
    open_stdio(self, "slow-goodbye");
    assert_ok(ask(self, "tools/call", "{}").status);
    hang_up(self);
    assert_contains(received(self), "EOF");

    open_stdio(self, "slow-goodbye");
    assert_string_equal(tool_names(self), "abc");
    hang_up(self);
    assert_lacks(received(self), "EOF");
}

static void a_signal_becomes_eof_and_then_a_kill(void **state)
{
    rig *self = *state;
    open_stdio(self, "lingers");
    assert_string_equal(tool_names(self), "abc");
    outcome pending = {.rig = self};
    assert_ok(mcpw_client_send(self->client, "hold", "{}", keep, &pending, NULL, NULL));
    mw_child_signal(child_of(self), SIGINT);
    assert_fails(await(&pending), MCPW_ERR_CONNECTION, "the server was killed");
    assert_contains(received(self), "EOF");
}

static void a_crash_is_told_in_words(void **state)
{
    rig *self = *state;
    open_stdio(self, "");
    assert_fails(ask(self, "run", "{\"code\":\"os._exit(0xC0000135 - 2**32)\"}"),
                 MCPW_ERR_CONNECTION, "a DLL that it needs is missing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(the_environment_is_sorted_and_has_what_programs_need),
        rig_test(the_child_gets_its_own_folder_and_variables),
        rig_test(the_child_inherits_no_handle_of_the_host),
        rig_test(the_whole_tree_is_ended),
        rig_test(the_tree_dies_with_us),
        rig_test(a_server_that_ends_by_itself_keeps_its_daemons),
        rig_test(only_a_server_that_worked_gets_time_after_eof),
        rig_test(a_signal_becomes_eof_and_then_a_kill),
        rig_test(a_crash_is_told_in_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
