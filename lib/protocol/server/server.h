/* What a proxy needs of a server beyond <mcpw/server.h>. JSON that is passed here is trusted. */
#pragma once

#include "core/doc/node.h"
#include "protocol/rpc/definer.h"
#include "protocol/rpc/reply.h"

#include <mcpw/server.h>

MW_DEFINE_AUTO(mcpw_server, mcpw_server_free)

/* Each gets the `data` of the options, and may be NULL. */
typedef struct mw_server_hooks {
    /* Gets each request in place of the server, and may use mw_request_serve_builtin(). */
    mcpw_request_fn intercept;
    /* mw_server_watched() has changed. */
    void (*on_watch)(void *data);
    /* The client has left. The server may be freed here. */
    void (*on_done)(void *data);
    /* The client has hung up or stopped reading. The server goes on until mw_server_finish(). */
    void (*on_leave)(void *data);
    /* mw_server_backlog() has become high, or is so no longer. */
    void (*on_backlog)(void *data);
} mw_server_hooks;

/* Takes `transport`, also on failure. */
mcpw_status mw_server_start_on(mcpw_server *server, mw_transport *transport, mcpw_error **error);
void mw_server_set_hooks(mcpw_server *server, const mw_server_hooks *hooks);
/* The tools that are added are outlines, which `definer` completes. It must outlive the server. */
void mw_server_set_definer(mcpw_server *server, mw_definer *definer);
/* Replace what the server says of itself. A `ptr` of NULL leaves out, or keeps `info`. */
mcpw_status mw_server_describe(mcpw_server *server, mw_str info, mw_str instructions,
                               mw_str capabilities, mcpw_error **error);
/* The URIs of the resources whose updates the client wants. */
mw_strings mw_server_watched(const mcpw_server *server, mw_arena *arena);
mcpw_status mw_server_tell(mcpw_server *server, const char *method, mw_str params,
                           mcpw_error **error);
mw_backlog mw_server_backlog(const mcpw_server *server);
/* Stop reading from the client, or go on. */
void mw_server_pause(mcpw_server *server, bool is_paused);
/* End the session from the loop, and cancel what is open. */
void mw_server_finish(mcpw_server *server);
/* End the session, so that mcpw_server_run() fails with `cause`. */
void mw_server_fail(mcpw_server *server, const mcpw_error *cause);

/*
 * Ask the client. A modern one can be asked only through a `request`, whose end drops the handler;
 * a legacy one needs none. `ticket` may be NULL.
 */
mcpw_status mw_server_ask(mcpw_server *server, mcpw_request *request, const char *method,
                          mw_str params, mw_handler handler, int64_t *ticket, mcpw_error **error);
/* Take a question back, and drop its handler. */
void mw_server_withdraw(mcpw_server *server, int64_t ticket);

/* If the server itself knows the method, such as `ping`, handle the request and return true. */
bool mw_request_serve_builtin(mcpw_request *request);

/* These live as long as the request, and are one level deep. */
const mw_node *mw_request_params(const mcpw_request *request);
const mw_node *mw_request_meta(const mcpw_request *request);
/* The client's capabilities, as this request or the handshake gave them. */
const mw_node *mw_request_capabilities(const mcpw_request *request);
mw_arena *mw_request_arena(mcpw_request *request);
bool mw_request_is_modern(const mcpw_request *request);

/* Pass on the params of a progress notification, under the token that the client now expects. */
void mw_request_relay_progress(mcpw_request *request, const mw_node *params);

/* Each of these ends the request. */
void mw_request_reply(mcpw_request *request, mw_str json, bool is_error);
/* With a result, or with an error if the buffer has failed. */
void mw_request_reply_with(mcpw_request *request, const mw_buf *result);
void mw_request_reply_text(mcpw_request *request, mw_str text, bool failed);
void mw_request_refuse(mcpw_request *request, int code, const char *format, ...) MW_PRINTF(3, 4);
void mw_request_refuse_method(mcpw_request *request);
void mw_request_fail_memory(mcpw_request *request);
