/* Connecting to a source of tools, and what to say when that fails. */
#include "gateway/connect/connect.h"

#include "clients/config/config.h"
#include "core/base/error.h"
#include "gateway/connect/api_server.h"
#include "gateway/connect/behind_proxy.h"
#include "gateway/connect/signin_entry.h"

mcpw_status mcpw_client_open(mcpw_client **out, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                             const mcpw_client_options *options, mcpw_error **error)
{
    *out = NULL;
    mcpw_endpoint ours;
    MW_TRY(mw_options_copy(&ours, sizeof ours, endpoint, error));
    endpoint = &ours;
    MW_TRY(mw_loop_claim(loop, error));
    mw_transport *transport = NULL;
    if (mw_api_file(endpoint))
        MW_TRY(mw_api_server_open(&transport, loop, endpoint, error));
    else if (endpoint->tools_file)
        MW_TRY(mw_saved_list_open(&transport, loop, endpoint->tools_file, error));
    else if (endpoint->proxy)
        MW_TRY(mw_behind_proxy_open(&transport, loop, endpoint->proxy, error));
    else
        return mw_client_open_server(out, loop, endpoint, options, error);
    return mw_client_open_on(out, loop, transport, endpoint, options, error);
}

const char *mw_next_step(mw_arena *arena, const mcpw_config *config, const mcpw_entry *entry,
                         const mcpw_error *cause, mcpw_client *client)
{
    const char *log = client ? mcpw_client_stderr(client) : NULL;
    if (cause->status == MCPW_ERR_AUTH)
        return mw_login_hint(arena, config, entry, cause, client);
    if (log && *log && cause->status != MCPW_ERR_REMOTE)
        return mw_format(arena, "its stderr ends with:\n%s", log);
    return mw_strdup(arena, cause->hint);
}
