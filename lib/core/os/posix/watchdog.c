/* Ties a child's group to a pipe, which the kernel closes when we die. */
#include "core/os/posix/watchdog.h"

#include "core/os/file.h"
#include "core/os/posix/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#define SHELL "/bin/sh"

/* The shell leads a group of its own, so no signal for ours or for the child's reaches it. */
mcpw_status mw_watchdog_start(mw_process *process, mcpw_error **error)
{
    char group[sizeof "-2147483647"];
    (void)snprintf(group, sizeof group, "-%d", process->pid);
    const mw_command command = {
        MW_WORDS(SHELL, "-c", "read line; kill -s KILL -- \"$1\"", "mcpw-watchdog", group),
        MW_WORDS("PATH=/usr/bin:/bin"),
        "/",
    };
    MW_TRY(mw_pipe(process->kill_pipe, error));
    process->dies_with_parent = true;
    /* It has nothing to say, and must not hold our stdout open. */
    int reader = process->kill_pipe[0];
    int pid = 0;
    int code = mw_spawn(&pid, SHELL, &command, (const int[]){reader, reader, reader});
    if (code != 0)
        return mw_fail_errno(error, code, "start", SHELL);
    process->watchdog = pid;
    return MCPW_OK;
}

/*
 * On Linux we hold both ends of the pipe, and each is set to send the group SIGKILL when the other
 * one closes (see F_SETSIG in fcntl(2)). PR_SET_PDEATHSIG would miss a launcher's children, and
 * would fire when the thread that started the process ends.
 */
mcpw_status mw_process_kill_with_parent(mw_process *process, mcpw_error **error)
{
    if (process->dies_with_parent)
        return MCPW_OK;
#ifdef F_SETSIG
    MW_TRY(mw_pipe(process->kill_pipe, error));
    process->dies_with_parent = true;
    for (size_t i = 0; i < MW_COUNT(process->kill_pipe); i++) {
        (void)fcntl(process->kill_pipe[i], F_SETOWN, -process->pid);
        (void)fcntl(process->kill_pipe[i], F_SETSIG, SIGKILL);
        (void)fcntl(process->kill_pipe[i], F_SETFL, O_ASYNC);
    }
    return MCPW_OK;
#else
    return mw_watchdog_start(process, error);
#endif
}

/* Only a child that is still ours to reap is sure to have kept its id. */
static void kill_and_reap(pid_t pid)
{
    if (waitpid(pid, NULL, WNOHANG) != 0 || kill(pid, SIGKILL) != 0)
        return;
    while (waitpid(pid, NULL, 0) < 0 && errno == EINTR)
        continue;
}

/* Closing the pipe would kill the group, so all that watches it is disarmed first. */
void mw_watchdog_stop(mw_process *process)
{
    if (!process->dies_with_parent)
        return;
    if (process->watchdog) {
        kill_and_reap(process->watchdog);
        process->watchdog = 0;
    }
    (void)fcntl(process->kill_pipe[0], F_SETFL, 0);
    (void)fcntl(process->kill_pipe[1], F_SETFL, 0);
    mw_close(&process->kill_pipe[0]);
    mw_close(&process->kill_pipe[1]);
}
