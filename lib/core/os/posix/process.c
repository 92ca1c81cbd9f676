/* Starts, watches and ends child processes, and leaves the host's signals and children alone. */
#include "core/os/process_system.h"

#include "core/base/error.h"
#include "core/os/descriptor.h"
#include "core/os/file.h"
#include "core/os/posix/spawn.h"
#include "core/os/posix/watchdog.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <sys/event.h>
#else
#include <sys/syscall.h>
#endif

/* The child's descriptors 0, 1 and 2, and our ends of them. */
typedef struct stdio_pipes {
    int theirs[3];
    int ours[3];
} stdio_pipes;

static void stdio_pipes_cleanup(stdio_pipes *pipes)
{
    for (int fd = 0; fd < 3; fd++) {
        mw_close(&pipes->theirs[fd]);
        mw_close(&pipes->ours[fd]);
    }
}

static mcpw_status make_pipes(stdio_pipes *pipes, mcpw_error **error)
{
    for (int fd = 0; fd < 3; fd++) {
        int ends[2];
        MW_TRY(mw_pipe(ends, error));
        pipes->theirs[fd] = ends[fd != STDIN_FILENO];
        pipes->ours[fd] = ends[fd == STDIN_FILENO];
        mw_fd_prepare(pipes->ours[fd]);
    }
    return MCPW_OK;
}

/* Clients start servers with execvp(), which gives a script that has no #! line to the shell. */
static int spawn_script(pid_t *pid, const char *path, const stdio_pipes *pipes, mw_command command)
{
    mw_auto(mw_arena) arena = {0};
    mw_strings argv = {0};
    mw_push(&arena, &argv, "/bin/sh");
    mw_push(&arena, &argv, path);
    for (const char *const *argument = command.argv + 1; *argument; argument++)
        mw_push(&arena, &argv, *argument);
    command.argv = mw_strv(&argv);
    return arena.failed ? ENOMEM : mw_spawn(pid, "/bin/sh", &command, pipes->theirs);
}

/* Returns -1 before Linux 5.3, and on macOS for a process that has already ended. */
static int open_exit_fd(pid_t pid)
{
#ifdef __APPLE__
    int queue = kqueue();
    struct kevent change;
    EV_SET(&change, pid, EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, NULL);
    if (queue >= 0 && kevent(queue, &change, 1, NULL, 0, NULL) != 0)
        mw_close(&queue);
    return queue;
#else
    return (int)syscall(SYS_pidfd_open, pid, 0);
#endif
}

static mcpw_status fail_to_spawn(int code, const char *path, mcpw_error **error)
{
    if (code != ENOENT)
        return mw_fail_errno(error, code, "start", path);
    mw_error_set(error, MCPW_ERR_NOT_FOUND, "cannot start %s: its interpreter is missing", path);
    mw_error_hint(error, "install what its #! line names, and check that the line ends in LF");
    return MCPW_ERR_NOT_FOUND;
}

mcpw_status mw_process_create(mw_process *process, const char *path, const mw_command *command,
                              mcpw_error **error)
{
    mw_auto(stdio_pipes) pipes = {{-1, -1, -1}, {-1, -1, -1}};
    MW_TRY(make_pipes(&pipes, error));

    pid_t pid = 0;
    int code = mw_spawn(&pid, path, command, pipes.theirs);
    if (code == ENOEXEC)
        code = spawn_script(&pid, path, &pipes, *command);
    if (code != 0)
        return fail_to_spawn(code, path, error);
    *process = (mw_process){
        .pid = pid,
        .input = pipes.ours[STDIN_FILENO],
        .output = pipes.ours[STDOUT_FILENO],
        .log = pipes.ours[STDERR_FILENO],
        .exit = open_exit_fd(pid),
        .exit_status = -1,
    };
    memset(pipes.ours, -1, sizeof pipes.ours);
    return MCPW_OK;
}

bool mw_process_has_ended(mw_process *process)
{
    if (process->ended)
        return true;
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0)
        process->reaped = errno == ECHILD;
    else if (info.si_pid != 0 && info.si_code == CLD_EXITED)
        process->exit_status = info.si_status;
    else if (info.si_pid != 0 && (info.si_code == CLD_KILLED || info.si_code == CLD_DUMPED))
        process->exit_signal = info.si_status;
    process->ended = process->reaped || process->exit_status >= 0 || process->exit_signal != 0;
    return process->ended;
}

void mw_process_wait(const mw_process *process, int ms)
{
    struct pollfd fds[] = {
        {process->output, POLLIN, 0},
        {process->log, POLLIN, 0},
        {(int)process->exit, POLLIN, 0},
    };
    (void)poll(fds, MW_COUNT(fds), ms);
}

const char *mw_process_describe_end(mw_arena *arena, const mw_process *process)
{
    static const struct {
        int number;
        const char *name;
    } signals[] = {
        {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},   {SIGHUP, "SIGHUP"},
        {SIGILL, "SIGILL"},   {SIGINT, "SIGINT"},   {SIGKILL, "SIGKILL"}, {SIGPIPE, "SIGPIPE"},
        {SIGSEGV, "SIGSEGV"}, {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"},
    };
    if (process->exit_status >= 0)
        return mw_format(arena, "exited with status %d", (int)process->exit_status);
    if (process->exit_signal == 0)
        return "exited";
    for (size_t i = 0; i < MW_COUNT(signals); i++)
        if (signals[i].number == process->exit_signal)
            return mw_format(arena, "was ended by signal %s", signals[i].name);
    return mw_format(arena, "was ended by signal %d", process->exit_signal);
}

/* Whether the process, running or ended, is still ours to reap; that keeps its id from reuse. */
static bool holds_its_id(mw_process *process)
{
    siginfo_t info = {0};
    if (!process->reaped && waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT))
        process->reaped = process->ended = true;
    return !process->reaped;
}

bool mw_process_pass_signal(mw_process *process, int number)
{
    /* A group's id is not reused while it has members. If a process has the id, ours had none. */
    if (holds_its_id(process) || (kill(process->pid, 0) != 0 && errno == ESRCH))
        (void)kill(-process->pid, number);
    return true;
}

bool mw_process_ask_to_end(mw_process *process, mw_reach reach)
{
    if (reach == MW_WHOLE_GROUP)
        return mw_process_pass_signal(process, SIGTERM);
    if (holds_its_id(process))
        (void)kill(process->pid, SIGTERM);
    return true;
}

void mw_process_kill(mw_process *process)
{
    (void)mw_process_pass_signal(process, SIGKILL);
}

void mw_process_release(mw_process *process)
{
    mw_watchdog_stop(process);
    if (!process->reaped)
        (void)waitpid(process->pid, NULL, WNOHANG);
    if (process->exit != MW_NO_WAITABLE)
        close((int)process->exit);
    process->exit = MW_NO_WAITABLE;
}
