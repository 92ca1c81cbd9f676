/* The life of an HTTP transport: its queue of messages, and the end of its session. */
#include "protocol/rpc/remote.h"

#include "core/base/error.h"

#include <stdlib.h>

enum {
    /* On closing, the time for the last notifications and then for the DELETE. */
    LAST_NOTICES_MS = 500,
    CLOSING_MS = 1000,
};

static mw_remote *remote_of(const mw_transport *transport)
{
    return MW_CONTAINER(transport, mw_remote, transport);
}

static mw_post *first_post(const mw_link *posts)
{
    mw_link *link = mw_links_first(posts);
    return link ? MW_CONTAINER(link, mw_post, link) : NULL;
}

static void destroy(mw_timer *timer)
{
    mw_remote *remote = MW_CONTAINER(timer, mw_remote, closing);
    mw_loop_release(remote->loop);
    mw_timer_stop(&remote->pump);
    mcpw_error_free(remote->first_refusal);
    mw_sse_cleanup(&remote->events);
    mw_buf_cleanup(&remote->session);
    mw_buf_cleanup(&remote->challenge);
    mw_buf_cleanup(&remote->transport.bearer);
    mw_arena_cleanup(&remote->arena);
    free(remote);
}

/* A server may refuse to end a session, so the outcome makes no difference. */
static void on_session_deleted(void *data, MW_UNUSED const mw_http_response *response,
                               MW_UNUSED const mcpw_error *error)
{
    mw_remote *remote = data;
    mw_defer(&remote->closing, remote->loop, destroy);
}

static bool end_session(mw_remote *remote)
{
    mw_auto(mw_arena) arena = {0};
    mw_strings headers = {0};
    mw_remote_message_headers(&arena, &headers, &(mw_message){.revision = remote->revision});
    mw_remote_add_headers(remote, &arena, &headers, remote->session.data);
    mw_http_request request = {
        .method = "DELETE",
        .url = remote->target.text,
        .headers = mw_strv(&headers),
        .network = &remote->network,
        .timeout_ms = CLOSING_MS,
        .stops_work = true,
        .on_done = on_session_deleted,
        .data = remote,
    };
    mw_http *started = NULL;
    return !arena.failed && mw_http_start(&started, remote->loop, &request, NULL) == MCPW_OK;
}

static void leave(mw_timer *timer)
{
    mw_remote *remote = MW_CONTAINER(timer, mw_remote, closing);
    remote->is_leaving = true;
    mw_timer_stop(&remote->closing);
    for (mw_post *post;
         (post = first_post(&remote->queued)) || (post = first_post(&remote->flying));)
        mw_post_end(post);
    mw_remote_close_stream(remote);
    if (remote->session.len == 0 || !end_session(remote))
        mw_defer(&remote->closing, remote->loop, destroy);
}

static void pump(mw_timer *timer)
{
    mw_remote *remote = MW_CONTAINER(timer, mw_remote, pump);
    for (mw_post *post;
         remote->target.text && !remote->barrier && (post = first_post(&remote->queued));)
        mw_post_send(post);
    bool is_closed = !remote->transport.receiver;
    if (is_closed && !remote->is_leaving && (remote->notice_count == 0 || !remote->target.text))
        leave(&remote->closing);
}

void mw_remote_pump(mw_remote *remote)
{
    mw_defer(&remote->pump, remote->loop, pump);
}

void mw_remote_fail_queued(mw_remote *remote, const mcpw_error *cause, mw_failure_kind failure_kind)
{
    /* What the receiver sends in response is not part of this failure. */
    mw_link failing;
    mw_links_init(&failing);
    mw_links_move(&failing, &remote->queued);
    for (mw_post *post; (post = first_post(&failing));)
        mw_post_fail(post, cause, failure_kind);
}

static mcpw_status remote_send(mw_transport *transport, const mw_message *message,
                               mcpw_error **error)
{
    mw_remote *remote = remote_of(transport);
    remote->revision = message->revision;
    return mw_post_queue(remote, message, error);
}

static void remote_finish(MW_UNUSED mw_transport *transport, mw_exchange *exchange, bool answered)
{
    if (exchange->channel)
        mw_post_finish(exchange->channel, answered);
}

static void remote_close(mw_transport *transport)
{
    mw_remote *remote = remote_of(transport);
    mw_loop_hold(remote->loop);
    mw_timer_start(&remote->closing, remote->loop, LAST_NOTICES_MS, leave);
    mw_remote_pump(remote);
}

/* Only the legacy transport has a connection that can fail as a whole. */
static mcpw_status remote_restart(mw_transport *transport, mcpw_error **error)
{
    mw_remote *remote = remote_of(transport);
    mw_remote_close_stream(remote);
    return mw_remote_open_stream(remote, error);
}

static const char *remote_explain_silence(const mw_transport *transport)
{
    if (!remote_of(transport)->target.text)
        return "no event stream has named a URL to post to: check the URL, or try type \"http\"";
    return "check that the URL is the server's MCP endpoint, and your network, VPN or proxy";
}

static void remote_pause(mw_transport *transport, bool is_paused)
{
    mw_remote *remote = remote_of(transport);
    remote->is_paused = is_paused;
    mw_http_pause(remote->stream, is_paused);
    mw_each_linked(mw_post, post, &remote->flying, link)
        mw_http_pause(post->http, is_paused);
}

static const mw_transport_ops remote_ops = {
    .send = remote_send,
    .close = remote_close,
    .finish = remote_finish,
    .restart = remote_restart,
    .explain_silence = remote_explain_silence,
    .pause = remote_pause,
};

mcpw_status mw_remote_open(mw_transport **out, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                           mcpw_error **error)
{
    mw_remote *remote = calloc(1, sizeof *remote);
    if (!remote)
        return mw_fail_memory(error);
    remote->transport = (mw_transport){.ops = &remote_ops, .kind = MCPW_TRANSPORT_HTTP};
    remote->loop = loop;
    remote->may_fall_back = endpoint->transport == MCPW_TRANSPORT_AUTO;
    mw_links_init(&remote->queued);
    mw_links_init(&remote->flying);
    mw_auto(mw_transport) *transport = &remote->transport;

    MW_TRY(mw_http_check_headers(endpoint->headers, error));
    remote->headers = mw_remote_user_headers(&remote->arena, endpoint->headers);
    remote->network = mw_network_copy(&remote->arena,
                                      mw_network_of(mw_loop_context(loop), endpoint->environment));
    MW_TRY(mw_url_parse(&remote->url, &remote->arena, endpoint->url, NULL, error));
    remote->target = remote->url;
    if (endpoint->transport == MCPW_TRANSPORT_SSE)
        MW_TRY(mw_remote_open_stream(remote, error));
    *out = mw_take(&transport);
    return MCPW_OK;
}
