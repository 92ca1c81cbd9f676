/* One POST: sending a message, making sense of the response, and resuming it if it breaks off. */
#include "protocol/rpc/remote.h"

#include "core/base/error.h"
#include "core/doc/writer.h"

#include <stdlib.h>

enum {
    /* The longest that a post may hold back those behind it. */
    BARRIER_MS = 2000,
    /* A stream usually ends right after its answer, and its connection can then be used again. */
    LINGER_MS = 1000,
    NOTICE_TIMEOUT_MS = 30 * 1000,
    /* This bounds the answers that wait for a server which never stops asking. */
    MAX_NOTICES = 1000,
    /* The pause before a GET, if the server names none, and the least that it may name. */
    DEFAULT_RETRY_MS = 1000,
    MIN_RETRY_MS = 20,
    MAX_FAILED_GETS = 3,
    /* A GET stream that once worked is retried for ever, in the end with pauses of this length. */
    SLOW_RETRY_MS = 10 * 1000,
    PING_TIMEOUT_MS = 5000,
};

static void destroy(mw_timer *timer)
{
    mw_post *post = MW_CONTAINER(timer, mw_post, timer);
    mw_sse_cleanup(&post->events);
    mw_arena_cleanup(&post->arena);
    free(post);
}

static void lift_barrier(mw_timer *timer)
{
    mw_post *post = MW_CONTAINER(timer, mw_post, timer);
    if (post->remote->barrier == post)
        post->remote->barrier = NULL;
    mw_remote_pump(post->remote);
}

static mw_exchange *detach(mw_post *post)
{
    if (post->exchange)
        post->exchange->channel = NULL;
    return mw_take(&post->exchange);
}

void mw_post_end(mw_post *post)
{
    if (post->is_over)
        return;
    post->is_over = true;
    post->remote->notice_count -= !post->is_request;
    if (post->remote->listener == post)
        post->remote->listener = NULL;
    (void)detach(post);
    mw_http_cancel(mw_take(&post->http));
    mw_link_remove(&post->link);
    lift_barrier(&post->timer);
    mw_defer(&post->timer, post->remote->loop, destroy);
}

static void on_lingered(mw_timer *timer)
{
    mw_post_end(MW_CONTAINER(timer, mw_post, timer));
}

void mw_post_finish(mw_post *post, bool answered)
{
    if (!answered || !post->http) {
        mw_post_end(post);
        return;
    }
    (void)detach(post);
    lift_barrier(&post->timer);
    mw_timer_start(&post->timer, post->remote->loop, LINGER_MS, on_lingered);
}

void mw_post_fail(mw_post *post, const mcpw_error *cause, mw_failure_kind failure_kind)
{
    mw_receiver *receiver = post->remote->transport.receiver;
    mw_exchange *exchange = detach(post);
    /* A message that the GET stream could not hold is lost, so the host must not wait for it. */
    bool loses_messages = post->remote->listener == post &&
                          (cause->status == MCPW_ERR_MEMORY || cause->status == MCPW_ERR_LIMIT);
    mw_post_end(post);
    if (receiver && (exchange || loses_messages))
        receiver->on_failure(receiver, exchange, cause, failure_kind);
    else if (receiver && !post->is_request && failure_kind == MW_FAILURE_REFUSED)
        mw_journal_warn(receiver->journal, "notification-refused",
                        "answer notifications with HTTP 202; strict clients disconnect",
                        "%s failed: %s", post->method ? post->method : "a response",
                        cause->message);
}

/* Put the post back at the head of the queue if the legacy transport is yet to be tried for it. */
static bool falls_back(mw_post *post, const mcpw_error *refusal)
{
    mw_remote *remote = post->remote;
    bool is_under_way = remote->stream != NULL;
    if (post->is_over || post->is_legacy || post->stateless || !remote->transport.receiver ||
        !(remote->may_fall_back || is_under_way))
        return false;
    mw_http_cancel(mw_take(&post->http));
    mw_sse_cleanup(&post->events);
    mw_timer_stop(&post->timer);
    lift_barrier(&post->timer);
    mw_link_remove(&post->link);
    mw_link_insert(remote->queued.next, &post->link);
    if (!is_under_way)
        mw_remote_fall_back(remote, refusal);
    return true;
}

/* A legacy server that takes any method for GET answers a POST with its stream. */
static void refuse_legacy_stream(mw_post *post)
{
    mcpw_error cause = {MCPW_ERR_PROTOCOL, "the server speaks the legacy SSE transport",
                        "set the entry's type to \"sse\""};
    if (!falls_back(post, &cause))
        mw_post_fail(post, &cause, MW_FAILURE_REFUSED);
}

