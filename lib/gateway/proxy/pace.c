/* A side that reads slowly makes the other side wait, as a pipe between the two would. */
#include "gateway/proxy/internal.h"

#include "protocol/rpc/peer.h"

void mw_pace_review(void *data)
{
    mcpw_proxy *proxy = data;
    if (!proxy->server)
        return;
    bool is_client_behind = mw_server_backlog(proxy->server) == MW_BACKLOG_HIGH;
    bool is_server_behind = false;
    mw_each_upstream(upstream, proxy) {
        mw_transport *transport =
            upstream->client ? mw_client_peer(upstream->client)->transport : NULL;
        mw_transport_pause(transport, is_client_behind);
        is_server_behind |= mw_transport_backlog(transport) == MW_BACKLOG_HIGH;
    }
    /* With several servers, one that is stuck must not keep the client from the others. */
    mw_server_pause(proxy->server, is_server_behind && proxy->upstream_count == 1);
}
