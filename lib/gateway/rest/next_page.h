/* What the headers of one page tell a caller who turns the pages. */
#pragma once

#include "gateway/rest/request.h"
#include "protocol/http/http.h"

/* Each may be NULL. */
typedef struct mw_next_page {
    const char *link;      /* as the API wrote it, so it may hold secrets */
    const char *arguments; /* those that lead there, such as `"page": 2` */
    const char *total;     /* the number of all items, unless they are all on this page */
} mw_next_page;

mw_next_page mw_next_page_of(const mw_rest_request *request, const mw_http_response *response);
