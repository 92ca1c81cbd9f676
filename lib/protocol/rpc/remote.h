/*
 * The two HTTP transports. Both send each message in a POST. Streamable HTTP answers it in the
 * response; the legacy one answers on an event stream, which also names the URL to post to.
 */
#pragma once

#include "protocol/http/http.h"
#include "protocol/rpc/sse.h"
#include "protocol/rpc/transport.h"

mcpw_status mw_remote_open(mw_transport **out, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                           mcpw_error **error);

/* The rest is shared by the remote*.c files. */

typedef struct mw_post mw_post;

typedef struct mw_remote {
    mw_transport transport;
    mw_arena arena;
    mcpw_loop *loop;
    mw_url url;
    mw_url target; /* of the POSTs; `text` is NULL until the legacy stream has named it */
    const char *const *headers; /* the user's */
    mw_network network;
    mw_buf session;
    unsigned ping_count;
    const char *revision; /* for the DELETE that ends the session */
    mw_buf challenge;

    mw_link queued; /* posts, in order */
    mw_link flying;
    size_t notice_count; /* of the posts that are no requests */
    mw_post *barrier;    /* the post that holds the queue back */
    mw_post *listener;   /* the GET stream for what belongs to no request */
    mw_timer pump;
    bool is_paused;

    bool may_fall_back;
    mcpw_error *first_refusal; /* what Streamable HTTP said before the fall back */
    mw_http *stream;
    mw_sse events;
    mw_timer stream_deadline;

    bool is_leaving;
    mw_timer closing;
} mw_remote;

/* One message, from the queue to the end of its response, which GETs may have to continue. */
struct mw_post {
    mw_arena arena;
    mw_remote *remote;
    mw_link link;
    mw_exchange *exchange; /* NULL unless a request still awaits its answer */
    mw_str bytes;
    const char *method;
    mw_strings headers;  /* those that the message itself calls for */
    const char *session; /* in which it was sent, or NULL */
    bool is_request;
    bool stateless;
    bool harmless;
    bool is_legacy; /* whether it went to the legacy stream's URL */
    bool is_over;
    bool starts_listener;
    bool is_get;              /* the listener, or a response that is being resumed */
    bool was_open;            /* a stream has begun on it */
    unsigned failed_gets;     /* in a row */
    mw_http_response refusal; /* while a ping finds out if it meant a lost session; else zero */
    mw_http *http;
    mw_sse events;
    mw_timer timer;
};

/* remote.c */
void mw_remote_pump(mw_remote *remote);
/* Fail the posts that wait, and so the requests that they carry. */
void mw_remote_fail_queued(mw_remote *remote, const mcpw_error *cause,
                           mw_failure_kind failure_kind);

/* remote_post.c */
mcpw_status mw_post_queue(mw_remote *remote, const mw_message *message, mcpw_error **error);
void mw_post_send(mw_post *post);
void mw_post_finish(mw_post *post, bool answered);
void mw_post_fail(mw_post *post, const mcpw_error *cause, mw_failure_kind failure_kind);
void mw_post_end(mw_post *post);

/* remote_stream.c */
mcpw_status mw_remote_open_stream(mw_remote *remote, mcpw_error **error);
/* Try the legacy transport, since Streamable HTTP was turned down with `refusal`. */
void mw_remote_fall_back(mw_remote *remote, const mcpw_error *refusal);
void mw_remote_close_stream(mw_remote *remote);

/* remote_wire.c */
/* Leave out those of the user's headers that the transport sets itself. */
const char *const *mw_remote_user_headers(mw_arena *arena, const char *const *headers);
/* A value that a header could not carry as it is, or that looks wrapped already, is wrapped. */
const char *mw_remote_header_line(mw_arena *arena, const char *name, mw_str value);
void mw_remote_message_headers(mw_arena *arena, mw_strings *headers, const mw_message *message);
/* Add the user's headers, and that of `session` unless it is NULL. */
void mw_remote_add_headers(const mw_remote *remote, mw_arena *arena, mw_strings *headers,
                           const char *session);
/* Note a redirect on the way to the response. */
void mw_remote_observe(mw_remote *remote, const mw_http_response *response);
/* Whether the response says that the session which was sent is gone. */
bool mw_remote_is_expiry(const mw_http_response *response);
/* Whether the response is a refusal that may mean a lost session. */
bool mw_remote_may_be_expiry(const mw_http_response *response);
/* Whether the status means that the server is up, but does not want this message here. */
bool mw_remote_is_refusal(const mw_http_response *response);
/* Fail for a response that is not MCP. */
mcpw_status mw_remote_fail_response(mw_remote *remote, const mw_http_response *response,
                                    mcpw_error **error);
