/* Choosing the transport for an endpoint, and what all transports share. */
#include "protocol/rpc/transport.h"

#include "core/base/error.h"
#include "protocol/rpc/local.h"
#include "protocol/rpc/remote.h"

const mcpw_error mw_no_memory = {.status = MCPW_ERR_MEMORY, .message = "out of memory"};
const mcpw_error mw_closed_by_other_side = {.status = MCPW_ERR_CONNECTION,
                                            .message = "the other side closed the connection"};

mcpw_status mw_fail_too_large(mcpw_error **error, const char *what, size_t limit)
{
    mw_error_set(error, MCPW_ERR_LIMIT, "%s is larger than the limit of %zu bytes", what, limit);
    mw_error_hint(error, "have the server send less at a time, or raise `max_message_bytes`");
    return MCPW_ERR_LIMIT;
}

static mcpw_status open_any(mw_transport **out, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                            mcpw_error **error)
{
    MW_TRY(mw_check_cancelled(mw_loop_context(loop), error));
    if (endpoint->tools_file || endpoint->manifest || endpoint->openapi || endpoint->proxy)
        return mw_fail(error, MCPW_ERR_UNSUPPORTED, "only an MCP client can open such an endpoint");
    if (endpoint->channel && !endpoint->argv && !endpoint->url)
        return mw_channel_open(out, loop, endpoint->channel, error);
    if (endpoint->channel || !endpoint->argv == !endpoint->url)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "an endpoint needs either a command or a URL");
    mcpw_transport kind = endpoint->transport;
    bool wants_url = kind == MCPW_TRANSPORT_HTTP || kind == MCPW_TRANSPORT_SSE;
    if (endpoint->argv && (kind == MCPW_TRANSPORT_AUTO || kind == MCPW_TRANSPORT_STDIO))
        return mw_local_open(out, loop, endpoint, error);
    if (endpoint->url && (kind == MCPW_TRANSPORT_AUTO || wants_url))
        return mw_remote_open(out, loop, endpoint, error);
    return mw_fail(error, MCPW_ERR_ARGUMENT, "this transport does not work with a %s",
                   endpoint->url ? "URL" : "command");
}

mcpw_status mw_transport_open(mw_transport **out, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                              mcpw_error **error)
{
    *out = NULL;
    mw_auto(mcpw_error) *cause = NULL;
    if (open_any(out, loop, endpoint, &cause) == MCPW_OK)
        return MCPW_OK;
    mw_auto(mw_journal) journal = {0};
    mw_journal_learn(&journal, loop, endpoint);
    return mw_journal_fail(&journal, error, cause);
}

void mw_transport_close(mw_transport *transport)
{
    if (!transport)
        return;
    transport->receiver = NULL;
    transport->ops->close(transport);
}

void mw_transport_pause(mw_transport *transport, bool is_paused)
{
    if (transport && transport->ops->pause)
        transport->ops->pause(transport, is_paused);
}

mw_backlog mw_transport_backlog(const mw_transport *transport)
{
    return transport && transport->ops->backlog ? transport->ops->backlog(transport)
                                                : MW_BACKLOG_NONE;
}

void mw_transport_report_backlog(const mw_transport *transport)
{
    const mw_receiver *receiver = transport ? transport->receiver : NULL;
    if (receiver && receiver->on_backlog)
        receiver->on_backlog(receiver->backlog_data);
}
