/* The event stream of the HTTP+SSE transport of revision 2024-11-05, and the fall back to it. */
#include "protocol/rpc/remote.h"

#include "core/base/error.h"

enum {
    /* A Streamable HTTP server may open a stream too, but never names a URL on it. */
    FALL_BACK_MS = 10 * 1000,
};

void mw_remote_close_stream(mw_remote *remote)
{
    mw_http_cancel(mw_take(&remote->stream));
    mw_timer_stop(&remote->stream_deadline);
}

/* The server does not speak legacy SSE either, so its first refusal is what we report. */
static void abandon_fall_back(mw_timer *timer)
{
    mw_remote *remote = MW_CONTAINER(timer, mw_remote, stream_deadline);
    mw_auto(mcpw_error) *refusal = mw_take(&remote->first_refusal);
    mw_remote_close_stream(remote);
    remote->transport.kind = MCPW_TRANSPORT_HTTP;
    remote->target = remote->url;
    mw_remote_fail_queued(remote, refusal, MW_FAILURE_REFUSED);
}

static void fail_stream(mw_remote *remote, const mcpw_error *cause)
{
    mw_receiver *receiver = remote->transport.receiver;
    bool tells_more = cause->status == MCPW_ERR_AUTH || cause->status == MCPW_ERR_MEMORY;
    mw_remote_close_stream(remote);
    if (remote->first_refusal && !tells_more)
        abandon_fall_back(&remote->stream_deadline);
    else if (receiver)
        receiver->on_failure(receiver, NULL, cause, MW_FAILURE_FINAL);
}

static mcpw_status read_endpoint(mw_remote *remote, const mw_http_response *response,
                                 const char *text, mcpw_error **error)
{
    mcpw_error_free(mw_take(&remote->first_refusal));
    mw_timer_stop(&remote->stream_deadline);
    mw_remote_observe(remote, response);
    mw_url target;
    mcpw_status status = mw_url_parse(&target, &remote->arena, text, &response->url, NULL);
    if (status == MCPW_ERR_MEMORY)
        return mw_fail_memory(error);
    if (status != MCPW_OK || !mw_url_same_origin(&target, &remote->url)) {
        mw_error_set(error, MCPW_ERR_PROTOCOL, "the server asks for messages to go to %s",
                     status == MCPW_OK ? target.origin : "a URL that is not valid");
        mw_error_hint(error, "they go only to %s; the server should name a relative URL",
                      remote->url.origin);
        return MCPW_ERR_PROTOCOL;
    }
    remote->target = target;
    mw_remote_pump(remote);
    return MCPW_OK;
}

static void on_data(void *data, const mw_http_response *response)
{
    mw_remote *remote = data;
    mw_auto(mcpw_error) *error = NULL;
    mw_str input = {response->body, response->len};
    mw_sse_event event;
    while (remote->transport.receiver && !error &&
           mw_sse_next(&remote->events, &input, &event, &error) == MCPW_OK && event.data) {
        mw_receiver *receiver = remote->transport.receiver;
        if (remote->target.text && mw_str_is(event.type, "message"))
            (void)receiver->on_message(receiver, event.data, event.len, NULL);
        else if (!remote->target.text && mw_str_is(event.type, "endpoint"))
            (void)read_endpoint(remote, response, event.data, &error);
    }
    if (error)
        fail_stream(remote, error);
}

static void on_done(void *data, const mw_http_response *response, const mcpw_error *failure)
{
    static const mcpw_error ended = {MCPW_ERR_CONNECTION, "the server closed its event stream",
                                     "look at the server's log"};
    mw_remote *remote = data;
    mw_auto(mcpw_error) *error = NULL;
    remote->stream = NULL;
    if (!failure && !response->is_stream && remote->transport.receiver)
        (void)mw_remote_fail_response(remote, response, &error);
    if (!failure)
        failure = error ? error : &ended;
    fail_stream(remote, failure);
}

mcpw_status mw_remote_open_stream(mw_remote *remote, mcpw_error **error)
{
    remote->transport.kind = MCPW_TRANSPORT_SSE;
    remote->target = (mw_url){0};
    remote->events.limit = mw_loop_context(remote->loop)->max_message_bytes;
    mw_auto(mw_arena) arena = {0};
    mw_strings headers = {0};
    mw_remote_add_headers(remote, &arena, &headers, NULL);
    MW_TRY(mw_arena_status(&arena, error));
    mw_http_request request = {
        .url = remote->url.text,
        .accept = MW_SSE_TYPE,
        .headers = mw_strv(&headers),
        .network = &remote->network,
        .stays_in_origin = true,
        .stream_type = MW_SSE_TYPE,
        .on_data = on_data,
        .on_done = on_done,
        .data = remote,
    };
    return mw_http_start(&remote->stream, remote->loop, &request, error);
}

void mw_remote_fall_back(mw_remote *remote, const mcpw_error *refusal)
{
    mw_auto(mcpw_error) *error = NULL;
    remote->may_fall_back = false;
    (void)mw_fail_with(&remote->first_refusal, refusal);
    mw_timer_start(&remote->stream_deadline, remote->loop, FALL_BACK_MS, abandon_fall_back);
    if (mw_remote_open_stream(remote, &error) != MCPW_OK)
        fail_stream(remote, error);
}
