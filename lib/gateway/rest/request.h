/* From the arguments of a call to an HTTP request. */
#pragma once

#include "gateway/rest/api.h"
#include "protocol/http/url.h"

typedef struct mw_rest_request {
    mw_arena *arena;
    const mw_api *api;
    const mw_operation *operation;
    const mw_node *given;   /* the caller's arguments */
    const mw_node **values; /* by the operation's parameters, with defaults; NULL for none */

    /* What mw_rest_request_write() makes of that. */
    mw_destination destination;
    mw_url url;
    mw_strings headers;
    mw_str body;
    mw_str carried;    /* the part of the query that the manifest supplies */
    mw_map owners;     /* see mw_rest_owner() */
    size_t name_bytes; /* of all the fields that styles have written */

    bool may_have_written; /* it was sent again, and the fate of an earlier attempt is unknown */
} mw_rest_request;

/* Check `arguments`, a JSON object, and write the first request. */
mcpw_status mw_rest_request_read(mw_rest_request *self, const char *arguments, mcpw_error **error);
/* Write the request again, after a change to `values`. */
mcpw_status mw_rest_request_write(mw_rest_request *self, mcpw_error **error);
/* Append all that is sent: the method, the URL, the headers and the body. */
void mw_rest_request_describe(mw_buf *out, const mw_rest_request *self);

/* The parameter or fixed value that has this name in that place, ignoring case; or NULL. */
const void *mw_rest_owner(const mw_rest_request *request, mw_param_place place, mw_str name);

/* The place in `values` of the parameter of that name, or NULL. */
const mw_node **mw_rest_value(const mw_rest_request *request, mw_str name);
/* Whether the caller gave a value other than null. */
bool mw_rest_is_given(const mw_rest_request *request, const char *name);
