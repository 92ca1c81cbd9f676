/* The API behind a manifest or a document, with the variables and credentials of this machine. */
#pragma once

#include "core/io/loop.h"
#include "gateway/rest/manifest.h"
#include "protocol/http/url.h"

typedef struct mw_credential {
    mw_param_place place; /* a header, the query or a cookie */
    const char *name;
    const char *value; /* not yet escaped for a query */
} mw_credential;

typedef mw_list(mw_credential) mw_credential_list;

/* Where a request goes, and what it carries to be let in. */
typedef struct mw_destination {
    mw_str base; /* without a slash at its end */
    mw_credential_list credentials;
    const char *advice; /* what to do about a 401 or a 403, or NULL */
} mw_destination;

typedef struct mw_api mw_api;
typedef mcpw_status mw_destination_fn(mw_destination *out, mw_arena *arena, const mw_api *api,
                                      const mw_operation *operation, mcpw_error **error);

struct mw_api {
    mw_arena arena;
    mcpw_loop *loop;
    const mcpw_context *ctx;
    mw_manifest manifest;
    const char *const *environment;
    const char *directory;
    mw_secrets credentials;
    /* Only the API of an OpenAPI document has these. */
    mw_destination_fn *find_destination;
    struct mw_security *security;
};

/* Fails if there is no base URL, or if a credential must not go there. */
mcpw_status mw_api_destination(mw_destination *out, mw_arena *arena, const mw_api *api,
                               const mw_operation *operation, mcpw_error **error);
/* Parse a base URL, and drop the slashes at its end. An error calls it `what`. */
mcpw_status mw_base_url_parse(mw_url *out, mw_arena *arena, const char *text, const char *what,
                              mcpw_error **error);

/* `text` with its variables. MCPW_ERR_NOT_FOUND names the first that is unset or empty. */
mcpw_status mw_api_expand(const char **out, mw_arena *arena, const mw_api *api, mw_str text,
                          mcpw_error **error);
/* Fill `credentials` with those of all operations, since one may echo those of another. */
void mw_api_learn_credentials(mw_api *api);
/* Add a credential that the user gave as it is, such as "Bearer x", in each of its forms. */
void mw_api_learn_secret(mw_api *api, mw_str value);
/* The same for the "user:password" of a URL, if it has one. */
void mw_api_learn_user_info(mw_api *api, mw_str url);

/* The most that one result holds. Written as a JSON string, it must still fit in a message. */
static inline size_t mw_api_most_bytes(const mw_api *api)
{
    return api->ctx->max_message_bytes / 4;
}
