/*
 * Child processes, with pipes for 0, 1 and 2.
 *
 * Each child leads a group, which also holds all that it starts. That is a process group on POSIX
 * systems, and a job object on Windows.
 */
#pragma once

#include "core/os/context.h"
#include "core/os/descriptor.h"
#include "core/os/path.h"
#include "core/shell/shell.h"

/* The rules for a command that we print for this system's user. */
#define MW_SHELL_NATIVE (MW_WINDOWS_PATHS ? MW_SHELL_CMD : MW_SHELL_POSIX)

typedef struct mw_command {
    const char *const *argv;
    const char *const *environment;
    const char *directory; /* absolute */
} mw_command;

/*
 * The file that `argv[0]` names, by the command's own PATH, PATHEXT and directory.
 * MCPW_ERR_NOT_FOUND if there is none; MCPW_ERR_IO if there is one that is not executable.
 */
mcpw_status mw_command_find(const char **path, mw_arena *arena, const mw_command *command,
                            mcpw_error **error);
/* The same by the rules of `platform`, which need not be this system. */
mcpw_status mw_command_find_on(const char **path, mw_arena *arena, const mw_command *command,
                               mcpw_platform platform, mcpw_error **error);

/*
 * Run a short command to its end.
 *
 * Collect the start of the command's stdout in `output` and of its stderr in `log`, which may be
 * the same buffer. Fails unless it exits with 0 in time. Cancelling `ctx`, if given, kills it.
 */
mcpw_status mw_capture(mw_buf *output, mw_buf *log, const mcpw_context *ctx,
                       const mw_command *command, int timeout_ms, mcpw_error **error);

typedef struct mw_process {
    int pid;
    /* Our ends of the pipes, which never block. The caller closes them. */
    int input;
    int output;
    int log;
    /* It announces the end. If the system refuses, it is MW_NO_WAITABLE, so ask now and then. */
    mw_waitable exit;
    bool ended;
    int64_t exit_status; /* -1 if unknown */
    int exit_signal;     /* 0 if none */
    uint64_t cpu_ticks;  /* at the last mw_process_activity() */
    bool dies_with_parent;
#ifdef _WIN32
    void *job;
    bool was_killed;
#else
    bool reaped;      /* by a host that ignores SIGCHLD or waits for any child */
    int kill_pipe[2]; /* open if `dies_with_parent` */
    int watchdog;     /* the id of the process that reads `kill_pipe`, or 0 */
#endif
} mw_process;

mcpw_status mw_process_start(mw_process *process, const mw_command *command, mcpw_error **error);
/* Never waits, and leaves the process unreaped, so that its id cannot be given to another. */
bool mw_process_has_ended(mw_process *process);
/* Wait for at most `ms`. The end of the process, or its output, may cut the wait short. */
void mw_process_wait(const mw_process *process, int ms);
/* Such as "exited with status 1". */
const char *mw_process_describe_end(mw_arena *arena, const mw_process *process);

typedef enum mw_reach {
    MW_LEADER_ALONE,
    MW_WHOLE_GROUP,
} mw_reach;

/* Send SIGTERM. Windows has no such request, so there it does nothing and returns false. */
bool mw_process_ask_to_end(mw_process *process, mw_reach reach);
/* Give the whole group a signal that our host has caught. Returns false on Windows too. */
bool mw_process_pass_signal(mw_process *process, int number);
/* End the whole group at once. */
void mw_process_kill(mw_process *process);
/* Make the group die with this process, also when this one is killed. On Windows each one does. */
mcpw_status mw_process_kill_with_parent(mw_process *process, mcpw_error **error);
/* Reap the process if it has ended, close `exit`, and let what is left of its group outlive us. */
void mw_process_release(mw_process *process);

typedef enum mw_activity {
    MW_ACTIVITY_UNKNOWN, /* not a local process, or the system does not tell */
    MW_ACTIVITY_IDLE,
    MW_ACTIVITY_BUSY,
} mw_activity;

/*
 * Busy if a thread of the group ran since the previous call (for the first call, since the start),
 * or, except on Windows, is waiting to run.
 */
mw_activity mw_process_activity(mw_process *process);
