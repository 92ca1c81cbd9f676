/* What an API said, as the result of a tool. Every result is written here, and masked. */
#pragma once

#include "gateway/rest/request.h"
#include "protocol/http/http.h"

/* Whether the API did what it was asked to. */
bool mw_rest_succeeded(const mw_rest_request *request, const mw_http_response *response);
/* Whether a body tells of a failure, whatever its status, as GraphQL and Slack do. */
bool mw_rest_reports_error(const mw_node *body);

/* These return a `tools/call` result. A `note`, if there is one, is a second block. */
mw_str mw_rest_answer(const mw_rest_request *request, const mw_http_response *response,
                      const char *note);
mw_str mw_rest_answer_json(const mw_rest_request *request, mw_str json, const char *note);
mw_str mw_rest_answer_failure(const mw_rest_request *request, const char *reason);

/* One line on why `response` or else `error` is a failure, and what to do about it. */
const char *mw_rest_explain(const mw_rest_request *request, const mw_http_response *response,
                            const mcpw_error *error);
