/* A channel is a queue that any thread fills, and that its transport empties from the loop. */
#include "protocol/rpc/transport.h"

#include "core/base/error.h"

#include <stdlib.h>
#include <uv.h>

typedef struct queued_message {
    mw_link link;
    size_t len;
    char json[];
} queued_message;

typedef struct connection {
    mw_transport transport;
    mcpw_channel *channel;
    mw_notifier arrival;
    bool is_paused;
    bool has_reported_end;
} connection;

struct mcpw_channel {
    mcpw_channel_options options;
    uv_mutex_t lock; /* for all that follows */
    connection *connection;
    mw_link queue;
    size_t queued_bytes;
    size_t limit;
    bool was_opened;
    bool has_ended;
};

mcpw_status mcpw_channel_new(mcpw_channel **out, const mcpw_channel_options *options,
                             mcpw_error **error)
{
    *out = NULL;
    mcpw_channel_options chosen;
    MW_TRY(mw_options_copy(&chosen, sizeof chosen, options, error));
    if (!chosen.send)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "`send` is NULL");
    mcpw_channel *channel = malloc(sizeof *channel);
    if (!channel)
        return mw_fail_memory(error);
    *channel = (mcpw_channel){.options = chosen, .limit = MW_DEFAULT_MESSAGE_BYTES};
    if (uv_mutex_init(&channel->lock) < 0) {
        free(channel);
        return mw_fail_memory(error);
    }
    mw_links_init(&channel->queue);
    *out = channel;
    return MCPW_OK;
}

void mcpw_channel_free(mcpw_channel *channel)
{
    if (!channel)
        return;
    mw_each_linked(queued_message, message, &channel->queue, link)
        free(message);
    uv_mutex_destroy(&channel->lock);
    free(channel);
}

static void wake_and_unlock(mcpw_channel *channel)
{
    if (channel->connection)
        mw_notify(&channel->connection->arrival, 0);
    uv_mutex_unlock(&channel->lock);
}

static mcpw_status enqueue(mcpw_channel *channel, const char *json, size_t len, mcpw_error **error)
{
    if (channel->has_ended)
        return mw_fail(error, MCPW_ERR_CONNECTION, "the channel has ended");
    if (len > channel->limit || channel->queued_bytes > channel->limit - len)
        return mw_fail_too_large(error, "what waits in the channel", channel->limit);
    queued_message *message = malloc(sizeof *message + len + 1);
    if (!message)
        return mw_fail_memory(error);
    message->len = len;
    memcpy(message->json, json, len);
    message->json[len] = '\0';
    mw_link_insert(&channel->queue, &message->link);
    channel->queued_bytes += len;
    return MCPW_OK;
}

mcpw_status mcpw_channel_receive(mcpw_channel *channel, const char *json, size_t len,
                                 mcpw_error **error)
{
    if (!json)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "`json` is NULL");
    uv_mutex_lock(&channel->lock);
    mcpw_status status = enqueue(channel, json, len, error);
    wake_and_unlock(channel);
    return status;
}

void mcpw_channel_end(mcpw_channel *channel)
{
    uv_mutex_lock(&channel->lock);
    channel->has_ended = true;
    wake_and_unlock(channel);
}

/* Each turn of the loop delivers one message, so that a busy sender cannot hold it up. */
static void deliver(mw_notifier *notifier, MW_UNUSED unsigned number)
{
    connection *self = MW_CONTAINER(notifier, connection, arrival);
    mcpw_channel *channel = self->channel;
    mw_receiver *receiver = self->transport.receiver;
    if (self->is_paused || self->has_reported_end)
        return;
    uv_mutex_lock(&channel->lock);
    mw_link *first = mw_links_first(&channel->queue);
    queued_message *message = first ? MW_CONTAINER(first, queued_message, link) : NULL;
    if (message) {
        mw_link_remove(first);
        channel->queued_bytes -= message->len;
        if (channel->has_ended || mw_links_first(&channel->queue))
            mw_notify(notifier, 0);
    }
    self->has_reported_end = !message && channel->has_ended;
    uv_mutex_unlock(&channel->lock);

    if (message)
        (void)receiver->on_message(receiver, message->json, message->len, NULL);
    else if (self->has_reported_end && receiver->on_hang_up)
        receiver->on_hang_up(receiver);
    else if (self->has_reported_end)
        receiver->on_failure(receiver, NULL, &mw_closed_by_other_side, MW_FAILURE_FINAL);
    free(message);
}

static mcpw_status send_message(mw_transport *transport, const mw_message *message,
                                mcpw_error **error)
{
    const mcpw_channel_options *host =
        &MW_CONTAINER(transport, connection, transport)->channel->options;
    if (!host->send(host->data, message->bytes.ptr, message->bytes.len))
        return mw_fail(error, MCPW_ERR_CONNECTION, "the channel could not send a message");
    return MCPW_OK;
}

static void pause_delivery(mw_transport *transport, bool is_paused)
{
    connection *self = MW_CONTAINER(transport, connection, transport);
    if (self->is_paused && !is_paused)
        mw_notify(&self->arrival, 0);
    self->is_paused = is_paused;
}

/* deliver() does not look at the connection after it has called the receiver. */
static void close_connection(mw_transport *transport)
{
    connection *self = MW_CONTAINER(transport, connection, transport);
    mcpw_channel *channel = self->channel;
    uv_mutex_lock(&channel->lock);
    channel->connection = NULL;
    channel->has_ended = true;
    uv_mutex_unlock(&channel->lock);
    mw_notifier_stop(&self->arrival);
    free(self);
    if (channel->options.close)
        channel->options.close(channel->options.data);
}

mcpw_status mw_channel_open(mw_transport **out, mcpw_loop *loop, mcpw_channel *channel,
                            mcpw_error **error)
{
    static const mw_transport_ops ops = {
        .send = send_message, .close = close_connection, .pause = pause_delivery};
    if (!channel || channel->was_opened)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "each connection needs a channel of its own");
    connection *self = malloc(sizeof *self);
    if (!self)
        return mw_fail_memory(error);
    *self = (connection){.transport.ops = &ops, .channel = channel};
    mw_notifier_start(&self->arrival, loop, deliver);
    uv_mutex_lock(&channel->lock);
    channel->was_opened = true;
    channel->connection = self;
    channel->limit = mw_loop_context(loop)->max_message_bytes;
    wake_and_unlock(channel);
    *out = &self->transport;
    return MCPW_OK;
}
