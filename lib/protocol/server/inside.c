/* A server inside this process: two transports, each of which delivers what the other sends. */
#include "protocol/server/inside.h"

#include "protocol/server/internal.h"

typedef struct end {
    mw_transport transport;
    struct pair *pair;
    mw_buf inbox; /* messages, each followed by a NUL */
} end;

typedef struct pair {
    end client_end;
    end server_end;
    mcpw_loop *loop;
    mcpw_server *server;
    void (*release)(void *data);
    void *data;
    mw_timer turn;
} pair;

static void deliver(end *self)
{
    /* The receiver may send again, so the messages leave the transport first. */
    mw_auto(mw_buf) messages = self->inbox;
    self->inbox = (mw_buf){0};
    mw_str rest = mw_buf_str(&messages);
    mw_receiver *receiver = NULL;
    for (mw_str message; (receiver = self->transport.receiver) && mw_split(&rest, '\0', &message) &&
                         message.len > 0;)
        receiver->on_message(receiver, (char *)message.ptr, message.len, NULL);
}

static void take_turn(mw_timer *timer)
{
    pair *self = MW_CONTAINER(timer, pair, turn);
    deliver(&self->server_end);
    deliver(&self->client_end);
    mw_receiver *client = self->client_end.transport.receiver;
    const mcpw_error *failure = self->server->rpc ? self->server->rpc->failure : NULL;
    if (client && failure)
        client->on_failure(client, NULL, failure, MW_FAILURE_FINAL);
    if (client)
        return;
    mcpw_server_free(self->server);
    if (self->release)
        self->release(self->data);
    mw_timer_stop(&self->turn);
    mw_buf_cleanup(&self->client_end.inbox);
    mw_buf_cleanup(&self->server_end.inbox);
    free(self);
}

static mcpw_status send_message(mw_transport *transport, const mw_message *message,
                                mcpw_error **error)
{
    end *sender = MW_CONTAINER(transport, end, transport);
    pair *self = sender->pair;
    mw_buf *inbox = sender == &self->client_end ? &self->server_end.inbox : &self->client_end.inbox;
    mw_defer(&self->turn, self->loop, take_turn);
    if (!mw_buf_reserve(inbox, message->bytes.len + 1)) {
        inbox->failed = false; /* what it held before is intact */
        return mw_fail_memory(error);
    }
    mw_buf_add(inbox, message->bytes);
    mw_buf_putc(inbox, '\0');
    return MCPW_OK;
}

static void close_end(mw_transport *transport)
{
    pair *self = MW_CONTAINER(transport, end, transport)->pair;
    mw_defer(&self->turn, self->loop, take_turn);
}

mcpw_status mw_server_open_inside(mw_transport **out, mcpw_server *server,
                                  void (*release)(void *data), void *data, mcpw_error **error)
{
    static const mw_transport_ops ops = {.send = send_message, .close = close_end};
    pair *self = calloc(1, sizeof *self);
    if (!self) {
        mcpw_server_free(server);
        if (release)
            release(data);
        return mw_fail_memory(error);
    }
    end either = {.transport.ops = &ops, .pair = self};
    *self = (pair){either, either, server->loop, server, release, .data = data};
    self->client_end.transport.definer = server->definer;
    mw_auto(mw_transport) *transport = &self->client_end.transport;
    MW_TRY(mw_server_start_on(server, &self->server_end.transport, error));
    *out = mw_take(&transport);
    return MCPW_OK;
}
