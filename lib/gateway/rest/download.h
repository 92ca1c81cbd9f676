/* The body of a response, as a verified file. */
#pragma once

#include "core/os/incoming.h"
#include "gateway/rest/request.h"
#include "protocol/http/http.h"

#include <sha2.h>

/* Starts with `request` alone. Its owner cleans up `file`. */
typedef struct mw_download {
    const mw_rest_request *request;
    const char *folder;
    mw_incoming file;
    SHA2_CTX hash;
    uint64_t bytes;
} mw_download;

/* Call this before each attempt. */
mcpw_status mw_download_begin(mw_download *self, mcpw_error **error);
mcpw_status mw_download_add(mw_download *self, mw_str bytes, mcpw_error **error);
/* Whether what came with a 2xx status is the file, and all of it. */
bool mw_download_is_whole(const mw_download *self, const mw_http_response *response);
/* Verify the file and name it. `summary` is a JSON object. */
mcpw_status mw_download_finish(mw_str *summary, mw_download *self, const mw_http_response *response,
                               mcpw_error **error);
