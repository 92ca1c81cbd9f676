/* The body of a request: JSON, a form, a multipart form, or text or a file as it is. */
#pragma once

#include "gateway/rest/request.h"

typedef struct mw_rest_body {
    mw_str bytes;     /* `ptr` is NULL if the request has none */
    const char *type; /* NULL for JSON whose operation names no `contentType` */
} mw_rest_body;

mcpw_status mw_rest_body_write(mw_rest_body *out, mw_rest_request *request, mcpw_error **error);
