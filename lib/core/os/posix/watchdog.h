/* Kills a child's group when we die, since a process that is killed cannot do that itself. */
#pragma once

#include "core/os/process.h"

/*
 * The way of mw_process_kill_with_parent() where the kernel has none: a shell waits for the end of
 * a pipe that only we can write to. It is built on Linux too, so that it is tested there.
 */
mcpw_status mw_watchdog_start(mw_process *process, mcpw_error **error);
/* Undo mw_process_kill_with_parent() or mw_watchdog_start(), if either was called. */
void mw_watchdog_stop(mw_process *process);
