/* The arguments of a call, from JSON and from the words of a command line. */
#pragma once

#include "core/os/context.h"
#include "gateway/tools/parameters.h"

/*
 * Append the arguments as a JSON object, checked against the names and the outermost types of
 * `parameters`. `json` and `words` may be NULL; a word replaces the member of the same name.
 */
mcpw_status mw_arguments_write(mw_buf *out, const mcpw_context *ctx,
                               const mw_parameters *parameters, const char *json,
                               const char *const *words, mcpw_error **error);
