/* Child processes, each the leader of its own process group, with pipes for 0, 1 and 2. */
#pragma once

#include "core/os/context.h"

typedef struct mw_command {
    const char *const *argv;
    const char *const *environment;
    const char *directory; /* absolute */
} mw_command;

/*
 * The file that `argv[0]` names, by the command's own PATH and directory. MCPW_ERR_NOT_FOUND if
 * there is none; MCPW_ERR_IO if there is one that is not executable.
 */
mcpw_status mw_command_find(const char **path, mw_arena *arena, const mw_command *command,
                            mcpw_error **error);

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
    /* Readable once the process has ended; -1 where the system refuses one, so ask now and then. */
    int exit_fd;
    bool ended;
    bool reaped;        /* by a host that ignores SIGCHLD or waits for any child */
    int exit_status;    /* -1 if unknown */
    int exit_signal;    /* 0 if none */
    uint64_t cpu_ticks; /* at the last mw_process_activity() */
    bool dies_with_parent;
    int kill_pipe[2]; /* open if `dies_with_parent` */
} mw_process;

mcpw_status mw_process_start(mw_process *process, const mw_command *command, mcpw_error **error);
/* Never waits, and leaves the process unreaped, so that its id cannot be given to another. */
bool mw_process_has_ended(mw_process *process);
/* Such as "exited with status 1". */
const char *mw_process_describe_end(mw_arena *arena, const mw_process *process);

/* Make the group die with this process, also when this one is killed. Only Linux can do that. */
mcpw_status mw_process_kill_with_parent(mw_process *process, mcpw_error **error);
/* Send SIGKILL to the whole group. */
void mw_process_kill(mw_process *process);
/* Any signal, for the whole group or for the process alone. */
void mw_process_signal_group(mw_process *process, int number);
void mw_process_signal(mw_process *process, int number);
/* Reap the process if it has ended, close `exit_fd`, and let its group outlive us. */
void mw_process_release(mw_process *process);

typedef enum mw_activity {
    MW_ACTIVITY_UNKNOWN, /* not a local process, or not on Linux */
    MW_ACTIVITY_IDLE,
    MW_ACTIVITY_BUSY,
} mw_activity;

/*
 * Busy if a thread of the group is running or waiting to run, or ran since the previous call
 * (for the first call, since the start).
 */
mw_activity mw_process_activity(mw_process *process);
