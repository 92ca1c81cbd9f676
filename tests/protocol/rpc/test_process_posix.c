/* Starting and ending children on a POSIX system, as a guest in someone else's program. */
#include "protocol/rpc/rig.h"

#include "core/os/posix/watchdog.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *write_program(rig *self, const char *path, const char *text)
{
    path = scratch_write(self->box, path, text);
    assert_int_equal(chmod(path, 0755), 0);
    return path;
}

static void a_file_without_the_right_to_run_says_so(void **state)
{
    rig *self = *state;
    self->endpoint.argv = STRINGS(scratch_write(self->box, "plain", ""));
    assert_fails(refusal(self), MCPW_ERR_IO, "command is not executable");
    assert_contains(refusal(self).hint, "chmod");
}

/* POSIX also allows the child to exit with 127 instead, and glibc's does under qemu. */
static bool spawn_reports_failed_exec(void)
{
    char name[] = "/";
    char *const argv[] = {name, NULL};
    pid_t pid = 0;
    if (posix_spawn(&pid, name, NULL, NULL, argv, argv + 1) != 0)
        return true;
    assert_int_equal(waitpid(pid, NULL, 0), pid);
    return false;
}

static void a_missing_interpreter_is_reported(void **state)
{
    rig *self = *state;
    self->endpoint.argv = STRINGS(write_program(self, "crlf", "#!/bin/sh\r\n"));
    if (spawn_reports_failed_exec()) {
        assert_fails(refusal(self), MCPW_ERR_NOT_FOUND, "its interpreter is missing");
        assert_contains(refusal(self).hint, "LF");
    } else {
        open_client(self);
        assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_CONNECTION, "exited with status 127");
    }
}

static void a_script_without_an_interpreter_goes_to_the_shell(void **state)
{
    skip_if(!spawn_reports_failed_exec(), "posix_spawn() does not say why a program cannot start");
    rig *self = *state;
    self->endpoint.argv = STRINGS(write_program(self, "serve", "exit $1\n"), "7");
    open_client(self);
    assert_fails(list(self, MCPW_LIST_TOOLS), MCPW_ERR_CONNECTION, "exited with status 7");
}

static void the_child_gets_its_own_path_folder_and_variables(void **state)
{
    rig *self = *state;
    scratch_write(self->box, "a b/first/serve", "");
    write_program(self, "a b/second/serve", "#!/bin/sh\necho \"$1|$WORD|$HOME|${PWD##*/}\" >&2\n");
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
                  "{os.getpgrp() == os.getpid()}')\"}")
                  .status);
    assert_contains(received(self), "\nset() True True\n");
    assert_ok(
        ask(self, "run", "{\"code\":\"try: os.fstat(100)\\nexcept OSError: log('x'.upper())\"}")
            .status);
    assert_contains(received(self), "\nX\n");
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

static void start_watched(rig *self, mw_process *process, const char *script)
{
    const mw_command command = {STRINGS("/bin/sh", "-c", script), STRINGS("PATH=/usr/bin:/bin"),
                                self->box->project};
    assert_ok(mw_process_start(process, &command, NULL));
    assert_ok(mw_watchdog_start(process, NULL));
}

/* Our death would close the pipe just so. */
static void the_watchdog_kills_the_group_when_we_are_gone(void **state)
{
    mw_process process;
    start_watched(*state, &process, "sleep 600 & sleep 600");
    mw_close(&process.kill_pipe[1]);
    await_deaths(process.output);
    process.output = -1;
    end_process(&process);
    assert_int_equal(process.exit_signal, SIGKILL);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

static void a_stopped_watchdog_spares_the_group(void **state)
{
    mw_process process;
    start_watched(*state, &process, "cat");
    pid_t watchdog = process.watchdog;
    mw_watchdog_stop(&process);
    assert_int_equal(waitpid(watchdog, NULL, WNOHANG), -1);
    mw_close(&process.input);
    end_process(&process);
    assert_int_equal(process.exit_status, 0);
}

static void a_forked_process_is_refused_and_ends_nothing(void **state)
{
    rig *self = *state;
    open_stdio(self, "pages");
    assert_string_equal(tool_names(self), "abc");
    pid_t child = fork();
    if (child == 0) {
        char *result = NULL;
        mcpw_client *other = NULL;
        bool is_refused =
            mcpw_client_request(self->client, "ping", NULL, &result, NULL) == MCPW_ERR_ARGUMENT &&
            mcpw_client_send(self->client, "ping", NULL, keep, NULL, NULL, NULL) ==
                MCPW_ERR_ARGUMENT &&
            mcpw_client_open(&other, self->loop, &self->endpoint, NULL, NULL) ==
                MCPW_ERR_ARGUMENT &&
            mcpw_loop_step(self->loop, -1, NULL) == MCPW_ERR_ARGUMENT;
        hang_up(self);
        _exit(!is_refused);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_string_equal(tool_names(self), "abc");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_file_without_the_right_to_run_says_so),
        rig_test(a_missing_interpreter_is_reported),
        rig_test(a_script_without_an_interpreter_goes_to_the_shell),
        rig_test(the_child_gets_its_own_path_folder_and_variables),
        rig_test(the_child_inherits_nothing_and_leaves_nothing),
        rig_test(the_hosts_own_children_are_left_alone),
        rig_test(the_whole_group_is_ended),
        rig_test(cancelling_ends_the_children_and_all_work),
        rig_test(only_a_server_that_worked_gets_time_after_eof),
        rig_test(a_closed_stdin_raises_no_sigpipe),
        rig_test(the_watchdog_kills_the_group_when_we_are_gone),
        rig_test(a_stopped_watchdog_spares_the_group),
        rig_test(a_forked_process_is_refused_and_ends_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