static bool deliver(mw_post *post, char *bytes, size_t len)
{
    mw_remote *remote = post->remote;
    mw_receiver *receiver = remote->transport.receiver;
    bool is_rpc = receiver && mw_trim((mw_str){bytes, len}).len > 0 &&
                  receiver->on_message(receiver, bytes, len, post->exchange);
    remote->may_fall_back &= !is_rpc;
    return is_rpc;
}

/* Only a successful `initialize` starts a session; some servers offer one with each refusal. */
static mcpw_status read_head(mw_post *post, const mw_http_response *response, mcpw_error **error)
{
    mw_remote *remote = post->remote;
    mw_remote_observe(remote, response);
    if (!post->exchange || !mw_http_is_success(response) || !mw_equal(post->method, "initialize"))
        return MCPW_OK;
    mw_buf_cleanup(&remote->session);
    mw_buf_puts(&remote->session, mw_http_header(&post->arena, response, "Mcp-Session-Id"));
    MW_TRY(mw_arena_status(&post->arena, error));
    return mw_buf_status(&remote->session, error);
}

static void on_data(void *data, const mw_http_response *response)
{
    mw_post *post = data;
    mw_auto(mcpw_error) *error = NULL;
    mw_str input = {response->body, response->len};
    mw_sse_event event;
    post->failed_gets = 0;
    post->was_open = true;
    if (!post->events.has_begun && !post->is_get)
        (void)read_head(post, response, &error);
    lift_barrier(&post->timer);
    while (post->http && !error && mw_sse_next(&post->events, &input, &event, &error) == MCPW_OK &&
           event.data) {
        if (mw_str_is(event.type, "message"))
            (void)deliver(post, event.data, event.len);
        else if (mw_str_is(event.type, "endpoint"))
            refuse_legacy_stream(post);
    }
    if (error)
        mw_post_fail(post, error, MW_FAILURE_FINAL);
}

static void fail_for_response(mw_post *post, const mw_http_response *response)
{
    mw_auto(mcpw_error) *cause = NULL;
    bool is_protocol = mw_remote_fail_response(post->remote, response, &cause) == MCPW_ERR_PROTOCOL;
    unsigned status = response->status;
    if (post->session && mw_remote_is_expiry(response))
        mw_post_fail(post, cause, MW_FAILURE_EXPIRED);
    else if (!is_protocol || !mw_remote_is_refusal(response))
        mw_post_fail(post, cause, MW_FAILURE_FINAL);
    else if (!(status == 400 || status == 404 || status == 405) || !falls_back(post, cause))
        mw_post_fail(post, cause, MW_FAILURE_REFUSED);
}

static void read_response(mw_post *post, const mw_http_response *response)
{
    bool is_success = mw_http_is_success(response);
    bool may_answer =
        mw_remote_is_refusal(response) && !(post->session && mw_remote_is_expiry(response));
    bool is_rpc = (is_success || (may_answer && post->exchange)) &&
                  deliver(post, response->body, response->len);
    /* The legacy transport only acknowledges here, and answers on its stream. */
    bool is_done = post->is_request ? !post->exchange || (post->is_legacy && is_success)
                                    : is_success || !post->remote->transport.receiver;
    if (is_done) {
        mw_post_end(post);
        return;
    }
    mw_http_response shown = *response;
    shown.len = is_rpc ? 0 : response->len; /* the receiver may have overwritten it */
    fail_for_response(post, &shown);
}

static void resume(mw_timer *timer)
{
    mw_post_send(MW_CONTAINER(timer, mw_post, timer));
}

static bool is_proven_listener(const mw_post *post)
{
    return post->remote->listener == post && post->was_open;
}

/* Whether a GET will take up the stream that has just ended or broken. Nothing is posted again. */
static bool resumes(mw_post *post, const mw_http_response *response, const mcpw_error *failure)
{
    bool is_wanted = post->exchange ? !post->stateless && !post->is_legacy && post->events.id.len
                                    : post->remote->listener == post;
    bool may_pass = failure ? failure->status == MCPW_ERR_CONNECTION
                            : response->is_stream || response->status >= 500;
    bool has_failed_often = post->failed_gets++ >= MAX_FAILED_GETS;
    if (!is_wanted || !may_pass || (has_failed_often && !is_proven_listener(post)))
        return false;
    uint32_t delay = post->events.retry_ms ? post->events.retry_ms : DEFAULT_RETRY_MS;
    delay = has_failed_often ? MW_MAX(delay, SLOW_RETRY_MS) : delay;
    post->is_get = true;
    lift_barrier(&post->timer);
    mw_timer_start(&post->timer, post->remote->loop, MW_MAX(delay, MIN_RETRY_MS), resume);
    return true;
}

