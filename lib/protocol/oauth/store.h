/*
 * The stored grants: one private file for each server URL, bound to the issuer that made it.
 * Files are replaced atomically, so reading needs no lock; changing one does.
 */
#pragma once

#include "core/os/context.h"
#include "protocol/oauth/address.h"

/* A grant holds all that a refresh needs. Every member is NULL if nothing is stored. */
typedef struct mw_grant {
    const char *resource;
    const char *issuer;
    /* The address that led to metadata in the name of `issuer`, if it is not that issuer's own. */
    const char *issuer_source;
    bool assumes_pkce;
    bool refreshes_without_resource;
    const char *token_endpoint;
    const char *revocation_endpoint;
    const char *client_id;
    const char *client_secret;
    const char *auth_method;
    bool is_preconfigured;
    const char *redirect; /* a preconfigured client's redirect URI, without its port */
    uint32_t port;        /* that port, or 0 for any */
    const char *access_token;
    const char *refresh_token;
    const char *scope;
    const char *wanted_scope; /* a scope that the server has asked for since the sign-in */
} mw_grant;

mcpw_status mw_store_path(const char **out, mw_arena *arena, const mcpw_context *ctx,
                          const mw_address *server, mcpw_error **error);
/* A damaged file counts as none. MCPW_ERR_UNSUPPORTED for one of a newer version. */
mcpw_status mw_store_read(mw_grant *grant, mw_arena *arena, const char *path, mcpw_error **error);
/* As mw_lock_try(). Read the grant again once the lock is held. */
mcpw_status mw_store_lock(int *fd, const char *path, mcpw_error **error);
mcpw_status mw_store_write(const mw_grant *grant, const char *path, mcpw_error **error);
