/* One HTTP request through its redirects. libcurl's callbacks only collect; the loop delivers. */
#include "protocol/http/http.h"

#include "core/base/error.h"
#include "core/os/descriptor.h"
#include "protocol/http/internal.h"

#include <stdlib.h>

enum {
    MAX_REDIRECTS = 10,
    MAX_HEAD_BYTES = 256 * 1024,
    /* libcurl may unpack so much of a stream before the reader gets a chance to pause it. */
    MAX_BURST_BYTES = 128 * 1024 * 1024,
};

struct mw_http {
    mw_arena arena;
    mcpw_loop *loop;
    const mw_curl *curl;
    mw_http_pool *pool;
    mw_http_request request;
    mw_network network;
    mw_url first_url;
    unsigned redirects;
    bool is_over;
    bool is_paused;
    bool is_announced; /* whether `on_data` has been called */
    mw_timer deadline;
    mw_timer cancellation;
    mw_timer later; /* first to deliver, then to release the request */

    /* The other members describe the current hop of a redirect chain. */
    mw_transfer transfer;
    const char *proxy; /* its name for errors, or NULL */
    struct curl_slist *header_list;
    size_t uploaded;
    mw_http_response response;
    mw_buf head;
    mw_buf body;
    const char *overflow; /* what passed `overflow_limit` */
    size_t overflow_limit;
    mcpw_error *sink_error;
    bool has_ended;
    CURLcode result;
    char detail[CURL_ERROR_SIZE];
};

static void deliver(mw_timer *timer);
static void on_deadline(mw_timer *timer);

/* The return value of a libcurl callback: all of `bytes`, or 0 to fail the transfer. */
static size_t collect(mw_http *http, mw_buf *buf, mw_str bytes, size_t limit, const char *what)
{
    if (bytes.len > limit - buf->len) {
        http->overflow = what;
        http->overflow_limit = limit;
        return 0;
    }
    mw_buf_add(buf, bytes);
    return buf->failed ? 0 : bytes.len;
}

static size_t on_header(const char *bytes, MW_UNUSED size_t size, size_t count, void *data)
{
    mw_http *http = data;
    mw_http_response *response = &http->response;
    mw_str line = {bytes, count};
    /* An interim response has headers of its own. */
    if (mw_starts_with(line, "HTTP/"))
        mw_buf_resize(&http->head, 0);
    /* libcurl may pass a folded header (RFC 9112, section 5.2) as several lines. */
    if (mw_trim(line).len > 0 && mw_is_one_of(*bytes, " \t"))
        mw_buf_resize(&http->head, mw_trim(mw_buf_str(&http->head)).len);
    size_t taken = collect(http, &http->head, line, MAX_HEAD_BYTES, "the HTTP header");
    response->head = mw_buf_str(&http->head);
    if (mw_trim(line).len == 0) {
        long status = 0;
        http->curl->easy_getinfo(http->transfer.easy, CURLINFO_RESPONSE_CODE, &status);
        response->status = (unsigned)status;
        response->is_stream =
            http->request.stream_type && mw_http_is_success(response) &&
            mw_str_equal_nocase(mw_http_media_type(response), mw_cstr(http->request.stream_type));
        if (response->is_stream)
            mw_defer(&http->later, http->loop, deliver);
    }
    return taken;
}

static size_t on_body(const char *bytes, MW_UNUSED size_t size, size_t count, void *data)
{
    mw_http *http = data;
    if (http->request.sink && mw_http_is_success(&http->response) && http->response.status != 202) {
        if (http->request.timeout_ms)
            mw_timer_start(&http->deadline, http->loop, http->request.timeout_ms, on_deadline);
        mw_str part = {bytes, count};
        return http->request.sink(http->request.data, part, &http->sink_error) == MCPW_OK ? count
                                                                                          : 0;
    }
    size_t limit = http->request.max_bytes;
    if (http->response.is_stream && http->is_paused)
        return CURL_WRITEFUNC_PAUSE;
    if (http->response.is_stream) {
        limit = MW_MAX(limit, MAX_BURST_BYTES);
        mw_defer(&http->later, http->loop, deliver);
    }
    return collect(http, &http->body, (mw_str){bytes, count}, limit, "the HTTP response");
}

