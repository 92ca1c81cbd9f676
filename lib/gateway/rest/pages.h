/* Following the pages of a list, and joining them into one JSON value. */
#pragma once

#include "gateway/rest/join.h"
#include "gateway/rest/request.h"
#include "protocol/http/http.h"

/* Starts with `request` alone. */
typedef struct mw_pages {
    mw_rest_request *request;
    mw_list(mw_rest_page) taken;
    int64_t item_count;
    size_t bytes;
    mw_map seen;
    const char *resume; /* how the caller can go on from here, or NULL */
    const char *note;   /* says why the list is not whole; NULL if it is */
} mw_pages;

/* Take a page. True if `request` now asks for the next one. A first page may be refused. */
bool mw_pages_add(mw_pages *self, const mw_http_response *response);
/* End the list early, at a page that gave this `response` or else `error`. */
void mw_pages_fail(mw_pages *self, const mw_http_response *response, const mcpw_error *error);
/* The pages that were taken. */
mw_str mw_pages_join(const mw_pages *self);
