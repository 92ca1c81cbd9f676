/* Starting and stopping one server of the pool. */
#include "gateway/proxy/pool/internal.h"

#include "gateway/connect/connect.h"
#include "protocol/rpc/local.h"

enum {
    ROOTS_TIMEOUT_MS = 2000,
    /* An unused server runs this long, since a call or a late tool may follow its list. */
    IDLE_MS = 5000,
    /* How long a person may take over a question. */
    QUESTION_MS = 60 * 60 * 1000,
    LONGEST_LOG_LINE = 256 * 1024,
};

bool mw_upstream_declares(const mw_upstream *self, const char *capability)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *declared =
        mw_get_path(mw_json_tree(&arena, mw_buf_str(&self->lists.capabilities), 2), capability);
    if (arena.failed)
        mw_pool_fail_memory(self->pool);
    return mw_is(declared, MW_OBJECT) || mw_is_true(declared);
}

static void pass_on_log(mw_upstream *self, size_t len)
{
    mw_auto(mw_arena) arena = {0};
    mw_str rest =
        mw_journal_mask(mw_client_journal(self->client), &arena, (mw_str){self->log.data, len});
    rest.len -= mw_ends_with(rest, "\n");
    bool is_named = self->pool->servers.count > 1;
    for (mw_str line; len > 0 && mw_split(&rest, '\n', &line);)
        mw_pool_log(self->pool, "%s%s%.*s", is_named ? self->listed.name : "", is_named ? ": " : "",
                    MW_STR_ARG(line));
    mw_buf_consume(&self->log, len);
}

/* Logs are passed on by whole lines, so that masking sees each secret whole. */
static void on_log(void *data, mw_str bytes)
{
    mw_upstream *self = data;
    mw_buf_add(&self->log, bytes);
    if (self->log.failed || self->log.len > LONGEST_LOG_LINE) {
        mw_buf_cleanup(&self->log);
        return;
    }
    size_t rest = 0;
    while (rest < bytes.len && bytes.ptr[bytes.len - rest - 1] != '\n')
        rest++;
    if (rest < bytes.len)
        pass_on_log(self, self->log.len - rest);
}

void mw_upstream_stop(mw_upstream *self, const mcpw_error *cause)
{
    mw_upstream_run *run = &self->run;
    if (self->client && self->log.len > 0)
        pass_on_log(self, self->log.len);
    mw_upstream_drop_questions(self, 0);
    mcpw_client_free(mw_take(&self->client));
    self->pool->hooks->on_backlog(self->pool->data);
    mw_timer *timers[] = {&run->next_list, &run->after_roots, &run->start_review,
                          &run->roots_deadline, &run->idle};
    for (size_t i = 0; i < MW_COUNT(timers); i++)
        mw_timer_stop(timers[i]);
    *run = (mw_upstream_run){0};
    self->state = MW_UPSTREAM_ASLEEP;
    mw_forwards_resume(self, cause, true);
}

void mw_upstream_fail(mw_upstream *self, const mcpw_error *cause)
{
    mw_auto(mw_arena) arena = {0};
    mcpw_error problem =
        mw_server_problem(&arena, self->pool->config, self->listed.entry, cause, self->client);
    const mcpw_error *named = arena.failed ? &mw_no_memory : &problem;
    mcpw_error_free(mw_take(&self->failure));
    (void)mw_fail_with(&self->failure, named);
    bool is_ending = self->pool->is_ending;
    if (!is_ending)
        mw_pool_log(self->pool, "mcpw: %s", named->message);
    self->state_losses += self->state == MW_UPSTREAM_LIVE && self->run.was_used;
    if (self->state == MW_UPSTREAM_STARTING && !is_ending)
        mw_upstream_uncache(self);
    if (self->state == MW_UPSTREAM_STARTING || self->run.is_renewing)
        self->pool->hooks->on_change(self->pool->data);
    mw_upstream_stop(self, named);
}

static void report_failed_start(mw_timer *timer)
{
    mw_upstream *self = MW_CONTAINER(timer, mw_upstream, run.start_review);
    mw_auto(mcpw_error) *cause = mw_take(&self->failure);
    mw_upstream_fail(self, cause);
}

static void stop_if_idle(mw_timer *timer)
{
    mw_upstream *self = MW_CONTAINER(timer, mw_upstream, run.idle);
    if (self->run.was_used || !self->run.is_cached || self->pool->is_ending)
        return;
    if (mw_links_first(&self->forwards) || mw_links_first(&self->questions) ||
        self->run.list != MW_LIST_CURRENT)
        mw_timer_start(timer, self->pool->loop, IDLE_MS, stop_if_idle);
    else
        mw_upstream_stop(self, NULL);
}

static void go_live(mw_timer *timer)
{
    mw_upstream *self = MW_CONTAINER(timer, mw_upstream, run.roots_deadline);
    mw_timer_stop(timer);
    self->pool->hooks->on_start(self->pool->data, self);
    self->state = MW_UPSTREAM_LIVE;
    mw_timer_start(&self->run.idle, self->pool->loop, IDLE_MS, stop_if_idle);
    mw_forwards_resume(self, NULL, false);
}

