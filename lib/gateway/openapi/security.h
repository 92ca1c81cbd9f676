/* Where the requests of a document go, and which of the user's credentials each one carries. */
#pragma once

#include "gateway/openapi/openapi.h"
#include "gateway/rest/api.h"

#include <mcpw/endpoint.h>

/*
 * Make `api`, which has its `ctx`, the API behind `document`, with the headers and the base URL of
 * `endpoint`. It gets an empty manifest and no variables. `document` must live as long as `api`.
 */
mcpw_status mw_security_open(mw_api *api, mw_openapi *document, const mcpw_endpoint *endpoint,
                             mcpw_error **error);
/* The user's credentials that an operation takes. */
mw_credential_list mw_security_credentials(mw_arena *arena, const mw_api *api,
                                           const mw_outline *outline);
