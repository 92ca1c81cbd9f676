/* Starting and ending children, as a guest in someone else's program. */
#include "protocol/rpc/rig.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *write_program(rig *self, const char *path, const char *text)
{
    path = scratch_write(self->box, path, text);
    assert_int_equal(chmod(path, 0755), 0);
    return path;
}

static void a_command_that_cannot_start_says_why(void **state)
{
    rig *self = *state;
    scratch_write(self->box, "bin/plain", "");
    write_program(self, "crlf", "#!/bin/sh\r\n");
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
        {"plain", MCPW_ERR_IO, "command is not executable", "chmod"},
        {"./bin", MCPW_ERR_IO, "command is not executable", "folder"},
        {"./crlf", MCPW_ERR_NOT_FOUND, "its interpreter is missing", "LF"},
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

static void the_child_gets_its_own_path_folder_and_variables(void **state)
{
    rig *self = *state;
    scratch_write(self->box, "a b/first/serve", "");
    write_program(self, "a b/second/serve", "echo \"$1|$WORD|$HOME|${PWD##*/}\" >&2\n");
    self->endpoint.argv = STRINGS("serve", "x $y");
    self->endpoint.environment = STRINGS("PATH=first:second", "WORD=w");
    self->endpoint.directory = "a b";
    open_client(self);
    assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_CONNECTION, "exited with status 0");
    assert_string_equal(mcpw_client_stderr(self->client), "x $y|w||a b");
}

static int open_descriptors(void)
{
    int count = 0;
    for (int fd = 0; fd < 256; fd++)
        count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

static void the_child_inherits_nothing_and_leaves_nothing(void **state)
{
    rig *self = *state;
    int before = open_descriptors();
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTERM);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    (void)signal(SIGHUP, SIG_IGN);
    assert_int_equal(dup2(STDERR_FILENO, 100), 100);
    open_stdio(self, "");
    close(100);
    (void)signal(SIGHUP, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &blocked, NULL);

    assert_ok(ask(self, "run",
                  "{\"code\":\"log(f'{signal.pthread_sigmask(0, [])} {signal.getsignal(1) == 0} "
                  "{os.path.exists(\\\"/dev/fd/100\\\")} {os.getpgrp() == os.getpid()}')\"}")
                  .status);
    assert_contains(received(self), "\nset() True False True\n");
    hang_up(self);
    assert_int_equal(open_descriptors(), before);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

static void the_hosts_own_children_are_left_alone(void **state)
{
    rig *self = *state;
    mw_process own;
    mw_command command = {STRINGS("/bin/sh", "-c", "exit 5"), STRINGS("A=b"), self->box->project};
    assert_ok(mw_process_start(&own, &command, NULL));
    open_stdio(self, "");
    assert_string_equal(tool_names(self), "abc");
    hang_up(self);
    end_process(&own);
    assert_int_equal(own.exit_status, 5);
}

/* An orphan may stay a zombie, so ask a pipe that only the server's processes hold. */
static int watch_lives(rig *self)
{
    const char *path = scratch_path(self->box, "alive");
    (void)unlink(path);
    assert_int_equal(mkfifo(path, 0600), 0);
    int fd = open(path, O_RDONLY | O_NONBLOCK);
    assert_ok(ask(self, "run",
                  "{\"code\":\"fd = os.open('alive', os.O_WRONLY); "
                  "subprocess.Popen(['sleep', '600'], pass_fds=[fd])\"}")
                  .status);
    return fd;
}

static void await_deaths(int fd)
{
    char byte = 0;
    while (read(fd, &byte, 1) != 0)
        poll(NULL, 0, 1);
    close(fd);
}

static void the_whole_group_is_ended(void **state)
{
    rig *self = *state;
    static const char *const habits[] = {"", "stubborn", "stubborn lingers"};
    for (size_t i = 0; i < 2 * MW_COUNT(habits); i++) {
        (void)signal(SIGCHLD, i % 2 ? SIG_IGN : SIG_DFL);
        open_stdio(self, habits[i / 2]);
        int lives = watch_lives(self);
        hang_up(self);
        await_deaths(lives);
    }
    open_stdio(self, "crash");
    assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_CONNECTION, "the server exited");
    (void)signal(SIGCHLD, SIG_DFL);
}

static void cancelling_ends_the_children_and_all_work(void **state)
{
    rig *self = *state;
    open_stdio(self, "lingers");
    int lives = watch_lives(self);
    outcome pending = {.rig = self};
    assert_ok(mcpw_client_send(self->client, "ignore", NULL, keep, &pending, NULL, NULL));
    mcpw_context_cancel(self->box->ctx);
    assert_int_equal(await(&pending).status, MCPW_ERR_CANCELLED);
    for (char byte = 0; read(lives, &byte, 1) != 0; poll(NULL, 0, 1))
        assert_int_equal(mcpw_loop_step(self->loop, -1, NULL), MCPW_ERR_CANCELLED);
    close(lives);
    mcpw_client_free(mw_take(&self->client));
    assert_fails(refusal(self), MCPW_ERR_CANCELLED, "");
}

static void only_a_server_that_worked_gets_time_after_eof(void **state)
{
    rig *self = *state;
    open_stdio(self, "notes-sigterm slow-goodbye");
    assert_ok(ask(self, "tools/call", "{}").status);
    hang_up(self);
    assert_contains(received(self), "EOF");
    assert_lacks(received(self), "SIGTERM");

    open_stdio(self, "notes-sigterm slow-goodbye");
    assert_string_equal(tool_names(self), "abc");
    hang_up(self);
    assert_lacks(received(self), "EOF");
    assert_contains(received(self), "SIGTERM");
}

static void a_closed_stdin_raises_no_sigpipe(void **state)
{
    rig *self = *state;
    (void)signal(SIGPIPE, SIG_DFL);
    open_stdio(self, "");
    outcome pending = {.rig = self};
    assert_ok(mcpw_client_send(self->client, "run",
                               "{\"code\":\"os.close(0); log('x'.upper()); time.sleep(60)\"}", keep,
                               &pending, NULL, NULL));
    await_received(self, "\nX\n");
    assert_fails(ask(self, "echo", NULL), MCPW_ERR_CONNECTION, "closed its stdin");
}

static void a_busy_group_is_told_from_an_idle_one(void **state)
{
#ifndef __linux__
    skip();
#endif
    rig *self = *state;
    open_stdio(self, "");
    assert_string_equal(tool_names(self), "abc");
    while (mw_client_activity(self->client) != MW_ACTIVITY_IDLE)
        poll(NULL, 0, 1);
    assert_ok(
        ask(self, "run", "{\"code\":\"subprocess.Popen(['sh', '-c', 'while :; do :; done'])\"}")
            .status);
    poll(NULL, 0, 50);
    for (int i = 0; i < 3; i++)
        assert_int_equal(mw_client_activity(self->client), MW_ACTIVITY_BUSY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_command_that_cannot_start_says_why),
        rig_test(an_endpoint_needs_one_way_in),
        rig_test(the_child_gets_its_own_path_folder_and_variables),
        rig_test(the_child_inherits_nothing_and_leaves_nothing),
        rig_test(the_hosts_own_children_are_left_alone),
        rig_test(the_whole_group_is_ended),
        rig_test(cancelling_ends_the_children_and_all_work),
        rig_test(only_a_server_that_worked_gets_time_after_eof),
        rig_test(a_closed_stdin_raises_no_sigpipe),
        rig_test(a_busy_group_is_told_from_an_idle_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
