/* The proxies and the certificate authorities with which a request is made. */
#pragma once

#include "core/os/context.h"

/* Each text may be NULL. A proxy's URL may hold a password. */
typedef struct mw_network {
    const char *https_proxy;
    const char *http_proxy;
    const char *no_proxy;
    bool proxies_loopback;
    const char *ca_file;       /* replaces the system's file of authorities */
    const char *ca_folder;     /* replaces the system's folder */
    const char *extra_ca_file; /* adds to both */
    mw_str only_authorities;   /* PEM text, which replaces all three unless it is empty */
} mw_network;

/*
 * What the context's variables say, or those of `environment`, which win and may be NULL. The
 * result borrows from both. A relative path starts at the context's folder.
 */
mw_network mw_network_of(const mcpw_context *ctx, const char *const *environment);
mw_network mw_network_copy(mw_arena *arena, mw_network network);
