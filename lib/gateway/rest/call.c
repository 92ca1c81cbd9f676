/* The course of a call: arguments, the cache, and then exchanges until there is an answer. */
#include "gateway/rest/call.h"

#include "core/base/error.h"
#include "gateway/rest/answer.h"
#include "gateway/rest/cache.h"
#include "gateway/rest/exchange.h"
#include "gateway/rest/pages.h"
#include "protocol/rpc/transport.h"

enum {
    PROGRESS_MS = 5000
};

typedef struct call {
    mw_arena arena;
    mcpw_request *caller;
    mw_rest_request request;
    mw_rest_exchange exchange;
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
    mw_rest_exchange_stop(&self->exchange);
    mw_download_cleanup(&self->download);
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

/* `response` is the last one. */
static void finish(call *self, const mw_http_response *response)
{
    const char *note = self->pages.note;
    mw_str joined = mw_pages_join(&self->pages);
    mw_str result = joined.len > 0 ? mw_rest_answer_json(&self->request, joined, note)
                                   : mw_rest_answer(&self->request, response, note);
    if (self->cache_entry && !note && !self->arena.failed)
        mw_cache_put(self->request.api, self->cache_entry, result);
    answer(self, result);
}

/* A later page has failed, but the earlier ones are still worth having. */
static void finish_early(call *self, const mw_http_response *response, const mcpw_error *error)
{
    mw_pages_fail(&self->pages, response, error);
    answer(self,
           mw_rest_answer_json(&self->request, mw_pages_join(&self->pages), self->pages.note));
}

static void on_done(mw_rest_exchange *exchange, const mw_http_response *response,
                    const mcpw_error *error)
{
    call *self = MW_CONTAINER(exchange, call, exchange);
    /* This is noted again, since a read may have been cached while the write was under way. */
    mw_cache_note_write(&self->request);
    bool has_succeeded =
        mw_rest_succeeded(&self->request, response) &&
        (!exchange->download || mw_download_is_whole(exchange->download, response));
    if (self->cache_entry && has_succeeded && !mw_cache_may_keep(response))
        self->cache_entry = NULL;
    if (!has_succeeded && self->pages.item_count > 0)
        finish_early(self, response, error);
    else if (!has_succeeded)
        fail(self, response, error);
    else if (exchange->download)
        finish_download(self, response);
    else if (mw_get(self->request.operation->node, "pagination") &&
             mw_pages_add(&self->pages, response) && !self->arena.failed)
        mw_rest_exchange_start(exchange);
    else
        finish(self, response);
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
        .exchange = {.request = &self->request,
                     .download = mw_get(operation->node, "download") ? &self->download : NULL,
                     .on_done = on_done},
        .download.request = &self->request,
        .pages.request = &self->request,
    };
    mw_auto(mcpw_error) *error = NULL;
    mw_str arguments = mw_cstr(mcpw_request_arguments(request));
    if (mw_rest_request_read(&self->request, arguments, &error) != MCPW_OK ||
        mw_rest_request_write(&self->request, &error) != MCPW_OK) {
        fail(self, NULL, error);
        return;
    }
    mw_str cached;
    self->cache_entry = mw_cache_entry(&self->request);
    if (self->cache_entry && mw_cache_get(&cached, &self->arena, api, self->cache_entry)) {
        answer(self, cached);
        return;
    }
    mw_cache_note_write(&self->request);
    mcpw_request_on_cancel(request, release, self);
    mw_timer_start(&self->progress, api->loop, PROGRESS_MS, report_progress);
    mw_rest_exchange_start(&self->exchange);
}