static void review_start(mw_timer *timer)
{
    mw_upstream *self = MW_CONTAINER(timer, mw_upstream, run.start_review);
    mw_upstream_run *run = &self->run;
    if (self->state != MW_UPSTREAM_STARTING || !run->has_listed)
        return;
    if (run->list == MW_LIST_CURRENT && !mw_upstream_awaits_roots(self) &&
        !mw_timer_is_set(&run->after_roots))
        go_live(&run->roots_deadline);
    else if (!mw_timer_is_set(&run->roots_deadline))
        mw_timer_start(&run->roots_deadline, self->pool->loop, ROOTS_TIMEOUT_MS, go_live);
}

/* The review is deferred, so that a question that came with the list is seen first. */
void mw_upstream_review_start(mw_upstream *self)
{
    mw_defer(&self->run.start_review, self->pool->loop, review_start);
}

bool mw_notification_is_standard(const char *method)
{
    return mw_strv_matches(MW_WORDS("notifications/message", "notifications/progress",
                                    "notifications/*/list_changed",
                                    "notifications/resources/updated",
                                    "notifications/elicitation/complete", "notifications/tasks*"),
                           method);
}

static void on_notification(void *data, const char *method, const char *params)
{
    mw_upstream *self = data;
    mw_auto(mw_arena) arena = {0};
    int64_t id = 0;
    if (mw_equal(method, "notifications/tools/list_changed")) {
        mw_upstream_refresh(self);
    } else if (mw_equal(method, "notifications/cancelled")) {
        if (mw_integer(mw_get(mw_json_tree(&arena, mw_cstr(params), 1), "requestId"), &id))
            mw_upstream_drop_questions(self, id);
    } else if (!mw_starts_with(mw_cstr(method), "notifications/subscriptions/")) {
        if (!self->run.was_used && !mw_notification_is_standard(method))
            mw_upstream_mark_volatile(self);
        if (mw_equal(method, "notifications/prompts/list_changed"))
            self->run.has_listed_prompts = false;
        self->pool->hooks->on_notification(self->pool->data, self, method, params);
    }
}

static void on_end(void *data)
{
    mw_upstream *self = data;
    mw_upstream_fail(self, mw_client_failure(self->client));
}

static mcpw_status connect_to(mw_upstream *self, mcpw_error **error)
{
    mw_pool *pool = self->pool;
    mw_auto(mw_arena) arena = {0};
    mcpw_endpoint endpoint = *self->listed.entry->endpoint;
    endpoint.environment = mw_pool_environment(pool, &arena, self->listed.entry);
    mcpw_client_options options = {
        .size = sizeof options,
        .protocol = pool->protocol,
        .timeout_ms = pool->options->timeout_ms,
        .max_timeout_ms = QUESTION_MS,
        .capabilities = mw_buf_str(&pool->capabilities).ptr,
        .client_info = pool->client_info.len > 0 ? pool->client_info.data : NULL,
        .on_notification = on_notification,
        .on_question = mw_upstream_take_question,
        .data = self,
        .log_level = *pool->log_level ? pool->log_level : NULL,
    };
    MW_TRY(mw_arena_status(&arena, error));
    MW_TRY(mcpw_client_open(&self->client, pool->loop, &endpoint, &options, error));
    mw_definer_release(self->listed.definer);
    self->listed.definer = mw_client_take_definer(self->client);
    mcpw_rpc *peer = mw_client_peer(self->client);
    MW_TRY(mw_local_kill_with_parent(peer->transport, error));
    peer->receiver.on_backlog = pool->hooks->on_backlog;
    peer->receiver.backlog_data = pool->data;
    pool->hooks->on_backlog(pool->data);
    mw_journal *journal = mw_client_journal(self->client);
    journal->on_log = pool->options->on_log ? on_log : NULL;
    journal->log_data = self;
    mw_client_on_end(self->client, on_end);
    self->run.session = mw_client_session(self->client);
    return mw_client_call(
        self->client, &(mw_call){.handler = {mw_upstream_take_handshake, self, NULL}}, NULL, error);
}

void mw_upstream_start(mw_upstream *self)
{
    if (self->state == MW_UPSTREAM_LIVE && mw_client_failure(self->client))
        on_end(self);
    if (self->state != MW_UPSTREAM_ASLEEP)
        return;
    self->state = MW_UPSTREAM_STARTING;
    self->run_count++;
    mcpw_error_free(mw_take(&self->failure));
    if (connect_to(self, &self->failure) == MCPW_OK)
        mw_upstream_refresh(self);
    else
        mw_defer(&self->run.start_review, self->pool->loop, report_failed_start);
}

unsigned mw_upstream_state_losses(mw_upstream *self)
{
    unsigned session = self->client ? mw_client_session(self->client) : self->run.session;
    self->state_losses += session != self->run.session;
    self->run.session = session;
    return self->state_losses;
}

void mw_upstream_watch(mw_upstream *self, const mw_strings *uris)
{
    if (uris->count > 0) {
        mw_upstream_start(self);
        self->run.was_used = true;
    }
    if (self->client && mw_client_watch(self->client, mw_strv(uris), NULL) == MCPW_ERR_MEMORY)
        mw_pool_fail_memory(self->pool);
}
