/**
 * @file
 * A transport of your own, such as a WebSocket or a queue between threads.
 *
 * A channel carries whole JSON-RPC messages for one connection. You supply `send`, and feed what
 * arrives to mcpw_channel_receive(). A client or a peer takes it as the `channel` of its endpoint,
 * and a server or a proxy takes it in mcpw_server_start_channel().
 */
#ifndef MCPW_TRANSPORT_H
#define MCPW_TRANSPORT_H

#include <mcpw/endpoint.h>

MCPW_BEGIN_DECLS

/**
 * The callbacks run on the thread of the connection's loop. Of the library, they may call only
 * mcpw_channel_receive() and mcpw_channel_end().
 */
typedef struct mcpw_channel_options {
    size_t size;
    /** Pass on one message, which ends in NUL and is valid during the call. False is a failure. */
    bool (*send)(void *data, const char *json, size_t len);
    /** The connection was freed or cancelled, and no callback follows. May be NULL. */
    void (*close)(void *data);
    void *data;
} mcpw_channel_options;

MCPW_API mcpw_status mcpw_channel_new(mcpw_channel **out, const mcpw_channel_options *options,
                                      mcpw_error **error);
/** A channel must outlive its connection. */
MCPW_API void mcpw_channel_free(mcpw_channel *channel);

/**
 * Queue a copy of one message for the loop. Safe from any thread, also before the connection opens.
 * MCPW_ERR_LIMIT if more than `max_message_bytes` would be waiting, and MCPW_ERR_CONNECTION once
 * the channel has ended or its connection is closed.
 */
MCPW_API mcpw_status mcpw_channel_receive(mcpw_channel *channel, const char *json, size_t len,
                                          mcpw_error **error);
/** Say that nothing more will arrive. What is queued is still delivered. Safe from any thread. */
MCPW_API void mcpw_channel_end(mcpw_channel *channel);

MCPW_END_DECLS

#endif
