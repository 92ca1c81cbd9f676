/* Sending a request, and deciding when to retry it. */
#include "gateway/rest/exchange.h"

#include "core/base/error.h"
#include "core/os/random.h"
#include "protocol/rpc/transport.h"

enum {
    DEFAULT_TIMEOUT_MS = 30000,
    DEFAULT_RETRIES = 3,
    FIRST_BACKOFF_MS = 250,
    /* This bounds the sum of all pauses, because clients give up after about a minute. */
    MOST_WAIT_MS = 20000,
};

static void attempt(mw_timer *timer);

static bool may_retry(const mw_operation *operation, const mw_http_response *response,
                      const mcpw_error *error)
{
    if (!response)
        return error->status == MCPW_ERR_CONNECTION && mw_operation_is_repeatable(operation);
    return response->status == 429 || (response->status >= 502 && response->status <= 504 &&
                                       mw_operation_is_repeatable(operation));
}

/* Between half and all of a time that doubles, so that callers do not come back together. */
static int64_t pause_ms(const mw_rest_exchange *self, const mw_http_response *response)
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
    mw_rest_exchange *self = data;
    const mw_api *api = self->request->api;
    self->http = NULL;
    bool is_wanted = may_retry(self->request->operation, response, error) &&
                     self->retries < mw_setting_or(api->manifest.root, "retries", DEFAULT_RETRIES);
    int64_t wait_ms = is_wanted ? pause_ms(self, response) : 0;
    if (!is_wanted || self->waited_ms + wait_ms > MOST_WAIT_MS) {
        self->on_done(self, response, error);
        return;
    }
    if (!self->request->operation->only_reads && (!response || response->status != 429))
        self->request->may_have_written = true;
    self->retries++;
    self->waited_ms += wait_ms;
    mw_timer_start(&self->pause, api->loop, wait_ms, attempt);
}

static mcpw_status store(void *data, mw_str bytes, mcpw_error **error)
{
    return mw_download_add(((mw_rest_exchange *)data)->download, bytes, error);
}

static mcpw_status send_request(mw_rest_exchange *self, mcpw_error **error)
{
    const mw_rest_request *request = self->request;
    const mw_api *api = request->api;
    if (self->download)
        MW_TRY(mw_download_begin(self->download, error));
    mw_http_request http = {
        .method = request->operation->method->name,
        .url = request->url.text,
        .headers = mw_strv(&request->headers),
        .body = request->body,
        .timeout_ms = (uint32_t)mw_setting_or(api->manifest.root, "timeoutMs", DEFAULT_TIMEOUT_MS),
        .max_bytes = mw_api_most_bytes(api),
        .is_repeatable = mw_operation_is_repeatable(request->operation),
        /* Files often come from a store with a signed URL. Our headers do not go there. */
        .stays_in_origin = !self->download,
        .sink = self->download ? store : NULL,
        .on_done = on_response,
        .data = self,
    };
    return mw_http_start(&self->http, api->loop, &http, error);
}

static void attempt(mw_timer *timer)
{
    mw_rest_exchange *self = MW_CONTAINER(timer, mw_rest_exchange, pause);
    mw_auto(mcpw_error) *error = NULL;
    if (send_request(self, &error) != MCPW_OK)
        self->on_done(self, NULL, error ? error : &mw_no_memory);
}

void mw_rest_exchange_start(mw_rest_exchange *self)
{
    self->retries = 0;
    self->waited_ms = 0;
    mw_defer(&self->pause, self->request->api->loop, attempt);
}

void mw_rest_exchange_stop(mw_rest_exchange *self)
{
    mw_timer_stop(&self->pause);
    mw_http_cancel(mw_take(&self->http));
}
