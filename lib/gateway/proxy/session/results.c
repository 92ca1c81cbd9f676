/*
 * A server's answer to a call on its way to the client: trimmed, and with any note for the model.
 * Large answers are trimmed on a worker, one at a time, so that the loop keeps serving.
 */
#include "gateway/proxy/session/internal.h"

#include "core/io/work.h"
#include "protocol/client/forms.h"
#include "text/result/excerpt.h"
#include "text/result/trim.h"
#include "text/tokenizer/tokenizer.h"

enum {
    NOTE_TOKENS = 48,
    /* Anything smaller is trimmed on the loop, within a few milliseconds. */
    WORKER_MIN_BYTES = 64 * 1024,
};

typedef struct job {
    /*
     * The worker uses these. None points into the proxy, which a job may outlive. The context
     * outlives the loop, and the loop waits for the worker.
     */
    mw_arena arena;
    mw_answer_kind kind;
    mw_str json;
    mw_trimming how;
    bool is_default;
    mw_default_budget rule; /* if `is_default` */
    mw_marks marks;
    bool is_for_shell;
    bool is_for_modern;
    bool is_for_legacy; /* The server is modern, and the client is not. */
    const char *note;   /* what the model has yet to learn about the server, or NULL */
    const char *postscript;
    mw_trimmed answer;

    /* Only the loop uses these. */
    mw_work work;
    mw_link link;
    mcpw_proxy *proxy;     /* NULL once it is freed */
    mcpw_request *request; /* NULL once it is cancelled */
    const mw_upstream *upstream;
    const char *tool; /* NULL unless the result is to be remembered */
    mw_server_view *view;
    unsigned state_losses;
    bool gives_instructions;
    mcpw_tokenizer *tokenizer; /* our reference to the one in `how` */
    mw_buf notifications;      /* that the server sent after this answer */
} job;

/* Add the note and the postscript. A legacy client also takes no structured content that is not an
 * object. */
static mw_str amend(job *self, mw_str result)
{
    mw_auto(mw_buf) text = {0};
    mw_auto(mw_arena) scratch = {0};
    const mw_node *root = mw_json_tree(&scratch, result, 2);
    const mw_node *content = mw_get(root, "content");
    const mw_node *structured = mw_get(root, "structuredContent");
    bool drops_structured = self->is_for_legacy && structured && structured->kind != MW_OBJECT;
    if (!mw_is(root, MW_OBJECT) || (!self->note && !self->postscript && !drops_structured))
        return result;
    mw_put_object(&text, NULL) {
        mw_put_array(&text, "content") {
            if (self->note)
                mw_put_text_block(&text, mw_cstr(self->note));
            if (drops_structured && !mw_first(content))
                mw_put_text_block(&text, structured->raw);
            mw_each_child(block, content)
                mw_put_json(&text, NULL, block->raw);
            if (self->postscript)
                mw_put_text_block(&text, mw_cstr(self->postscript));
        }
        mw_put_members(&text, root,
                       MW_WORDS("content", drops_structured ? "structuredContent" : NULL));
    }
    mw_str amended = mw_buf_keep(&self->arena, &text);
    return self->arena.failed ? result : amended;
}

static mw_trimmed trim_with(job *self, const mw_trimming *how, mw_trim_fn trim_json, mw_str json)
{
    return self->is_default ? mw_trim_by_default(&self->arena, how, &self->rule, trim_json, json)
                            : trim_json(&self->arena, how, json);
}

/* A tool's marks may forbid trimming for a client. A shell always gets the trim that it asks for.
 */
static void trim_result(job *self, mw_str result)
{
    mw_trimming how = self->how;
    if (!self->is_for_shell)
        result = mw_mend_result(&self->arena, result, self->is_for_modern);
    bool may_be_cut = how.keep || (how.budget > 0 && result.len > (uint64_t)how.budget / 2);
    mw_result_claim claim = may_be_cut && !self->is_for_shell ? mw_marks_claim(self->marks, result)
                                                              : MW_RESULT_ORDINARY;
    if (claim != MW_RESULT_ORDINARY)
        how.budget = 0;
    if (claim == MW_RESULT_FOR_APP)
        how.keep = NULL;
    if (self->note && how.budget > (int64_t)2 * NOTE_TOKENS)
        how.budget -= NOTE_TOKENS;
    self->answer = trim_with(self, &how, mw_trim_result, result);
    if (self->note || self->postscript || self->is_for_legacy)
        self->answer.json = amend(self, self->answer.json);
}

