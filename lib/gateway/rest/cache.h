/* Results of versioned reads, on disk. It is best effort: a failure is a miss. */
#pragma once

#include "gateway/rest/request.h"
#include "protocol/http/http.h"

/* The file for this request; NULL unless the caller gave every argument of `cacheKey`. */
const char *mw_cache_entry(const mw_rest_request *request);
/* If this request writes, no entry so far for its origin is used again. */
void mw_cache_note_write(const mw_rest_request *request);
/* Whether a response is final, whole, no error and allowed to be stored. Ask of every page. */
bool mw_cache_may_keep(const mw_http_response *response);
bool mw_cache_get(mw_str *result, const mw_rest_request *request, const char *entry);
void mw_cache_put(const mw_rest_request *request, const char *entry, mw_str result);
