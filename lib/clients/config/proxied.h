/* Finding a running proxy by its id: a socket, and beside it the names of its servers. */
#pragma once

#include "clients/config/config.h"

typedef struct mw_proxy_files {
    const char *socket;
    const char *names;
} mw_proxy_files;

/* Where a new proxy puts them. Makes the folder, and clears it of what dead proxies left. */
mcpw_status mw_proxy_files_place(mw_proxy_files *files, mw_arena *arena, const mcpw_context *ctx,
                                 const char *id, mcpw_error **error);
mcpw_status mw_proxy_files_announce(const mw_proxy_files *files, const char *const *servers,
                                    mcpw_error **error);
void mw_proxy_files_remove(const mw_proxy_files *files);

/* MCPW_ERR_CONNECTION unless that proxy is running. */
mcpw_status mw_proxy_files_find(mw_proxy_files *files, mw_arena *arena, const mcpw_context *ctx,
                                const char *id, mcpw_error **error);
/* Add an entry for each server of the proxy that the config's options name. */
mcpw_status mw_add_proxied(mcpw_config *config, mcpw_error **error);
