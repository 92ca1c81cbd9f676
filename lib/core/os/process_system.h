/* What process.c needs from each system. */
#pragma once

#include "core/os/process.h"

/* Start the file at `path`, which mw_command_find() gave for the command. */
mcpw_status mw_process_create(mw_process *process, const char *path, const mw_command *command,
                              mcpw_error **error);

typedef struct mw_cpu_use {
    bool is_known;
    bool wants_cpu; /* A thread is running or waiting to run. */
    uint64_t ticks; /* The time used so far, in units of about 10 ms. */
} mw_cpu_use;

/* The sum over the whole group. */
mw_cpu_use mw_process_cpu_use(const mw_process *process);
