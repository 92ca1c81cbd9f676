/* Running a short command to its end. */
#pragma once

#include "core/os/context.h"
#include "core/os/process.h"

/*
 * Collect the start of the command's stdout in `output` and of its stderr in `log`, which may be
 * the same buffer. Fails unless it exits with 0 in time. Cancelling `ctx`, if given, kills it.
 */
mcpw_status mw_capture(mw_buf *output, mw_buf *log, const mcpw_context *ctx,
                       const mw_command *command, int timeout_ms, mcpw_error **error);
