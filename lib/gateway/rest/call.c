/* The course of a call: arguments, the cache, and then requests and retries until it ends. */
#include "gateway/rest/call.h"

#include "core/base/error.h"
#include "core/os/random.h"
#include "gateway/rest/answer.h"
#include "gateway/rest/cache.h"
#include "gateway/rest/download.h"
#include "gateway/rest/pages.h"
#include "protocol/rpc/transport.h"

enum {
    PROGRESS_MS = 5000,
    DEFAULT_TIMEOUT_MS = 30000,
    DEFAULT_RETRIES = 3,
    FIRST_BACKOFF_MS = 250,
    /* This bounds the sum of a page's pauses, because clients give up after about a minute. */
    MOST_WAIT_MS = 20000,
};

typedef struct call {
    mw_arena arena;
    mcpw_request *caller;
    mw_rest_request request;
    mw_http *http;
    mw_timer pause; /* before the next attempt */
    unsigned retries;
    int64_t waited_ms;
    mw_download download;
    mw_pages pages;
    const char *cache_entry; /* NULL if the result is not to be kept */
    mw_timer progress;
    unsigned progress_count;
} call;

static void release(void *data, MW_UNUSED mcpw_request *caller)
{
    call *self = data;
    mw_timer_stop(&self->progress);
    mw_timer_stop(&self->pause);
    mw_http_cancel(self->http);
    mw_incoming_cleanup(&self->download.file);
    mw_arena_cleanup(&self->arena);
    free(self);
}

static void answer(call *self, mw_str result)
{
    if (self->arena.failed)
        mcpw_request_reply_text(self->caller, mw_no_memory.message, true);
    else
        (void)mcpw_request_reply(self->caller, result.ptr, false, NULL);
    release(self, NULL);
}

static void fail(call *self, const mw_http_response *response, const mcpw_error *error)
{
    const char *reason = mw_rest_explain(&self->request, response, error ? error : &mw_no_memory);
    answer(self, mw_rest_answer_failure(&self->request, reason));
}

static void finish_download(call *self, const mw_http_response *response)
{
    mw_auto(mcpw_error) *error = NULL;
    mw_str summary;
    if (mw_download_finish(&summary, &self->download, response, &error) == MCPW_OK)
        answer(self, mw_rest_answer_json(&self->request, summary, NULL));
    else
        fail(self, NULL, error);
}

/* `response` is that of the last page, and is NULL if none came. */
static void finish(call *self, const mw_http_response *response)
{
    const char *note = self->pages.note;
    mw_str joined = mw_pages_join(&self->pages);
    mw_str result = joined.len > 0 || !response ? mw_rest_answer_json(&self->request, joined, note)
                                                : mw_rest_answer(&self->request, response, note);
    if (self->cache_entry && !note && !self->arena.failed)
        mw_cache_put(&self->request, self->cache_entry, result);
    answer(self, result);
}

static void attempt(mw_timer *timer);

static void on_page(call *self, const mw_http_response *response, const mcpw_error *error)
{
    const mw_operation *operation = self->request.operation;
    /* This is noted again, since a read may have been cached while the write was under way. */
    mw_cache_note_write(&self->request);
    bool has_succeeded = mw_rest_succeeded(&self->request, response) &&
                         (!operation->download || mw_download_is_whole(&self->download, response));
    if (self->cache_entry && has_succeeded && !mw_cache_may_keep(response))
        self->cache_entry = NULL;
    self->retries = 0;
    self->waited_ms = 0;
    if (!has_succeeded && self->pages.item_count > 0) {
        /* The earlier pages are still worth having. */
        mw_pages_fail(&self->pages, response, error);
        finish(self, response);
    } else if (!has_succeeded) {
        fail(self, response, error);
    } else if (operation->download) {
        finish_download(self, response);
    } else if (operation->pagination && mw_pages_add(&self->pages, response) &&
               !self->arena.failed) {
        mw_defer(&self->pause, self->request.api->loop, attempt);
    } else {
        finish(self, response);
    }
}

static bool may_retry(const mw_operation *operation, const mw_http_response *response,
                      const mcpw_error *error)
{
    if (!response)
        return error->status == MCPW_ERR_CONNECTION && mw_operation_is_repeatable(operation);
    return response->status == 429 || (response->status >= 502 && response->status <= 504 &&
                                       mw_operation_is_repeatable(operation));
}

