/* One call of an operation, from its arguments to its answer. */
#pragma once

#include "gateway/rest/api.h"

#include <mcpw/server.h>

/* Answers `request` now or later, unless it is cancelled. */
void mw_rest_call(const mw_api *api, const mw_operation *operation, mcpw_request *request);