/* The server may have acted, so not even a lost session lets the request be repeated. */
static void fail_to_resume(mw_post *post)
{
    static const mcpw_error cause = {
        MCPW_ERR_PROTOCOL, "the server's response ended without an answer, and cannot be resumed",
        "look at the server's log"};
    mw_post_fail(post, &cause, MW_FAILURE_FINAL);
}

/* Put a GET at the head of the queue, so that the server can ask during the first call. */
static void start_listener(mw_remote *remote)
{
    if (remote->listener)
        mw_post_end(remote->listener);
    mw_receiver *receiver = remote->transport.receiver;
    mw_post *post = calloc(1, sizeof *post);
    if (!post) {
        receiver->on_failure(receiver, NULL, &mw_no_memory, MW_FAILURE_FINAL);
        return;
    }
    *post = (mw_post){.remote = remote, .is_request = true, .is_get = true};
    mw_remote_message_headers(&post->arena, &post->headers,
                              &(mw_message){.revision = remote->revision});
    remote->listener = post;
    mw_link_insert(remote->queued.next, &post->link);
}

static void on_pinged(void *data, const mw_http_response *response, const mcpw_error *failure)
{
    mw_post *post = data;
    post->http = NULL;
    mw_receiver *receiver = post->remote->transport.receiver;
    mw_auto(mcpw_error) *cause = NULL;
    bool is_lost = !failure && mw_remote_may_be_expiry(response);
    if (post->is_get) {
        mw_post_end(post);
        if (is_lost && receiver && receiver->on_expiry &&
            mw_equal(post->session, post->remote->session.data))
            receiver->on_expiry(receiver);
    } else if (is_lost) {
        (void)mw_remote_fail_response(post->remote, &post->refusal, &cause);
        mw_post_fail(post, cause, MW_FAILURE_EXPIRED);
    } else {
        read_response(post, &post->refusal);
    }
}

/*
 * Many servers answer a forgotten session with 400, in words of their own. Another 400 may come
 * after the server has acted, so the session counts as lost only if a ping in it is refused too.
 */
static bool pings(mw_post *post, const mw_http_response *response)
{
    bool may_check_session =
        post->is_get ? is_proven_listener(post) : post->exchange && !mw_remote_is_expiry(response);
    if (!may_check_session || !post->session || !mw_remote_may_be_expiry(response))
        return false;
    mw_arena *arena = &post->arena;
    post->refusal = (mw_http_response){
        .status = response->status,
        .url = post->remote->target,
        .head = mw_str_dup(arena, response->head),
        .body = (char *)mw_str_dup(arena, (mw_str){response->body, response->len}).ptr,
        .len = response->len,
    };
    mw_strings headers = {0};
    mw_push(arena, &headers, "Content-Type: application/json");
    mw_remote_message_headers(arena, &headers, &(mw_message){.revision = post->remote->revision});
    mw_remote_add_headers(post->remote, arena, &headers, post->session);
    mw_auto(mw_buf) body = {0};
    mw_put_object(&body, NULL) {
        mw_put_string(&body, "jsonrpc", "2.0");
        mw_put_string(&body, "id", mw_format(arena, "check-%u", ++post->remote->ping_count));
        mw_put_string(&body, "method", "ping");
    }
    mw_http_request ping = {
        .method = "POST",
        .url = post->remote->target.text,
        .accept = "application/json, " MW_SSE_TYPE,
        .headers = mw_strv(&headers),
        .network = &post->remote->network,
        .body = mw_buf_keep(arena, &body),
        .timeout_ms = PING_TIMEOUT_MS,
        .is_repeatable = true,
        .stays_in_origin = true,
        .on_done = on_pinged,
        .data = post,
    };
    return !arena->failed && mw_http_start(&post->http, post->remote->loop, &ping, NULL) == MCPW_OK;
}

