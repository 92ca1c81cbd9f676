/* Running a short command to its end. */
#pragma once

#include "core/os/process.h"

/* The start of its stdout and stderr together. Fails unless it exits with 0 in time. */
mcpw_status mw_capture(mw_buf *output, const mw_command *command, int timeout_ms,
                       mcpw_error **error);
