/* Keeping a server's lists up to date. */
#include "gateway/proxy/pool/internal.h"

#include "clients/launch/wrapped.h"
#include "core/os/clock.h"
#include "gateway/proxy/pool/definitions.h"
#include "protocol/client/forms.h"

enum {
    /* Some servers announce a change with every list. */
    LISTS_PER_BURST = 3,
    BURST_MS = 1000,
};

static mw_list_cache_key key_of(const mw_upstream *self)
{
    const mw_pool *pool = self->pool;
    return (mw_list_cache_key){
        .ctx = pool->config->ctx,
        .endpoint = self->listed.entry->endpoint,
        .capabilities = mw_buf_str(&pool->capabilities).ptr,
        .client_info = mw_buf_str(&pool->client_info).ptr,
        .protocol = pool->protocol,
        /* An OpenAPI document may refer to any file in its folder. */
        .reads_unnamed_files = mw_entry_wrapping(mw_entry_of(self->listed.entry)).is_openapi,
    };
}

static void publish(mw_upstream *self)
{
    self->listed.tools = mw_buf_str(&self->lists.json[MCPW_LIST_TOOLS]);
    self->listed.runs_tasks = mw_runs_tasks(mw_buf_str(&self->lists.capabilities));
    self->listed.instructions = mw_buf_str(&self->lists.instructions);
    self->pool->hooks->on_change(self->pool->data);
}

/* Report each definition that `list` changes or drops. Returns whether there is any. */
static bool report_changes(mw_upstream *self, mcpw_list_kind kind, mw_str list)
{
    mw_str old_list = mw_buf_str(&self->lists.json[kind]);
    if (kind > MCPW_LIST_PROMPTS || old_list.len == 0 || mw_str_equal(old_list, list))
        return false;
    mw_auto(mw_arena) arena = {0};
    mw_map current = mw_definitions_by_name(&arena, mw_definitions_in(&arena, kind, list));
    bool has_changed = false;
    mw_each_child(before, mw_definitions_in(&arena, kind, old_list)) {
        const mw_node *after = mw_map_get(&current, mw_definition_name(before));
        if (after && mw_definitions_match(before->raw, after->raw))
            continue;
        has_changed = true;
        self->pool->hooks->on_redefine(self->pool->data, self, kind, before);
    }
    if (arena.failed)
        mw_pool_fail_memory(self->pool);
    return has_changed;
}

void mw_upstream_save_lists(mw_upstream *self)
{
    mw_list_cache_key key = key_of(self);
    if (self->client && self->run.has_listed)
        self->run.is_cached =
            mw_list_cache_save(&self->lists, &key, &mw_client_journal(self->client)->secrets);
}

void mw_upstream_forget_lists(mw_upstream *self)
{
    int64_t changed_ms = self->lists.changed_ms;
    (void)report_changes(self, MCPW_LIST_TOOLS, MW_STR("[]"));
    mw_lists_cleanup(&self->lists);
    self->lists.changed_ms = changed_ms;
    publish(self);
}

/* A server that has run in this proxy keeps its tools, since its trouble may well pass. */
void mw_upstream_uncache(mw_upstream *self)
{
    mw_list_cache_key key = key_of(self);
    mw_list_cache_remove(&key);
    if (!self->has_ever_listed && mw_upstream_has_tools(self))
        mw_upstream_forget_lists(self);
}

void mw_upstream_mark_volatile(mw_upstream *self)
{
    if (mw_lists_are_volatile(&self->lists))
        return;
    self->lists.changed_ms = mw_unix_ms();
    mw_upstream_save_lists(self);
}

void mw_upstream_load_lists(mw_upstream *self)
{
    mw_list_cache_key key = key_of(self);
    mw_lists_cleanup(&self->lists);
    mw_list_cache_load(&self->lists, &key);
    if (self->pool->ignores_cache || mw_lists_are_volatile(&self->lists))
        mw_upstream_forget_lists(self);
    publish(self);
}

/* Returns whether `text` differs from what `part` held. */
static bool replace(mw_upstream *self, mw_buf *part, mw_str text)
{
    if (mw_str_equal(mw_buf_str(part), text))
        return false;
    mw_buf_cleanup(part);
    mw_buf_add(part, text);
    if (part->failed)
        mw_pool_fail_memory(self->pool);
    return true;
}

/* `ttl_ms` is -1 if there is none. */
static int64_t expiry_of(int64_t ttl_ms)
{
    int64_t now = mw_unix_ms();
    return ttl_ms < 0 ? 0 : now + MW_MIN(ttl_ms, INT64_MAX - now);
}

void mw_upstream_keep_list(mw_upstream *self, mcpw_list_kind kind, mw_str page)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *root = mw_json_tree(&arena, page, 1);
    /* The empty page of a server that has no such method never expires. */
    int64_t ttl_ms = mw_first(root) ? mw_client_page_ttl(self->client, root) : -1;
    self->lists.expires_ms[kind] = expiry_of(ttl_ms);
    self->run.has_listed_prompts |= kind == MCPW_LIST_PROMPTS;
    self->run.was_used |= page.len == 0 || ttl_ms == 0;
    (void)report_changes(self, kind, page);
    if (replace(self, &self->lists.json[kind], page) || ttl_ms > 0)
        mw_upstream_save_lists(self);
}

