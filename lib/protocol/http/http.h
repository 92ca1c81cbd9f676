/*
 * HTTP requests on the loop. Connections are kept and shared, and bodies are decompressed and
 * bounded.
 *
 * Callbacks run from the loop, never inside libcurl or mw_http_start(), and may cancel any request.
 * Errors name the origin and nothing else of the URL. Any HTTP status is a response, not an error,
 * but for a proxy's refusal.
 */
#pragma once

#include "core/io/loop.h"
#include "protocol/http/network.h"
#include "protocol/http/url.h"

typedef struct mw_http mw_http;

typedef struct mw_http_response {
    unsigned status;
    mw_url url;  /* after redirects */
    mw_str head; /* the header lines; see mw_http_header() */
    /* Ends in NUL, and may be overwritten. Of a stream, the part that has just arrived. */
    char *body;
    size_t len;
    bool is_stream;
} mw_http_response;

typedef struct mw_http_request {
    const char *method; /* default GET */
    const char *url;
    const char *accept;         /* default: anything */
    const char *const *headers; /* "Name: value", sent only to the origin of `url` */
    const mw_network *network;  /* default: that of the context */
    mw_str body;                /* none if `ptr` is NULL */
    uint32_t timeout_ms;        /* for all of it; 0 sets no deadline */
    size_t max_bytes;           /* of a body that is no stream; default: `max_message_bytes` */
    /* Whether it may be sent again when a kept connection turns out to be dead. GET always may. */
    bool is_repeatable;
    /*
     * Redirects within the origin are followed if they keep the method, and a GET follows them
     * elsewhere too, though not from https to http. This forbids the latter.
     */
    bool stays_in_origin;
    /* Once started, it goes on although the context is cancelled. Its owner must end it soon. */
    bool outlives_cancellation;
    /* The same, and it may even start afterwards, because it tells a server to stop. */
    bool stops_work;

    /* A 2xx response of this media type goes to `on_data` as it arrives, at first perhaps empty. */
    const char *stream_type;
    void (*on_data)(void *data, const mw_http_response *response);
    /*
     * Gets the body of any 2xx response but 202, without a limit and without unpacking it, from
     * inside libcurl: it may only store the bytes. `timeout_ms` then counts from the last that
     * came.
     */
    mcpw_status (*sink)(void *data, mw_str bytes, mcpw_error **error);
    /* Gets one of `response` and `error`. The request is released afterwards. */
    void (*on_done)(void *data, const mw_http_response *response, const mcpw_error *error);
    void *data;
} mw_http_request;

/* Copies the request. It must end or be cancelled before the loop is freed. */
mcpw_status mw_http_start(mw_http **out, mcpw_loop *loop, const mw_http_request *request,
                          mcpw_error **error);
/* No callback follows. Accepts NULL, and a request that is inside its `on_done`. */
void mw_http_cancel(mw_http *http);
/* Stop reading a response that is a stream, or go on. Accepts NULL. */
void mw_http_pause(mw_http *http, bool is_paused);

static inline bool mw_http_is_success(const mw_http_response *response)
{
    return response->status >= 200 && response->status < 300;
}

/* The values of all headers of that name, joined by commas; NULL if there is none. */
const char *mw_http_header(mw_arena *arena, const mw_http_response *response, const char *name);
/* Such as "text/html", without parameters; empty if the response names none. */
mw_str mw_http_media_type(const mw_http_response *response);

/* The seconds that Retry-After asks for, in either of its forms; or -1. */
int64_t mw_http_retry_after(mw_arena *arena, const mw_http_response *response);
/* The target of the first link of that relation (RFC 8288), as it is written; or NULL. */
const char *mw_http_link(mw_arena *arena, const mw_http_response *response, const char *relation);

/* Take `; name="value"` off a header's value. The quotes go, and any backslashes stay. */
bool mw_http_next_parameter(mw_str *rest, mw_str *name, mw_str *value);
/* What a header's name must be, and what its value must not have. */
bool mw_http_is_token(mw_str text);
bool mw_http_has_control(mw_str text);
/* Split "Name: value", without the white space around the value. False if it has no colon. */
bool mw_http_split_header(mw_str line, mw_str *name, mw_str *value);
/* Refuse what cannot be sent, or would smuggle in another header. The error quotes no value. */
mcpw_status mw_http_check_headers(const char *const *headers, mcpw_error **error);
