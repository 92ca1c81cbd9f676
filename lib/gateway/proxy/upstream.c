/* The life of a server behind the proxy. */
#include "gateway/proxy/internal.h"

#include "gateway/connect/connect.h"
#include "protocol/rpc/local.h"
#include "protocol/rpc/peer.h"

enum {
    ROOTS_PATIENCE_MS = 2000,
    /* For a server that nobody uses. A call may follow the list, and so may tools that load late.
     */
    IDLE_MS = 5000,
    /* How long a person may take over a question. */
    QUESTION_MS = 60 * 60 * 1000,
    LONGEST_LOG_LINE = 256 * 1024,
};

bool mw_upstream_offers(const mw_upstream *self, const char *capability)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *offered =
        mw_get_path(mw_json_tree(&arena, mw_buf_str(&self->offer.capabilities), 2), capability);
    if (arena.failed)
        mw_proxy_fail(self->proxy, &mw_no_memory);
    return mw_is(offered, MW_OBJECT) || mw_is_true(offered);
}

static void pass_on_log(mw_upstream *self, size_t len)
{
    mw_auto(mw_arena) arena = {0};
    mw_str rest =
        mw_journal_mask(mw_client_journal(self->client), &arena, (mw_str){self->log.data, len});
    rest.len -= mw_ends_with(rest, "\n");
    bool is_named = self->proxy->upstream_count > 1;
    for (mw_str line; len > 0 && mw_split(&rest, '\n', &line);)
        mw_proxy_log(self->proxy, "%s%s%.*s", is_named ? self->listed.name : "",
                     is_named ? ": " : "", MW_STR_ARG(line));
    mw_buf_consume(&self->log, len);
}

/* By whole lines, so that masking sees each secret whole. */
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
    mw_run *run = &self->run;
    if (self->client && self->log.len > 0)
        pass_on_log(self, self->log.len);
    mw_errands_withdraw(self, 0);
    mcpw_client_free(mw_take(&self->client));
    mw_pace_review(self->proxy);
    mw_timer *timers[] = {&run->next_list, &run->after_roots, &run->review, &run->patience,
                          &run->idle};
    for (size_t i = 0; i < MW_COUNT(timers); i++)
        mw_timer_stop(timers[i]);
    *run = (mw_run){0};
    self->stage = MW_UPSTREAM_ASLEEP;
    mw_relays_resume(self, cause, true);
}

void mw_upstream_fail(mw_upstream *self, const mcpw_error *cause)
{
    mw_auto(mw_arena) arena = {0};
    mcpw_error problem =
        mw_server_problem(&arena, self->proxy->config, self->listed.entry, cause, self->client);
    const mcpw_error *named = arena.failed ? &mw_no_memory : &problem;
    mcpw_error_free(mw_take(&self->failure));
    (void)mw_fail_with(&self->failure, named);
    bool is_ending = mw_ending_has_begun(&self->proxy->ending);
    if (!is_ending)
        mw_proxy_log(self->proxy, "mcpw: %s", named->message);
    self->has_lost_state |= self->stage == MW_UPSTREAM_LIVE && self->run.was_used;
    if (self->stage == MW_UPSTREAM_STARTING && !is_ending)
        mw_inventory_note_failure(self);
    if (self->stage == MW_UPSTREAM_STARTING || self->run.is_renewing)
        mw_proxy_note_change(self->proxy);
    mw_upstream_stop(self, named);
}

static void report_failed_start(mw_timer *timer)
{
    mw_upstream *self = MW_CONTAINER(timer, mw_upstream, run.review);
    mw_auto(mcpw_error) *cause = mw_take(&self->failure);
    mw_upstream_fail(self, cause);
}

static void stop_if_idle(mw_timer *timer)
{
    mw_upstream *self = MW_CONTAINER(timer, mw_upstream, run.idle);
    if (self->run.was_used || !self->run.is_cached || mw_ending_has_begun(&self->proxy->ending))
        return;
    if (mw_links_first(&self->relays) || mw_links_first(&self->errands) ||
        self->run.list != MW_LIST_CURRENT)
        mw_timer_start(timer, self->proxy->loop, IDLE_MS, stop_if_idle);
    else
        mw_upstream_stop(self, NULL);
}

static void go_live(mw_timer *timer)
{
    mw_upstream *self = MW_CONTAINER(timer, mw_upstream, run.patience);
    mw_timer_stop(timer);
    mw_extras_note_start(self);
    self->stage = MW_UPSTREAM_LIVE;
    mw_timer_start(&self->run.idle, self->proxy->loop, IDLE_MS, stop_if_idle);
    mw_relays_resume(self, NULL, false);
}