void mw_upstream_take_handshake(void *data, const mcpw_reply *reply)
{
    mw_upstream *self = data;
    if (reply->error)
        return;
    const mcpw_server_info *info = mcpw_client_info(self->client);
    mw_lists *lists = &self->lists;
    mw_auto(mw_buf) about = {0};
    mw_put_object(&about, NULL) {
        mw_put_string(&about, "name", info->name ? info->name : self->listed.name);
        mw_put_text(&about, "version", mw_cstr(info->version));
    }
    mw_auto(mw_arena) arena = {0};
    mw_str capabilities = mw_mend_capabilities(&arena, mw_cstr(info->capabilities));
    if (about.failed || arena.failed)
        mw_pool_fail_memory(self->pool);
    lists->is_modern = mw_revision_find(MCPW_PROTOCOL_MODERN, info->revision) != NULL;
    (void)replace(self, &lists->info, mw_buf_str(&about));
    bool has_new_capabilities = replace(self, &lists->capabilities, capabilities);
    mw_str said = {mw_cstr(info->instructions).ptr, info->instructions_len};
    if (replace(self, &lists->instructions, said) || has_new_capabilities ||
        !mw_upstream_has_tools(self))
        publish(self);
}

static void take_tools(mw_upstream *self, mw_str tools)
{
    mw_lists *lists = &self->lists;
    bool has_changed = report_changes(self, MCPW_LIST_TOOLS, tools);
    bool differs = replace(self, &lists->json[MCPW_LIST_TOOLS], tools);
    bool is_first = !self->run.has_listed;
    self->run.has_listed = self->has_ever_listed = true;
    self->run.listed_session = mw_client_session(self->client);
    lists->listed_ms = mw_unix_ms();
    lists->expires_ms[MCPW_LIST_TOOLS] = expiry_of(mw_client_list_ttl(self->client));
    /* A list that differs at one start was upgraded. One that does so twice running is volatile. */
    if ((differs && self->state == MW_UPSTREAM_LIVE) ||
        (is_first && has_changed && lists->was_outdated))
        lists->changed_ms = lists->listed_ms;
    if (is_first)
        lists->was_outdated = has_changed;
    if (differs)
        publish(self);
    if (differs || is_first)
        mw_upstream_save_lists(self);
}

static void on_tools(void *data, const mcpw_reply *reply)
{
    mw_upstream *self = data;
    mw_upstream_run *run = &self->run;
    bool was_overtaken = run->list == MW_LIST_OVERTAKEN;
    if (reply->error && (!run->has_listed || mw_client_failure(self->client))) {
        mw_upstream_fail(self, reply->error);
        return;
    }
    if (!reply->error)
        take_tools(self, (mw_str){reply->json, reply->len});
    if (run->is_renewing)
        self->pool->hooks->on_change(self->pool->data);
    run->is_renewing = false;
    run->list = reply->error ? MW_LIST_UNCONFIRMED : MW_LIST_CURRENT;
    /* Requests wait for one more list, but not for ever if the server keeps announcing changes. */
    bool waits_again = was_overtaken && !run->was_overtaken;
    run->was_overtaken = was_overtaken;
    if (waits_again) {
        mw_upstream_refresh(self);
        return;
    }
    if (self->state == MW_UPSTREAM_STARTING)
        mw_upstream_review_start(self);
    else
        mw_forwards_resume(self, reply->error, false);
    if (was_overtaken && self->client && self->state == MW_UPSTREAM_LIVE)
        mw_upstream_refresh(self);
}

static void list_tools(mw_timer *timer)
{
    mw_upstream *self = MW_CONTAINER(timer, mw_upstream, run.next_list);
    mw_upstream_run *run = &self->run;
    mw_auto(mcpw_error) *error = NULL;
    int64_t now = mw_monotonic_ms();
    if (now - run->burst_ms >= BURST_MS) {
        run->burst_ms = now;
        run->burst_count = 0;
    }
    if (run->burst_count >= LISTS_PER_BURST) {
        mw_timer_start(timer, self->pool->loop, run->burst_ms + BURST_MS - now, list_tools);
        return;
    }
    run->burst_count++;
    mw_upstream_note_send(self);
    run->list = MW_LIST_REQUESTED;
    if (mw_client_list_any_tools(self->client, on_tools, self, &error) != MCPW_OK)
        mw_upstream_fail(self, error);
}

void mw_upstream_renew(mw_upstream *self)
{
    if (!mw_upstream_has_tools(self) || !mw_lists_are_stale(&self->lists, MCPW_LIST_TOOLS))
        return;
    mw_upstream_start(self);
    self->run.is_renewing = true;
    if (self->client &&
        (self->run.list == MW_LIST_CURRENT || self->run.list == MW_LIST_UNCONFIRMED))
        mw_upstream_refresh(self);
}

void mw_upstream_refresh(mw_upstream *self)
{
    mw_upstream_run *run = &self->run;
    if (run->list == MW_LIST_REQUESTED || run->list == MW_LIST_OVERTAKEN) {
        run->list = MW_LIST_OVERTAKEN;
    } else if (run->list != MW_LIST_DUE) {
        run->list = MW_LIST_DUE;
        mw_defer(&run->next_list, self->pool->loop, list_tools);
    }
}
