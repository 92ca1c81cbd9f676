/**
 * @file
 * Signing in to remote servers with OAuth.
 *
 * Every client sends the stored token of its server and refreshes it, unless the endpoint has an
 * Authorization header. Nobody is sent to a browser without an `open_url`: the request fails with
 * MCPW_ERR_AUTH instead. Tokens are kept in the context's state folder, and are never handed out.
 */
#ifndef MCPW_OAUTH_H
#define MCPW_OAUTH_H

#include <mcpw/client.h>
#include <mcpw/config.h>

MCPW_BEGIN_DECLS

/** What a login or a logout did. It holds no secrets. */
typedef struct mcpw_access {
    const char *server; /**< The entry's name. */
    const char *issuer; /**< NULL after a logout that found nothing to forget. */
    const char *scope;  /**< NULL if none was named. */
    bool signed_in;
    bool revoked; /**< The issuer confirmed the logout. */
} mcpw_access;

/**
 * Sign in to the remote entry named `server` (NULL: the only one), and store the tokens. Blocks
 * until the user is done or the context is cancelled. `options` must have an `open_url`.
 *
 * MCPW_ERR_UNTRUSTED, with nothing contacted, for a project's entry that was not agreed to;
 * MCPW_ERR_AUTH if the issuer or the user refuses.
 */
MCPW_API mcpw_status mcpw_login(mcpw_access **out, mcpw_config *config, const char *server,
                                const mcpw_oauth_options *options, mcpw_error **error);

/** Forget that entry's tokens, if any, and ask their issuer to revoke them. Blocks. */
MCPW_API mcpw_status mcpw_logout(mcpw_access **out, mcpw_config *config, const char *server,
                                 mcpw_error **error);

MCPW_API void mcpw_access_free(mcpw_access *access);

MCPW_END_DECLS

#endif