static void review_start(mw_timer *timer)
{
    mw_upstream *self = MW_CONTAINER(timer, mw_upstream, run.review);
    mw_run *run = &self->run;
    if (self->stage != MW_UPSTREAM_STARTING || !run->has_listed)
        return;
    if (run->list == MW_LIST_CURRENT && !mw_errands_await_roots(self) &&
        !mw_timer_is_set(&run->after_roots))
        go_live(&run->patience);
    else if (!mw_timer_is_set(&run->patience))
        mw_timer_start(&run->patience, self->proxy->loop, ROOTS_PATIENCE_MS, go_live);
}

/* From the loop, after a question that came with the list has been handed over. */
void mw_upstream_review(mw_upstream *self)
{
    mw_defer(&self->run.review, self->proxy->loop, review_start);
}

void mw_upstream_note_list(mw_upstream *self, const mcpw_error *cause)
{
    if (self->stage == MW_UPSTREAM_STARTING)
        mw_upstream_review(self);
    else
        mw_relays_resume(self, cause, false);
}

static void on_end(void *data)
{
    mw_upstream *self = data;
    mw_upstream_fail(self, mw_client_failure(self->client));
}

static mcpw_status connect_to(mw_upstream *self, mcpw_error **error)
{
    mcpw_proxy *proxy = self->proxy;
    mw_auto(mw_arena) arena = {0};
    mcpw_endpoint endpoint = *self->listed.entry->endpoint;
    endpoint.environment = mw_proxy_child_environment(proxy, &arena, self->listed.entry);
    mcpw_client_options options = {
        .size = sizeof options,
        .protocol = proxy->protocol,
        .timeout_ms = proxy->options.timeout_ms,
        .max_timeout_ms = QUESTION_MS,
        .capabilities = mw_buf_str(&proxy->declared).ptr,
        .client_info = proxy->client_info.len > 0 ? proxy->client_info.data : NULL,
        .on_notification = mw_events_receive,
        .on_question = mw_errand_start,
        .data = self,
        .log_level = *proxy->log_level ? proxy->log_level : NULL,
    };
    MW_TRY(mw_arena_status(&arena, error));
    MW_TRY(mcpw_client_open(&self->client, proxy->loop, &endpoint, &options, error));
    mcpw_rpc *peer = mw_client_peer(self->client);
    MW_TRY(mw_local_tether(peer->transport, error));
    peer->receiver.on_backlog = mw_pace_review;
    peer->receiver.backlog_data = proxy;
    mw_pace_review(proxy);
    mw_journal *journal = mw_client_journal(self->client);
    journal->on_log = proxy->options.on_log ? on_log : NULL;
    journal->log_data = self;
    mw_client_on_end(self->client, on_end);
    self->run.session = mw_client_session(self->client);
    return mw_client_call(
        self->client, &(mw_call){.handler = {mw_inventory_take_greeting, self, NULL}}, NULL, error);
}

void mw_upstream_start(mw_upstream *self)
{
    if (self->stage == MW_UPSTREAM_LIVE && mw_client_failure(self->client))
        on_end(self);
    if (self->stage != MW_UPSTREAM_ASLEEP)
        return;
    self->stage = MW_UPSTREAM_STARTING;
    self->run_count++;
    mcpw_error_free(mw_take(&self->failure));
    if (connect_to(self, &self->failure) == MCPW_OK)
        mw_inventory_refresh(self);
    else
        mw_defer(&self->run.review, self->proxy->loop, report_failed_start);
}

void mw_upstream_prepare(mw_upstream *self)
{
    static const mcpw_error replaced = {MCPW_ERR_CANCELLED, "the client has started afresh", NULL};
    mw_upstream_stop(self, &replaced);
    mcpw_error_free(mw_take(&self->failure));
    mw_inventory_load(self);
    if (!mw_upstream_has_offer(self))
        mw_upstream_start(self);
}

void mw_upstream_init(mw_upstream *self, mcpw_proxy *proxy, const mcpw_entry *entry)
{
    *self = (mw_upstream){
        .listed = {entry->name, entry, mw_policy_rules(proxy->options.policy, entry->name),
                   MW_STR(""), MW_STR("")},
        .proxy = proxy,
    };
    mw_links_init(&self->relays);
    mw_links_init(&self->errands);
}

void mw_upstream_cleanup(mw_upstream *self)
{
    mw_upstream_stop(self, NULL);
    mcpw_error_free(self->failure);
    mw_offer_cleanup(&self->offer);
    for (size_t i = 0; i < MW_COUNT(self->changes); i++)
        mw_changes_cleanup(&self->changes[i]);
    mw_buf_cleanup(&self->log);
    mw_arena_cleanup(&self->claims);
}