static void on_done(void *data, const mw_http_response *response, const mcpw_error *failure)
{
    mw_post *post = data;
    mw_auto(mcpw_error) *error = NULL;
    post->http = NULL;
    if (post->starts_listener && !post->is_legacy && post->remote->transport.receiver)
        start_listener(post->remote);
    if (resumes(post, response, failure) || (!failure && pings(post, response)))
        return;
    if (post->is_get && !failure)
        fail_to_resume(post);
    else if (failure || read_head(post, response, &error) != MCPW_OK)
        mw_post_fail(post, failure ? failure : error, MW_FAILURE_FINAL);
    else
        read_response(post, response);
}

static mcpw_status start(mw_post *post, mcpw_error **error)
{
    mw_remote *remote = post->remote;
    mw_auto(mw_arena) arena = {0};
    mw_strings headers = {0};
    post->is_legacy = remote->transport.kind == MCPW_TRANSPORT_SSE;
    bool is_in_session = remote->session.len > 0 && !post->stateless &&
                         (post->is_get || !mw_equal(post->method, "initialize"));
    if (!is_in_session)
        post->session = NULL;
    else if (!mw_equal(post->session, remote->session.data))
        post->session = mw_strdup(&post->arena, remote->session.data);
    if (!post->is_get)
        mw_push(&arena, &headers, "Content-Type: application/json");
    else if (post->events.id.len > 0)
        mw_push(&arena, &headers, mw_format(&arena, "Last-Event-ID: %s", post->events.id.data));
    mw_each(header, &post->headers)
        mw_push(&arena, &headers, *header);
    mw_remote_add_headers(remote, &arena, &headers, post->session);
    MW_TRY(mw_arena_status(&arena, error));
    MW_TRY(mw_arena_status(&post->arena, error));
    mw_http_request request = {
        .method = post->is_get ? "GET" : "POST",
        .url = remote->target.text,
        .accept = post->is_get ? MW_SSE_TYPE : "application/json, " MW_SSE_TYPE,
        .headers = mw_strv(&headers),
        .network = &remote->network,
        .body = post->is_get ? (mw_str){0} : post->bytes,
        .timeout_ms = post->is_request ? 0 : NOTICE_TIMEOUT_MS,
        .is_repeatable = post->harmless,
        .stops_work = mw_equal(post->method, "notifications/cancelled"),
        .stays_in_origin = true,
        .stream_type = MW_SSE_TYPE,
        .on_data = on_data,
        .on_done = on_done,
        .data = post,
    };
    post->events.limit = mw_loop_context(remote->loop)->max_message_bytes;
    mw_sse_reconnect(&post->events);
    return mw_http_start(&post->http, remote->loop, &request, error);
}

void mw_post_send(mw_post *post)
{
    mw_remote *remote = post->remote;
    mw_auto(mcpw_error) *error = NULL;
    bool is_new_listener = remote->listener == post && post->events.limit == 0;
    if (start(post, &error) != MCPW_OK) {
        mw_post_fail(post, error, MW_FAILURE_FINAL);
        return;
    }
    mw_http_pause(post->http, remote->is_paused);
    mw_link_remove(&post->link);
    mw_link_insert(&remote->flying, &post->link);
    /* POSTs can overtake each other, and servers refuse what overtakes the `initialized` notice. */
    if ((post->method && !post->is_request) || remote->may_fall_back || is_new_listener) {
        remote->barrier = post;
        mw_timer_start(&post->timer, remote->loop, BARRIER_MS, lift_barrier);
    }
}

mcpw_status mw_post_queue(mw_remote *remote, const mw_message *message, mcpw_error **error)
{
    if (!message->exchange && remote->notice_count >= MAX_NOTICES)
        return mw_fail(error, MCPW_ERR_LIMIT,
                       "the server has left the limit of %d messages unacknowledged", MAX_NOTICES);
    mw_post *post = malloc(sizeof *post);
    if (!post)
        return mw_fail_memory(error);
    *post = (mw_post){
        .remote = remote,
        .exchange = message->exchange,
        .is_request = message->exchange != NULL,
        .stateless = message->stateless,
        .harmless = message->harmless,
        .starts_listener =
            message->listens && mw_equal(message->method, "notifications/initialized"),
    };
    post->bytes = mw_str_dup(&post->arena, message->bytes);
    post->method = mw_strdup(&post->arena, message->method);
    mw_remote_message_headers(&post->arena, &post->headers, message);
    if (post->arena.failed) {
        destroy(&post->timer);
        return mw_fail_memory(error);
    }
    if (post->exchange)
        post->exchange->channel = post;
    else
        remote->notice_count++;
    mw_link_insert(&remote->queued, &post->link);
    mw_remote_pump(remote);
    return MCPW_OK;
}
