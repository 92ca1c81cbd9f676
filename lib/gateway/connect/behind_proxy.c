/* Reaching a server through the socket of a running proxy. */
#include "gateway/connect/behind_proxy.h"

#include "clients/config/proxied.h"
#include "core/doc/writer.h"
#include "core/io/stream.h"
#include "core/os/local_socket.h"
#include "protocol/rpc/transport.h"

mcpw_status mw_behind_proxy_open(mw_transport **out, mcpw_loop *loop, const char *address,
                                 mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_transport) *transport = NULL;
    mw_str server = mw_cstr(address);
    mw_str id = server;
    (void)mw_split(&server, '/', &id);
    mw_auto(mw_buf) choice = {0};
    mw_put_object(&choice, NULL) {
        mw_put_string(&choice, "jsonrpc", "2.0");
        mw_put_string(&choice, "method", MW_CHOICE_METHOD);
        mw_put_object(&choice, "params")
            mw_put_text(&choice, "server", server);
    }
    MW_TRY(mw_buf_status(&choice, error));
    mw_proxy_files files;
    int fd = -1;
    MW_TRY(mw_proxy_files_find(&files, &arena, mw_loop_context(loop), mw_str_dup(&arena, id).ptr,
                               error));
    MW_TRY(mw_local_connect(&fd, files.socket, error));
    mw_stream *stream = NULL;
    MW_TRY(mw_stream_open(&stream, loop, &fd, error));
    MW_TRY(mw_stream_transport_open(&transport, loop, stream, error));
    MW_TRY(transport->ops->send(transport, &(mw_message){.bytes = mw_buf_str(&choice)}, error));
    *out = mw_take(&transport);
    return MCPW_OK;
}