/* Between half and all of a time that doubles, so that callers do not come back together. */
static int64_t pause_ms(const call *self, const mw_http_response *response)
{
    uint16_t chance = 0;
    (void)mw_random(&chance, sizeof chance, NULL);
    int64_t half = (int64_t)FIRST_BACKOFF_MS / 2 << self->retries;
    mw_auto(mw_arena) arena = {0};
    int64_t asked_s = response ? mw_http_retry_after(&arena, response) : -1;
    return MW_MAX(asked_s * 1000, half + half * chance / UINT16_MAX);
}

static void on_response(void *data, const mw_http_response *response, const mcpw_error *error)
{
    call *self = data;
    const mw_api *api = self->request.api;
    self->http = NULL;
    bool is_wanted = may_retry(self->request.operation, response, error) &&
                     self->retries < mw_setting_or(api->manifest.root, "retries", DEFAULT_RETRIES);
    int64_t wait_ms = is_wanted ? pause_ms(self, response) : 0;
    if (!is_wanted || self->waited_ms + wait_ms > MOST_WAIT_MS) {
        on_page(self, response, error);
        return;
    }
    if (!self->request.operation->only_reads && (!response || response->status != 429))
        self->request.may_have_written = true;
    self->retries++;
    self->waited_ms += wait_ms;
    mw_timer_start(&self->pause, api->loop, wait_ms, attempt);
}

static mcpw_status store(void *data, mw_str bytes, mcpw_error **error)
{
    return mw_download_add(&((call *)data)->download, bytes, error);
}

static void attempt(mw_timer *timer)
{
    call *self = MW_CONTAINER(timer, call, pause);
    const mw_api *api = self->request.api;
    const mw_operation *operation = self->request.operation;
    mw_http_request http = {
        .method = operation->method->name,
        .url = self->request.url.text,
        .headers = mw_strv(&self->request.headers),
        .body = self->request.body,
        .timeout_ms = (uint32_t)mw_setting_or(api->manifest.root, "timeoutMs", DEFAULT_TIMEOUT_MS),
        .max_bytes = mw_api_most_bytes(api),
        .is_repeatable = mw_operation_is_repeatable(operation),
        /* Files often come from a store with a signed URL. Our headers do not go there. */
        .stays_in_origin = !operation->download,
        .sink = operation->download ? store : NULL,
        .on_done = on_response,
        .data = self,
    };
    mw_auto(mcpw_error) *error = NULL;
    if ((operation->download && mw_download_begin(&self->download, &error) != MCPW_OK) ||
        mw_http_start(&self->http, api->loop, &http, &error) != MCPW_OK)
        on_page(self, NULL, error ? error : &mw_no_memory);
}

/* Progress keeps a client waiting through pages, pauses and long downloads. */
static void report_progress(mw_timer *timer)
{
    call *self = MW_CONTAINER(timer, call, progress);
    mw_timer_start(timer, self->request.api->loop, PROGRESS_MS, report_progress);
    mcpw_request_progress(self->caller, ++self->progress_count, 0, NULL);
}

void mw_rest_call(const mw_api *api, const mw_operation *operation, mcpw_request *request)
{
    call *self = calloc(1, sizeof *self);
    if (!self) {
        mcpw_request_reply_text(request, mw_no_memory.message, true);
        return;
    }
    *self = (call){
        .caller = request,
        .request = {.arena = &self->arena, .api = api, .operation = operation},
        .download.request = &self->request,
        .pages.request = &self->request,
    };
    mw_auto(mcpw_error) *error = NULL;
    if (mw_rest_request_read(&self->request, mcpw_request_arguments(request), &error) != MCPW_OK) {
        fail(self, NULL, error);
        return;
    }
    mw_str cached;
    self->cache_entry = mw_cache_entry(&self->request);
    if (self->cache_entry && mw_cache_get(&cached, &self->request, self->cache_entry)) {
        answer(self, cached);
        return;
    }
    mw_cache_note_write(&self->request);
    mcpw_request_on_cancel(request, release, self);
    mw_timer_start(&self->progress, api->loop, PROGRESS_MS, report_progress);
    mw_defer(&self->pause, api->loop, attempt);
}
