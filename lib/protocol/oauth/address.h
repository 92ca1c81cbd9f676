/* Which URLs a sign-in may use, and their parts. */
#pragma once

#include "protocol/http/url.h"

#define MW_RESOURCE_METADATA "/.well-known/oauth-protected-resource"
#define MW_ISSUER_METADATA "/.well-known/oauth-authorization-server"

typedef struct mw_address {
    mw_url url;
    const char *root;  /* "https://host", as it was written but without a user */
    const char *path;  /* without a final slash */
    const char *query; /* with its ?, or empty */
} mw_address;

/*
 * Accept https, or http on loopback. A URL that was learned through `server` (may be NULL) may be
 * on loopback only if that is too. `what` names the URL in errors.
 */
mcpw_status mw_address_parse(mw_address *address, mw_arena *arena, const char *text,
                             const mw_address *server, const char *what, mcpw_error **error);

/* Set the other fields from `url`, whatever its scheme. */
void mw_address_split(mw_address *address, mw_arena *arena);

/* Whether `inner` is `outer`, or below it. */
bool mw_address_covers(const mw_address *outer, const mw_address *inner);
