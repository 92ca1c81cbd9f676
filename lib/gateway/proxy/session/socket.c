/*
 * The socket of code mode, where each connection becomes a session with one server.
 * gateway/connect/behind_proxy.c is the other end.
 */
#include "gateway/proxy/session/internal.h"

#include "clients/config/proxied.h"
#include "core/io/listener.h"
#include "core/os/file.h"
#include "core/os/process.h"
#include "core/os/random.h"
#include "core/shell/shell.h"
#include "protocol/rpc/transport.h"

#include <inttypes.h>

struct mw_shell_socket {
    mw_arena arena;
    mcpw_proxy *proxy;
    const char *id;
    mw_proxy_files files;
    mw_listener *listener;
};

static void on_connection(void *data, mw_stream *stream)
{
    mcpw_proxy *proxy = data;
    mw_transport *transport = NULL;
    mw_session *session = calloc(1, sizeof *session);
    if (session &&
        (mw_session_init(session, proxy, NULL) != MCPW_OK ||
         mw_stream_transport_open(&transport, proxy->loop, mw_take(&stream), NULL) != MCPW_OK ||
         mw_server_start_on(session->server, transport, NULL) != MCPW_OK))
        mw_session_free(session);
    mw_stream_close(stream);
}

void mw_shell_socket_close(mw_shell_socket *self)
{
    if (!self)
        return;
    mw_each_linked(mw_session, session, &self->proxy->sessions, link)
        if (session->is_shell)
            mw_session_free(session);
    if (self->listener)
        mw_proxy_files_remove(&self->files);
    mw_listener_close(self->listener);
    mw_arena_cleanup(&self->arena);
}

MW_DEFINE_AUTO(mw_shell_socket, mw_shell_socket_close)

static mcpw_status open_socket(mcpw_proxy *proxy, mcpw_error **error)
{
    mw_arena arena = {0};
    mw_auto(mw_shell_socket) *self = mw_new(&arena, mw_shell_socket);
    if (!self)
        return mw_fail_memory(error);
    *self = (mw_shell_socket){.arena = arena, .proxy = proxy};

    uint32_t number = 0;
    mw_strings names = {0};
    mw_each(upstream, &proxy->pool.servers)
        mw_push(&self->arena, &names, upstream->listed.name);
    MW_TRY(mw_random(&number, sizeof number, error));
    self->id = mw_format(&self->arena, "%08" PRIx32, number);
    MW_TRY(mw_proxy_files_place(&self->files, &self->arena, proxy->ctx, self->id, error));
    MW_TRY(mw_listen_local(&self->listener, proxy->loop, self->files.socket, on_connection, proxy,
                           error));
    MW_TRY(mw_proxy_files_announce(&self->files, mw_strv(&names), error));
    proxy->socket = mw_take(&self);
    return MCPW_OK;
}

void mw_shell_socket_explain(mw_session *session, mcpw_request *request)
{
    mcpw_proxy *proxy = session->proxy;
    mw_auto(mcpw_error) *error = NULL;
    if (!proxy->socket && open_socket(proxy, &error) != MCPW_OK) {
        mw_request_fail_with(request, error);
        return;
    }
    mw_arena *arena = mw_request_arena(request);
    mw_auto(mw_buf) command = {0};
    /* Git Bash would drop backslashes, and every shell of Windows takes slashes. */
    const char *program = proxy->options.command;
    if (mw_path_is_absolute(program))
        program = mw_path_resolve(arena, NULL, program);
    mw_shell_add_word(&command, mw_cstr(program), MW_SHELL_NATIVE);
    const char *mcpw = mw_buf_keep(arena, &command).ptr;
    const char *id = proxy->socket->id;
    mw_auto(mw_buf) text = {0};
    mw_buf_printf(
        &text,
        "Run these in your shell%s:\n"
        "%s tools --proxy %s --search 'what you want to do'\n"
        "%s tools --proxy %s SERVER[.TOOL]  # its tools and instructions, or one in full\n"
        "%s call --proxy %s SERVER.TOOL --key=value\n"
        "call prints all of a result: pipe it to jq, grep or another call's --key@=-\n"
        "To read one that may be long, put --result-budget 2000 before SERVER.TOOL. The last line "
        "then names a file with all of it: %s ref FILE --path a[0].b, --range -20, --match REGEX "
        "or "
        "--sql 'select count(*) from t'\nServers:",
        *mcpw == '"' ? " (in PowerShell, after &)" : "", mcpw, id, mcpw, id, mcpw, id, mcpw);
    mw_each(upstream, &proxy->pool.servers)
        mw_buf_printf(&text, "%s %s", upstream == proxy->pool.servers.items ? "" : ",",
                      upstream->listed.name);
    mcpw_request_reply_text(request, mw_buf_keep(arena, &text).ptr, false);
}
