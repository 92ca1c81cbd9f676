/* Finds a running proxy by its id. Each proxy has a socket and a file of its servers' names. */
#pragma once

#include "clients/config/config.h"

typedef struct mw_proxy_files {
    const char *socket;
    const char *names;
} mw_proxy_files;

/* Choose the paths for a new proxy. This makes the folder and removes dead proxies' files. */
mcpw_status mw_proxy_files_place(mw_proxy_files *files, mw_arena *arena, const mcpw_context *ctx,
                                 const char *id, mcpw_error **error);
mcpw_status mw_proxy_files_announce(const mw_proxy_files *files, const char *const *servers,
                                    mcpw_error **error);
void mw_proxy_files_remove(const mw_proxy_files *files);

/* Fails with MCPW_ERR_CONNECTION unless that proxy is running. */
mcpw_status mw_proxy_files_find(mw_proxy_files *files, mw_arena *arena, const mcpw_context *ctx,
                                const char *id, mcpw_error **error);
/* Add an entry for each server of the proxy that the config's options name. */
mcpw_status mw_add_proxied(mcpw_config *config, mcpw_error **error);
