/* Starts a program with posix_spawn(), and gives it nothing of the host's. */
#pragma once

#include "core/os/process.h"

/*
 * The child leads a new process group, has the default handling of all signals, and has no
 * descriptors but `stdio` as its 0, 1 and 2. None of `stdio` may be below 3. Returns an errno
 * value.
 */
int mw_spawn(int *pid, const char *path, const mw_command *command, const int stdio[3]);
