/* What a request carries whatever its arguments are: credentials, `headers` and `query`. */
#pragma once

#include "gateway/rest/request.h"

typedef struct mw_fixed {
    mw_param_place place;
    const char *name;
    const char *value; /* NULL for a name that stands alone in the query */
} mw_fixed;

typedef mw_list(mw_fixed) mw_fixed_list;

/* The destination's credentials come first, then the operation's values, then the manifest's. */
mcpw_status mw_fixed_gather(mw_fixed_list *out, const mw_rest_request *request, mcpw_error **error);
