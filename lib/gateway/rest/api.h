/* The API behind a manifest, with the variables and credentials of this machine. */
#pragma once

#include "core/io/loop.h"
#include "gateway/rest/manifest.h"

typedef struct mw_api {
    mw_arena arena;
    mcpw_loop *loop;
    const mcpw_context *ctx;
    mw_manifest manifest;
    const char *const *environment;
    const char *directory;
    mw_secrets credentials;
} mw_api;

/* `text` with its variables. MCPW_ERR_NOT_FOUND names the first that is unset or empty. */
mcpw_status mw_api_expand(const char **out, mw_arena *arena, const mw_api *api, mw_str text,
                          mcpw_error **error);
/* Fill `credentials` with those of all operations, since one may echo those of another. */
void mw_api_learn_credentials(mw_api *api);

/* The most that one result holds. Written as a JSON string, it must still fit in a message. */
static inline size_t mw_api_most_bytes(const mw_api *api)
{
    return api->ctx->max_message_bytes / 4;
}
