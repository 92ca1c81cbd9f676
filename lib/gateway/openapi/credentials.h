/* The user's credentials, matched with the security schemes of a document. */
#pragma once

#include "gateway/openapi/openapi.h"
#include "gateway/rest/api.h"

typedef struct mw_credentials {
    mw_list(struct mw_scheme *) schemes;
    mw_map by_name;             /* of `schemes` */
    mw_credential_list headers; /* those that no scheme names, which go with every request */
} mw_credentials;

/* `given` holds "Name: value". The values are masked in all that `api` answers. */
mcpw_status mw_credentials_read(mw_credentials *out, mw_api *api, mw_openapi *document,
                                const char *const *given, mcpw_error **error);
/* Set the credentials and the advice of `out`. `requirements` is a `security` array, or NULL. */
void mw_credentials_choose(mw_destination *out, mw_arena *arena, const mw_credentials *self,
                           const mw_node *requirements);