static size_t on_upload(char *into, size_t size, size_t count, void *data)
{
    mw_http *http = data;
    mw_str rest = mw_str_skip(http->request.body, http->uploaded);
    size_t len = MW_MIN(rest.len, size * count);
    memcpy(into, rest.ptr, len);
    http->uploaded += len;
    return len;
}

/* libcurl rewinds to send a request again, though the server may have acted on it. */
static int on_rewind(void *data, curl_off_t offset, MW_UNUSED int origin)
{
    mw_http *http = data;
    http->uploaded = (size_t)offset;
    return http->request.is_repeatable ? CURL_SEEKFUNC_OK : CURL_SEEKFUNC_FAIL;
}

static void on_end(mw_transfer *transfer, CURLcode result)
{
    mw_http *http = MW_CONTAINER(transfer, mw_http, transfer);
    http->has_ended = true;
    http->result = result;
    mw_defer(&http->later, http->loop, deliver);
}

static void add_header(mw_http *http, const char *line)
{
    struct curl_slist *list = http->curl->slist_append(http->header_list, line);
    if (list)
        http->header_list = list;
    else
        http->arena.failed = true;
}

static void list_headers(mw_http *http)
{
    const mw_http_request *request = &http->request;
    http->curl->slist_free_all(mw_take(&http->header_list));
    /* To libcurl, "Name:" removes a header of its own, and "Name;" sends an empty one. */
    add_header(http, "Expect:");
    if (request->body.ptr && request->body.len == 0)
        add_header(http, "Content-Type:");
    if (request->accept)
        add_header(http, mw_format(&http->arena, "Accept: %s", request->accept));
    if (!mw_url_same_origin(&http->response.url, &http->first_url))
        return;
    for (const char *const *header = request->headers; header && *header; header++) {
        mw_str name;
        mw_str value;
        if (mw_http_split_header(mw_cstr(*header), &name, &value))
            add_header(http, mw_format(&http->arena, "%.*s%s%.*s", MW_STR_ARG(name),
                                       value.len ? ": " : ";", MW_STR_ARG(value)));
    }
}

static void set_callbacks(mw_http *http)
{
    const mw_curl *curl = http->curl;
    CURL *easy = http->transfer.easy;
    curl->easy_setopt(easy, CURLOPT_ERRORBUFFER, http->detail);
    curl->easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl->easy_setopt(easy, CURLOPT_HEADERDATA, http);
    curl->easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl->easy_setopt(easy, CURLOPT_WRITEDATA, http);
    if (!http->request.body.ptr)
        return;
    curl->easy_setopt(easy, CURLOPT_POST, 1L);
    curl->easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)http->request.body.len);
    curl->easy_setopt(easy, CURLOPT_READFUNCTION, on_upload);
    curl->easy_setopt(easy, CURLOPT_READDATA, http);
    curl->easy_setopt(easy, CURLOPT_SEEKFUNCTION, on_rewind);
    curl->easy_setopt(easy, CURLOPT_SEEKDATA, http);
}

static mcpw_status start_hop(mw_http *http, const mw_url *url, mcpw_error **error)
{
    const mw_curl *curl = http->curl;
    http->response = (mw_http_response){.url = *url, .head = MW_STR("")};
    http->uploaded = 0;
    http->has_ended = false;
    mw_buf_resize(&http->body, 0);
    http->proxy = mw_http_proxy_name(&http->arena, &http->network, url);
    list_headers(http);
    CURL *easy = curl->easy_init();
    http->transfer = (mw_transfer){.easy = easy, .on_end = on_end};
    if (!easy || http->arena.failed ||
        !mw_http_set_route(curl, &http->transfer, mw_loop_context(http->loop), &http->network,
                           url) ||
        curl->easy_setopt(easy, CURLOPT_CUSTOMREQUEST, http->request.method) != CURLE_OK ||
        curl->easy_setopt(easy, CURLOPT_USERAGENT, "mcpw/" MCPW_VERSION_STRING) != CURLE_OK ||
        curl->easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, http->request.sink ? NULL : "") !=
            CURLE_OK)
        return mw_fail_memory(error);
    curl->easy_setopt(easy, CURLOPT_HTTPHEADER, http->header_list);
    curl->easy_setopt(easy, CURLOPT_NOBODY, (long)mw_equal(http->request.method, "HEAD"));
    /* An empty body needs no rewinding, so on_rewind() could not keep it from being sent twice. */
    if (http->request.body.ptr && http->request.body.len == 0 && !http->request.is_repeatable)
        curl->easy_setopt(easy, CURLOPT_FRESH_CONNECT, 1L);
    set_callbacks(http);
    return mw_http_pool_add(http->pool, &http->transfer, error);
}

