/* Starts, watches and ends child processes, and leaves the host's signals and children alone. */
#include "core/os/process.h"

#include "core/base/error.h"
#include "core/os/descriptor.h"
#include "core/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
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

#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234
#define HAS_CLOSEFROM
#endif

/* Keep the host's descriptors from the child, also those that lack FD_CLOEXEC. */
static int plan_closing(MW_UNUSED posix_spawn_file_actions_t *actions)
{
#if defined(__APPLE__)
    return 0; /* POSIX_SPAWN_CLOEXEC_DEFAULT does it */
#elif defined(HAS_CLOSEFROM)
    return posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
#else
    mw_auto(mw_arena) arena = {0};
    mw_strings names = mw_folder_list(&arena, "/proc/self/fd");
    int code = arena.failed ? ENOMEM : 0;
    mw_each(name, &names) {
        uint64_t fd = 0;
        if (code == 0 && mw_parse_u64(mw_cstr(*name), &fd) && fd > STDERR_FILENO)
            code = posix_spawn_file_actions_addclose(actions, (int)fd);
    }
    return code;
#endif
}

/* The next functions return an errno value, as posix_spawn() does. */
static int plan_files(posix_spawn_file_actions_t *actions, const stdio_pipes *pipes,
                      const char *directory)
{
    int code = posix_spawn_file_actions_addchdir_np(actions, directory);
    for (int fd = 0; fd < 3 && code == 0; fd++)
        code = posix_spawn_file_actions_adddup2(actions, pipes->theirs[fd], fd);
    return code == 0 ? plan_closing(actions) : code;
}

static int spawn_with(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                      const mw_command *command)
{
    posix_spawnattr_t attributes;
    int code = posix_spawnattr_init(&attributes);
    if (code != 0)
        return code;
    short flags = POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF;
#ifdef __APPLE__
    flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#endif
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, flags);
    code = posix_spawn(pid, path, actions, &attributes, (char *const *)command->argv,
                       (char *const *)command->environment);
    posix_spawnattr_destroy(&attributes);
    return code;
}

static int spawn(pid_t *pid, const char *path, const stdio_pipes *pipes, const mw_command *command)
{
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    if (code != 0)
        return code;
    code = plan_files(&actions, pipes, command->directory);
    if (code == 0)
        code = spawn_with(pid, path, &actions, command);
    posix_spawn_file_actions_destroy(&actions);
    return code;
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
    return arena.failed ? ENOMEM : spawn(pid, "/bin/sh", pipes, &command);
}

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

static mcpw_status check_directory(const char *directory, mcpw_error **error)
{
    if (mw_file_kind_of(directory) == MW_FILE_FOLDER)
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_NOT_FOUND, "the working folder does not exist: %s", directory);
    mw_error_hint(error, "create it, or correct the entry's `cwd`");
    return MCPW_ERR_NOT_FOUND;
}

static mcpw_status fail_to_spawn(int code, const char *path, mcpw_error **error)
{
    if (code != ENOENT)
        return mw_fail_errno(error, code, "start", path);
    mw_error_set(error, MCPW_ERR_NOT_FOUND, "cannot start %s: its interpreter is missing", path);
    mw_error_hint(error, "install what its #! line names, and check that the line ends in LF");
    return MCPW_ERR_NOT_FOUND;
}

mcpw_status mw_process_start(mw_process *process, const mw_command *command, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(stdio_pipes) pipes = {{-1, -1, -1}, {-1, -1, -1}};
    const char *path = NULL;
    MW_TRY(check_directory(command->directory, error));
    MW_TRY(mw_command_find(&path, &arena, command, error));
    MW_TRY(make_pipes(&pipes, error));

    pid_t pid = 0;
    int code = spawn(&pid, path, &pipes, command);
    if (code == ENOEXEC)
        code = spawn_script(&pid, path, &pipes, *command);
    if (code != 0)
        return fail_to_spawn(code, path, error);
    *process = (mw_process){
        .pid = pid,
        .input = pipes.ours[STDIN_FILENO],
        .output = pipes.ours[STDOUT_FILENO],
        .log = pipes.ours[STDERR_FILENO],
        .exit_fd = open_exit_fd(pid),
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
        return mw_format(arena, "exited with status %d", process->exit_status);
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

void mw_process_signal_group(mw_process *process, int number)
{
    /* A group's id is not reused while it has members. If a process has the id, ours had none. */
    if (holds_its_id(process) || (kill(process->pid, 0) != 0 && errno == ESRCH))
        (void)kill(-process->pid, number);
}

void mw_process_signal(mw_process *process, int number)
{
    if (holds_its_id(process))
        (void)kill(process->pid, number);
}

/*
 * We hold both ends of a pipe, and each is set to send the group SIGKILL when the other one closes
 * (see F_SETSIG in fcntl(2)). The kernel closes them when we die. PR_SET_PDEATHSIG would miss a
 * launcher's children, and would fire when the thread that started the process ends.
 */
mcpw_status mw_process_kill_with_parent(mw_process *process, mcpw_error **error)
{
    MW_TRY(mw_pipe(process->kill_pipe, error));
    process->dies_with_parent = true;
#ifdef F_SETSIG
    for (size_t i = 0; i < MW_COUNT(process->kill_pipe); i++) {
        (void)fcntl(process->kill_pipe[i], F_SETOWN, -process->pid);
        (void)fcntl(process->kill_pipe[i], F_SETSIG, SIGKILL);
        (void)fcntl(process->kill_pipe[i], F_SETFL, O_ASYNC);
    }
#endif
    return MCPW_OK;
}

void mw_process_kill(mw_process *process)
{
    mw_process_signal_group(process, SIGKILL);
}

void mw_process_release(mw_process *process)
{
    /* Both ends are disarmed first, since closing one would make the other kill the group. */
    if (process->dies_with_parent) {
        (void)fcntl(process->kill_pipe[0], F_SETFL, 0);
        (void)fcntl(process->kill_pipe[1], F_SETFL, 0);
        mw_close(&process->kill_pipe[0]);
        mw_close(&process->kill_pipe[1]);
    }
    if (!process->reaped)
        (void)waitpid(process->pid, NULL, WNOHANG);
    mw_close(&process->exit_fd);
}
