/* Calls of read_ref. A worker answers them one at a time, so that the loop keeps serving. */
#include "gateway/proxy/session/internal.h"

#include "core/base/error.h"
#include "core/io/work.h"
#include "text/result/ref.h"
#include "text/tokenizer/tokenizer.h"

enum {
    /* Under a tiny limit, even the smallest page is too large. */
    MOST_ATTEMPTS = 5,
};

typedef struct job {
    /* The worker uses these. None points into the proxy, which a cancelled job may outlive. */
    mw_arena arena;
    const mcpw_context *ctx;
    const mcpw_tokenizer *tokenizer;
    const char *path;
    mw_ref_query query;
    mw_ref_sizes sizes;
    mw_client_results client;
    mcpw_status status;
    mw_str text;
    mcpw_error *error;

    /* Only the loop uses these. */
    mw_work work;
    mw_link link;
    mcpw_proxy *proxy;
    mcpw_request *request;  /* NULL once it is cancelled, and then `proxy` may be gone */
    mcpw_tokenizer *shared; /* our reference to `tokenizer` */
} job;

static void free_job(job *self)
{
    mcpw_error_free(self->error);
    mcpw_tokenizer_free(self->shared);
    mw_arena_cleanup(&self->arena);
    free(self);
}

/* A page that the client would cut, or move to a file, is made again with a smaller budget. */
static void run(mw_work *work)
{
    job *self = MW_CONTAINER(work, job, work);
    mw_meter meter = {.arena = &self->arena, .tokenizer = self->tokenizer};
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        self->status = mw_ref_select(&self->text, &self->arena, self->ctx, self->tokenizer,
                                     self->path, &self->query, self->sizes, &self->error);
        int64_t budget = mw_budget_to_show(&meter, &self->client, self->text);
        if (self->status != MCPW_OK || budget == 0)
            return;
        self->sizes =
            (mw_ref_sizes){.budget = MW_MIN(budget, mw_budget_or_none(self->sizes.budget))};
    }
}

static void on_done(mw_work *work);

/* Take a job out of the queue. Returns whether it was the one that had started. */
static bool dequeue(job *self)
{
    mw_link *queue = &self->proxy->reads;
    bool was_first = mw_links_first(queue) == &self->link;
    mw_link_remove(&self->link);
    if (was_first && mw_links_first(queue)) {
        job *next = MW_CONTAINER(mw_links_first(queue), job, link);
        mw_work_start(&next->work, self->proxy->loop, run, on_done);
    }
    return was_first;
}

static void on_done(mw_work *work)
{
    job *self = MW_CONTAINER(work, job, work);
    if (self->request) {
        dequeue(self);
        mw_proxy_release_memory_soon(self->proxy);
        if (self->status == MCPW_OK)
            mw_request_reply_text(self->request, self->text, false);
        else
            mw_request_fail_with(self->request, self->error);
    }
    free_job(self);
}

static void on_cancel(void *data, MW_UNUSED mcpw_request *request)
{
    job *self = data;
    self->request = NULL;
    if (dequeue(self))
        mw_work_abandon(&self->work);
    else
        free_job(self);
}

void mw_reads_answer(mcpw_proxy *proxy, mcpw_request *request, const char *path,
                     const mw_ref_query *query)
{
    job *self = calloc(1, sizeof *self);
    if (!self) {
        mw_request_fail_memory(request);
        return;
    }
    mw_arena *arena = &self->arena;
    self->proxy = proxy;
    self->request = request;
    self->ctx = proxy->ctx;
    self->shared = mw_tokenizer_share(proxy->counter.tokenizer);
    self->tokenizer = self->shared ? self->shared : proxy->counter.tokenizer;
    self->path = mw_strdup(arena, path);
    self->query = (mw_ref_query){.path = mw_strdup(arena, query->path),
                                 .range = mw_strdup(arena, query->range),
                                 .match = mw_strdup(arena, query->match),
                                 .sql = mw_strdup(arena, query->sql),
                                 .reader = mw_strdup(arena, query->reader)};
    self->sizes = (mw_ref_sizes){.budget = proxy->settings.view_budget,
                                 .whole_part = proxy->settings.result_budget};
    self->client = proxy->primary.client_results;
    /* A caller's own tokenizer may not be safe on another thread. */
    if (!self->shared) {
        run(&self->work);
        on_done(&self->work);
        return;
    }
    mcpw_request_on_cancel(request, on_cancel, self);
    mw_link_insert(&proxy->reads, &self->link);
    if (mw_links_first(&proxy->reads) == &self->link)
        mw_work_start(&self->work, proxy->loop, run, on_done);
}