static void destroy(mw_timer *timer)
{
    mw_http *http = MW_CONTAINER(timer, mw_http, later);
    mcpw_error_free(http->sink_error);
    mw_buf_cleanup(&http->head);
    mw_buf_cleanup(&http->body);
    mw_arena_cleanup(&http->arena);
    free(http);
}

void mw_http_cancel(mw_http *http)
{
    if (!http)
        return;
    http->is_over = true;
    mw_http_pool_discard(http->pool, &http->transfer);
    http->curl->slist_free_all(mw_take(&http->header_list));
    mw_timer_stop(&http->deadline);
    mw_timer_stop(&http->cancellation);
    mw_defer(&http->later, http->loop, destroy);
}

void mw_http_pause(mw_http *http, bool is_paused)
{
    if (!http || http->is_paused == is_paused)
        return;
    http->is_paused = is_paused;
    if (is_paused || !http->transfer.easy || !http->response.is_stream)
        return;
    mw_pipe_guard guard;
    mw_pipe_guard_enter(&guard);
    CURLcode result = http->curl->easy_pause(http->transfer.easy, CURLPAUSE_CONT);
    mw_pipe_guard_leave(&guard, true);
    if (result != CURLE_OK)
        on_end(&http->transfer, result);
}

MW_DEFINE_AUTO(mw_http, mw_http_cancel)

static void conclude(mw_http *http, const mcpw_error *error)
{
    mw_http_cancel(http);
    http->request.on_done(http->request.data, error ? NULL : &http->response, error);
}

/* Whether the response is a redirect that may be followed, and where to. */
static bool find_redirect(mw_http *http, mw_url *target)
{
    const mw_http_response *response = &http->response;
    bool is_get = mw_equal(http->request.method, "GET");
    bool keeps_method = response->status == 307 || response->status == 308;
    if (!keeps_method && !(is_get && response->status >= 301 && response->status <= 303))
        return false;
    const char *location = mw_http_header(&http->arena, response, "Location");
    mcpw_status status = location
                             ? mw_url_parse(target, &http->arena, location, &response->url, NULL)
                             : MCPW_ERR_NOT_FOUND;
    http->arena.failed |= status == MCPW_ERR_MEMORY;
    if (status != MCPW_OK)
        return false;
    return mw_url_same_origin(target, &response->url) ||
           (is_get && !http->request.stays_in_origin &&
            (target->is_https || !response->url.is_https));
}

static mcpw_status check_transfer(const mw_http *http, mcpw_error **error)
{
    const mw_url *url = &http->response.url;
    MW_TRY(mw_buf_status(&http->head, error));
    MW_TRY(mw_buf_status(&http->body, error));
    if (http->sink_error)
        return mw_fail_with(error, http->sink_error);
    if (http->overflow)
        return mw_fail(error, MCPW_ERR_LIMIT, "%s from %s is larger than the limit of %zu bytes",
                       http->overflow, url->origin, http->overflow_limit);
    mw_http_outcome outcome = {
        .transfer = &http->transfer,
        .url = url,
        .proxy = http->proxy,
        .result = http->result,
        .detail = *http->detail ? http->detail : http->curl->easy_strerror(http->result),
        .status = http->response.status,
    };
    return mw_http_check_outcome(&outcome, error);
}

