/* The loopback address to which the browser comes back (RFC 8252 section 7.3). */
#pragma once

#include "core/io/listener.h"

enum {
    /* Browsers open connections that they never use, so the oldest makes room for a new one. */
    MW_CALLBACK_CONNECTIONS = 8
};

typedef struct mw_callback mw_callback;

typedef struct mw_callback_connection {
    mw_callback *callback;
    mw_stream *stream;
    size_t searched; /* for the end of the request */
} mw_callback_connection;

/* Starts as {0}, but for the first three members. */
struct mw_callback {
    const char *path;
    const char *state; /* a request without it is turned away, and changes nothing */
    /* Called once, after closing. `query.ptr` is NULL if memory ran out. */
    void (*on_return)(mw_callback *callback, mw_str query);
    mw_listener *listener;
    mw_callback_connection connections[MW_CALLBACK_CONNECTIONS];
    size_t accepted;
};

/* A `*port` of 0 is replaced by a free one. */
mcpw_status mw_callback_open(mw_callback *callback, mcpw_loop *loop, uint32_t *port,
                             mcpw_error **error);
/* Does nothing unless it is open. */
void mw_callback_close(mw_callback *callback);
