/* A tool's result as text and files. */
#pragma once

#include "core/os/context.h"

#include <mcpw/tools.h>

/* Binary content goes into `folder`, or into our cache if that is NULL. */
mcpw_status mw_answer_new(mcpw_answer **out, const mcpw_context *ctx, mw_str result,
                          const char *note, const char *folder, mcpw_error **error);