static void trim_task(job *self)
{
    mw_arena *arena = &self->arena;
    const mw_node *result = mw_get(mw_json_tree(arena, self->json, 1), "result");
    mw_edits edits = {0};
    if (mw_is(result, MW_OBJECT)) {
        trim_result(self, result->raw);
        mw_push(arena, &edits, (mw_edit){result->raw, mw_str_dup(arena, self->answer.json).ptr});
    } else {
        self->note = NULL;
    }
    mw_str edited = mw_edits_apply(arena, self->json, &edits);
    self->answer.json = arena->failed ? self->json : edited;
}

static void trim(mw_work *work)
{
    job *self = MW_CONTAINER(work, job, work);
    if (self->kind == MW_ANSWER_ERROR)
        self->answer = trim_with(self, &self->how, mw_trim_failure, self->json);
    else if (self->kind == MW_ANSWER_TASK)
        trim_task(self);
    else
        trim_result(self, self->json);
}

/* The note is recorded as sent only here, because the request may be cancelled until now. */
static void deliver(job *self)
{
    mcpw_proxy *proxy = self->proxy;
    if (self->note) {
        self->view->state_losses = MW_MAX(self->view->state_losses, self->state_losses);
        self->view->has_instructions |= self->gives_instructions;
    }
    if (self->tool)
        mw_recent_results_add(&proxy->conversation, self->upstream, self->tool, self->json);
    mw_upkeep_add(&proxy->upkeep, &self->answer.refs);
    if (self->answer.problem)
        mw_pool_log(&proxy->pool, "%s", self->answer.problem);
    if (self->how.keep || (self->how.budget > 0 && self->json.len > (uint64_t)self->how.budget))
        mw_proxy_release_memory_soon(proxy);
    mw_request_reply(self->request, self->answer.json, self->kind == MW_ANSWER_ERROR);
}

static void free_job(job *self)
{
    mw_buf_cleanup(&self->notifications);
    mcpw_tokenizer_free(self->tokenizer);
    mw_arena_cleanup(&self->arena);
    free(self);
}

static void on_trimmed(mw_work *work);

static void start_first(mcpw_proxy *proxy)
{
    job *first = MW_CONTAINER(mw_links_first(&proxy->results), job, link);
    mw_work_start(&first->work, proxy->loop, trim, on_trimmed);
    if (!first->request)
        mw_work_abandon(&first->work);
}

static void on_trimmed(mw_work *work)
{
    job *self = MW_CONTAINER(work, job, work);
    mcpw_proxy *proxy = self->proxy;
    if (proxy) {
        mw_link_remove(&self->link);
        proxy->result_bytes -= self->json.len;
        if (mw_links_first(&proxy->results))
            start_first(proxy);
        if (self->request)
            deliver(self);
        mw_notifications_flush(&proxy->primary, &self->notifications);
        mw_proxy_release_memory_soon(proxy);
        mw_proxy_throttle(proxy);
    }
    free_job(self);
}

static void on_cancel(void *data, MW_UNUSED mcpw_request *request)
{
    job *self = data;
    self->request = NULL;
    mw_work_abandon(&self->work);
}

