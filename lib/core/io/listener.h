/* Accepts connections from this machine, and hands each over as a stream. */
#pragma once

#include "core/io/stream.h"

typedef struct mw_listener mw_listener;
/* The callback owns `stream`, and may close the listener. */
typedef void (*mw_connection_fn)(void *data, mw_stream *stream);

/* Listen where only this user can connect (see local_socket.h). The caller removes the file. */
mcpw_status mw_listen_local(mw_listener **out, mcpw_loop *loop, const char *path,
                            mw_connection_fn on_connection, void *data, mcpw_error **error);
/* Listen on 127.0.0.1. A `*port` of 0 is replaced by a free one. */
mcpw_status mw_listen_loopback(mw_listener **out, mcpw_loop *loop, uint32_t *port,
                               mw_connection_fn on_connection, void *data, mcpw_error **error);
/* Accepts NULL. */
void mw_listener_close(mw_listener *listener);
