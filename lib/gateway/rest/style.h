/* Writing a value outside JSON, in the styles that OpenAPI takes from RFC 6570. */
#pragma once

#include "gateway/rest/request.h"

/* Both are escaped for the parameter's place. Those of a multipart body are left as they are. */
typedef struct mw_pair {
    const char *name; /* NULL for a value that stands alone */
    const char *value;
    bool is_json;
} mw_pair;

typedef mw_list(mw_pair) mw_pairs;

/* Add what `value` becomes. It has passed mw_argument_fault(). */
mcpw_status mw_style_expand(mw_pairs *out, mw_rest_request *request, const mw_param *param,
                            const mw_node *value, mcpw_error **error);
/* The same as text. In a query, a form or a cookie, it goes on from what `out` holds. */
mcpw_status mw_style_write(mw_buf *out, mw_rest_request *request, const mw_param *param,
                           const mw_node *value, mcpw_error **error);