/* Start the next hop if there is one, which clears `has_ended`. */
static mcpw_status end_hop(mw_http *http, mcpw_error **error)
{
    MW_TRY(check_transfer(http, error));
    mw_url target;
    if (!find_redirect(http, &target))
        return mw_arena_status(&http->arena, error);
    if (++http->redirects <= MAX_REDIRECTS)
        return start_hop(http, &target, error);
    mw_error_set(error, MCPW_ERR_LIMIT, "%s redirects more than the limit of %d times",
                 http->first_url.origin, MAX_REDIRECTS);
    mw_error_hint(error, "check the URL, and the proxy in front of the server");
    return MCPW_ERR_LIMIT;
}

static void deliver(mw_timer *timer)
{
    mw_http *http = MW_CONTAINER(timer, mw_http, later);
    mw_http_response *response = &http->response;
    (void)mw_buf_reserve(&http->body, 0);
    response->body = http->body.data;
    response->len = http->body.len;
    if (response->is_stream && (response->len > 0 || !http->is_announced)) {
        http->is_announced = true;
        http->request.on_data(http->request.data, response);
        mw_buf_resize(&http->body, 0);
        response->len = 0;
    }
    if (http->is_over || !http->has_ended)
        return;
    mw_auto(mcpw_error) *error = NULL;
    if (end_hop(http, &error) != MCPW_OK || http->has_ended)
        conclude(http, error);
}

static void on_deadline(mw_timer *timer)
{
    mw_http *http = MW_CONTAINER(timer, mw_http, deadline);
    mw_auto(mcpw_error) *error = NULL;
    mw_error_set(&error, MCPW_ERR_TIMEOUT, "no response from %s%s%s within %u ms",
                 http->response.url.origin, http->proxy ? " through the proxy " : "",
                 mw_cstr(http->proxy).ptr, http->request.timeout_ms);
    conclude(http, error);
}

static void on_cancel(mw_timer *timer)
{
    mw_http *http = MW_CONTAINER(timer, mw_http, cancellation);
    mw_auto(mcpw_error) *error = NULL;
    (void)mw_check_cancelled(mw_loop_context(http->loop), &error);
    conclude(http, error);
}

static void copy_request(mw_http *http, const mw_http_request *request)
{
    mw_arena *arena = &http->arena;
    mw_http_request *copy = &http->request;
    *copy = *request;
    copy->url = NULL; /* see `first_url` */
    copy->network = &http->network;
    http->network = request->network ? mw_network_copy(arena, *request->network)
                                     : mw_network_of(mw_loop_context(http->loop), NULL);
    copy->method = request->method ? mw_strdup(arena, request->method) : "GET";
    copy->accept = mw_strdup(arena, request->accept);
    copy->stream_type = mw_strdup(arena, request->stream_type);
    copy->headers = mw_strv_dup(arena, request->headers);
    if (request->body.ptr)
        copy->body = mw_str_dup(arena, request->body);
    if (request->max_bytes == 0)
        copy->max_bytes = mw_loop_context(http->loop)->max_message_bytes;
}

mcpw_status mw_http_start(mw_http **out, mcpw_loop *loop, const mw_http_request *request,
                          mcpw_error **error)
{
    *out = NULL;
    const mw_curl *curl = NULL;
    mw_http_pool *pool = NULL;
    if (!request->stops_work)
        MW_TRY(mw_check_cancelled(mw_loop_context(loop), error));
    MW_TRY(mw_http_check_headers(request->headers, error));
    MW_TRY(mw_curl_load(&curl, error));
    MW_TRY(mw_http_pool_get(&pool, loop, error));
    mw_auto(mw_http) *http = calloc(1, sizeof *http);
    if (!http)
        return mw_fail_memory(error);
    http->loop = loop;
    http->curl = curl;
    http->pool = pool;
    copy_request(http, request);
    MW_TRY(mw_url_parse(&http->first_url, &http->arena, request->url, NULL, error));
    MW_TRY(start_hop(http, &http->first_url, error));
    if (request->timeout_ms)
        mw_timer_start(&http->deadline, loop, request->timeout_ms, on_deadline);
    if (!request->outlives_cancellation && !request->stops_work)
        mw_on_cancel(&http->cancellation, loop, on_cancel);
    *out = mw_take(&http);
    return MCPW_OK;
}
