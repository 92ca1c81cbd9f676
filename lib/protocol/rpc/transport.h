/*
 * A transport moves whole JSON-RPC messages, as bytes, between a peer and the other side.
 *
 * It calls its receiver only from the loop, never from inside one of its own operations: one that
 * has an answer at once queues it and calls mw_defer(). The receiver may call any operation, also
 * `close`, so a transport releases its memory from mw_defer() too.
 */
#pragma once

#include "core/io/lines.h"
#include "core/os/process.h"
#include "protocol/rpc/definer.h"
#include "protocol/rpc/journal.h"

#include <mcpw/transport.h>

typedef struct mw_transport mw_transport;

/* A request that awaits its answer. Only a transport with a channel per request needs it. */
typedef struct mw_exchange {
    void *channel; /* the transport's own */
} mw_exchange;

/* An outgoing message, valid during `send`. All but `bytes` is there to save parsing it. */
typedef struct mw_message {
    mw_str bytes;          /* valid JSON, which may have line breaks between its tokens */
    const char *method;    /* NULL for a response */
    mw_str params;         /* empty without any */
    int64_t id;            /* of a request */
    mw_exchange *exchange; /* NULL unless it is a request; lives until `finish` */
    const char *revision;  /* of MCP, in static memory; NULL until one is agreed */
    bool stateless;        /* whether that revision is 2026-07-28 or later */
    bool harmless;         /* a handshake or a list: it changes nothing, and may be repeated */
    bool listens;          /* whether what the server sends outside any request is wanted */
    /* More lines for an HTTP request, or NULL. They live until `finish`. */
    const char *const *headers;
} mw_message;

/* Whether trying something else could help after a failure. */
typedef enum mw_failure_kind {
    MW_FAILURE_FINAL,
    MW_FAILURE_REFUSED, /* the server turned this message down; it may take another handshake */
    MW_FAILURE_DIED,    /* the server ended, perhaps because of what it read; see `restart` */
    MW_FAILURE_EXPIRED, /* the session is gone, and the message was not acted on */
} mw_failure_kind;

/* What a transport calls. The receiver masks the secrets in error texts. */
typedef struct mw_receiver {
    /*
     * `bytes` may be overwritten. `exchange` is the request on whose channel they came, or NULL.
     * Returns whether they were JSON-RPC.
     */
    bool (*on_message)(struct mw_receiver *receiver, char *bytes, size_t len,
                       mw_exchange *exchange);
    /* One request has failed or, with a NULL `exchange`, the whole connection. */
    void (*on_failure)(struct mw_receiver *receiver, mw_exchange *exchange, const mcpw_error *cause,
                       mw_failure_kind failure_kind);
    mw_journal *journal;
    /* The other side will send no more, but may still read. Without this, that is a failure. */
    void (*on_hang_up)(struct mw_receiver *receiver);
    /* The session turned out to be gone, outside any request. May be NULL. */
    void (*on_expiry)(struct mw_receiver *receiver);
    /* The backlog has become high, or is so no longer. May be NULL. */
    void (*on_backlog)(void *data);
    void *backlog_data;
} mw_receiver;

/* Only `send` and `close` are required. */
typedef struct mw_transport_ops {
    mcpw_status (*send)(mw_transport *transport, const mw_message *message, mcpw_error **error);
    /* Stop calling the receiver, which is already NULL, and release everything in due course. */
    void (*close)(mw_transport *transport);
    /* A request was answered, or is no longer wanted. Called for each one before `close`. */
    void (*finish)(mw_transport *transport, mw_exchange *exchange, bool answered);
    /* Start afresh after the whole connection has failed. */
    mcpw_status (*restart)(mw_transport *transport, mcpw_error **error);
    /* A hint for a user who is waiting for an answer, or NULL. */
    const char *(*explain_silence)(const mw_transport *transport);
    mw_activity (*activity)(mw_transport *transport);
    /* Stop reading, or go on. Messages that were already read may still be delivered. */
    void (*pause)(mw_transport *transport, bool is_paused);
    mw_backlog (*backlog)(const mw_transport *transport);
} mw_transport_ops;

/* The first member of each transport. */
struct mw_transport {
    const mw_transport_ops *ops;
    mcpw_transport kind;   /* MCPW_TRANSPORT_AUTO for one inside this process */
    mw_receiver *receiver; /* set by the peer; NULL once closed */
    const char *challenge; /* the WWW-Authenticate behind the last MCPW_ERR_AUTH, or NULL */
    bool is_forbidden;     /* whether that was a 403 */
    mw_buf bearer;         /* the token that an HTTP transport sends, if any; released with it */
    mw_definer *definer;   /* of a server inside this process, or NULL */
};

/* Open the transport for a command or a URL. `endpoint` has today's size. Errors are masked. */
mcpw_status mw_transport_open(mw_transport **out, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                              mcpw_error **error);
/* Open a transport over a channel that the host supplies. */
mcpw_status mw_channel_open(mw_transport **out, mcpw_loop *loop, mcpw_channel *channel,
                            mcpw_error **error);
/* Open a transport over copies of two descriptors, which may be the same. */
mcpw_status mw_descriptors_open(mw_transport **out, mcpw_loop *loop, int input, int output,
                                mcpw_error **error);
/* Open a transport over `stream`, which it takes, also on failure. */
mcpw_status mw_stream_transport_open(mw_transport **out, mcpw_loop *loop, mw_stream *stream,
                                     mcpw_error **error);

/* These accept NULL. */
void mw_transport_close(mw_transport *transport);
void mw_transport_pause(mw_transport *transport, bool is_paused);
mw_backlog mw_transport_backlog(const mw_transport *transport);
void mw_transport_report_backlog(const mw_transport *transport);

MW_DEFINE_AUTO(mw_transport, mw_transport_close)

/* The cause to report when there is no memory to make one. */
extern const mcpw_error mw_no_memory;
extern const mcpw_error mw_closed_by_other_side;
/* Fail because `what` is larger than the context's `max_message_bytes`. */
mcpw_status mw_fail_too_large(mcpw_error **error, const char *what, size_t limit);