/* Returns false if the job must stay on the loop, as it does with a caller's own tokenizer. */
static bool enqueue(const job *borrowed)
{
    mcpw_proxy *proxy = borrowed->proxy;
    job *self = malloc(sizeof *self);
    if (!self)
        return false;
    *self = *borrowed;
    self->arena = (mw_arena){0};
    self->how.tokenizer = self->tokenizer = mw_tokenizer_share(self->how.tokenizer);
    if (self->tokenizer) {
        self->json = mw_str_dup(&self->arena, self->json);
        self->note = mw_strdup(&self->arena, self->note);
        self->postscript = mw_strdup(&self->arena, self->postscript);
        self->tool = mw_strdup(&self->arena, self->tool);
        self->how.previous = mw_str_dup(&self->arena, self->how.previous);
        self->how.keep = mw_strv_dup(&self->arena, self->how.keep);
        self->how.output_schema = mw_str_dup(&self->arena, self->how.output_schema);
        self->how.reader = mw_strdup(&self->arena, self->how.reader);
    }
    if (!self->tokenizer || self->arena.failed) {
        free_job(self);
        return false;
    }
    mcpw_request_on_cancel(self->request, on_cancel, self);
    mw_link_insert(&proxy->results, &self->link);
    proxy->result_bytes += self->json.len;
    if (mw_links_first(&proxy->results) == &self->link)
        start_first(proxy);
    mw_proxy_throttle(proxy);
    return true;
}

static void write_note(job *self, mw_upstream *upstream)
{
    const mw_listed_server *server = &upstream->listed;
    self->state_losses = mw_upstream_state_losses(upstream);
    if (self->state_losses > self->view->state_losses) {
        self->note = mw_format(
            &self->arena,
            "Note: %s was restarted before this call. Any state from earlier calls was lost.",
            server->name);
    } else if (mw_mode_lists_all(self->proxy->listing.mode) && !self->view->has_instructions &&
               server->instructions.len > 0) {
        /* The server started too late for our handshake. */
        self->gives_instructions = true;
        self->note = mw_format(&self->arena, "Instructions of %s:\n%.*s", server->name,
                               MW_STR_ARG(server->instructions));
    }
}

void mw_results_send(mw_relay *relay, const mw_result_limits *limits, mw_answer_kind kind,
                     mw_str json)
{
    mcpw_proxy *proxy = relay->session->proxy;
    mw_upstream *upstream = relay->forward.upstream;
    job self = {
        .kind = kind,
        .json = json,
        .how = {.ctx = proxy->ctx,
                .tokenizer = proxy->counter.tokenizer,
                .budget = limits->budget,
                .keep = limits->keep,
                .output_schema = limits->output_schema,
                .shows = mw_shown_part_of(&relay->session->client_results)},
        .is_default = limits->is_default,
        .rule = {relay->session->client_results, limits->names_file},
        .marks = limits->marks,
        .postscript = limits->postscript,
        .is_for_shell = limits->is_for_shell,
        .is_for_modern = mw_request_is_modern(relay->request),
        .is_for_legacy = upstream->lists.is_modern && !mw_request_is_modern(relay->request),
        .proxy = proxy,
        .request = relay->request,
        .upstream = upstream,
        .view = mw_view_of(relay->session, upstream),
    };
    self.how.reader = limits->is_for_shell || proxy->listing.mode == MCPW_MODE_CODE
                          ? MW_REF_COMMAND
                          : mw_own_name(&proxy->listing, &self.arena, MW_OWN_READ_REF);
    /* What a shell gets may go down a pipe, so the model need not have seen it. */
    if (kind == MW_ANSWER_RESULT && limits->budget > 0 && limits->tool && !limits->is_for_shell) {
        self.tool = limits->tool;
        self.how.previous = mw_recent_result_of(&proxy->conversation, upstream, self.tool);
    }
    if (kind != MW_ANSWER_ERROR)
        write_note(&self, upstream);
    bool is_slow = json.len >= WORKER_MIN_BYTES && (limits->budget > 0 || limits->keep);
    if (!is_slow || !enqueue(&self)) {
        trim(&self.work);
        deliver(&self);
    }
    mw_arena_cleanup(&self.arena);
}

mw_buf *mw_results_queue_behind(mcpw_proxy *proxy, const mw_upstream *upstream)
{
    mw_buf *queue = NULL;
    mw_each_linked(job, self, &proxy->results, link)
        if (self->upstream == upstream)
            queue = &self->notifications;
    return queue;
}

void mw_results_cleanup(mcpw_proxy *proxy)
{
    const mw_link *running = mw_links_first(&proxy->results);
    mw_each_linked(job, self, &proxy->results, link) {
        self->proxy = NULL;
        if (&self->link != running)
            free_job(self);
    }
}
