/* Keeping a running server's offer up to date. */
#include "gateway/proxy/internal.h"

#include "core/os/clock.h"

enum {
    /* Some servers announce a change with every list. */
    LISTS_PER_BURST = 3,
    BURST_MS = 1000,
};

static mw_offer_key key_of(const mw_upstream *self)
{
    const mcpw_proxy *proxy = self->proxy;
    return (mw_offer_key){proxy->config->ctx, self->listed.entry->endpoint,
                          mw_buf_str(&proxy->declared).ptr, mw_buf_str(&proxy->client_info).ptr,
                          proxy->protocol};
}

static void publish(mw_upstream *self)
{
    self->listed.tools = mw_buf_str(&self->offer.lists[MCPW_LIST_TOOLS]);
    self->listed.runs_tasks = mw_runs_tasks(mw_buf_str(&self->offer.capabilities));
    self->listed.instructions = mw_buf_str(&self->offer.instructions);
    mw_proxy_note_change(self->proxy);
}

void mw_inventory_save(mw_upstream *self)
{
    mw_offer_key key = key_of(self);
    if (self->client && self->run.has_listed)
        self->run.is_cached =
            mw_offer_save(&self->offer, &key, &mw_client_journal(self->client)->secrets);
}

void mw_inventory_forget(mw_upstream *self)
{
    int64_t changed_ms = self->offer.changed_ms;
    (void)mw_changes_note(self, MCPW_LIST_TOOLS, MW_STR("[]"));
    mw_offer_cleanup(&self->offer);
    self->offer.changed_ms = changed_ms;
    publish(self);
}

/* A server that has run in this session keeps its tools, since its trouble may well pass. */
void mw_inventory_note_failure(mw_upstream *self)
{
    mw_offer_key key = key_of(self);
    mw_offer_remove(&key);
    if (!self->has_ever_listed && mw_upstream_has_offer(self))
        mw_inventory_forget(self);
}

void mw_inventory_distrust(mw_upstream *self)
{
    if (mw_offer_is_volatile(&self->offer))
        return;
    self->offer.changed_ms = mw_unix_ms();
    mw_inventory_save(self);
}

void mw_inventory_load(mw_upstream *self)
{
    mw_offer_key key = key_of(self);
    mw_offer_cleanup(&self->offer);
    mw_offer_load(&self->offer, &key);
    if (self->proxy->bypasses_cache || mw_offer_is_volatile(&self->offer))
        mw_inventory_forget(self);
    publish(self);
}

/* Returns whether it differs. */
static bool replace(mw_upstream *self, mw_buf *part, mw_str text)
{
    if (mw_str_equal(mw_buf_str(part), text))
        return false;
    mw_buf_cleanup(part);
    mw_buf_add(part, text);
    if (part->failed)
        mw_proxy_fail(self->proxy, &mw_no_memory);
    return true;
}

/* `ttl_ms` is -1 if there is none. */
static int64_t expiry_of(int64_t ttl_ms)
{
    int64_t now = mw_unix_ms();
    return ttl_ms < 0 ? 0 : now + MW_MIN(ttl_ms, INT64_MAX - now);
}

void mw_inventory_remember(mw_upstream *self, mcpw_list_kind kind, mw_str page)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *root = mw_json_tree(&arena, page, 1);
    /* The empty page of a server that has no such method never expires. */
    int64_t ttl_ms = mw_first(root) ? mw_client_page_ttl(self->client, root) : -1;
    self->offer.expires_ms[kind] = expiry_of(ttl_ms);
    self->run.has_listed_prompts |= kind == MCPW_LIST_PROMPTS;
    self->run.was_used |= page.len == 0 || ttl_ms == 0;
    (void)mw_changes_note(self, kind, page);
    if (replace(self, &self->offer.lists[kind], page) || ttl_ms > 0)
        mw_inventory_save(self);
}

void mw_inventory_take_greeting(void *data, const mcpw_reply *reply)
{
    mw_upstream *self = data;
    if (reply->error)
        return;
    const mcpw_server_info *info = mcpw_client_info(self->client);
    mw_offer *offer = &self->offer;
    mw_auto(mw_buf) about = {0};
    mw_buf_putc(&about, '{');
    mw_write_text_member(&about, "name", mw_cstr(info->name ? info->name : self->listed.name));
    mw_write_text_member(&about, "version", mw_cstr(info->version));
    mw_write_end(&about, '}');
    if (about.failed)
        mw_proxy_fail(self->proxy, &mw_no_memory);
    offer->is_modern = mw_revision_find(MCPW_PROTOCOL_MODERN, info->revision) != NULL;
    (void)replace(self, &offer->info, mw_buf_str(&about));
    bool has_new_capabilities = replace(self, &offer->capabilities, mw_cstr(info->capabilities));
    mw_str said = {mw_cstr(info->instructions).ptr, info->instructions_len};
    if (replace(self, &offer->instructions, said) || has_new_capabilities ||
        !mw_upstream_has_offer(self))
        publish(self);
}

static void take_tools(mw_upstream *self, mw_str tools)
{
    mw_offer *offer = &self->offer;
    bool has_changed = mw_changes_note(self, MCPW_LIST_TOOLS, tools);
    bool differs = replace(self, &offer->lists[MCPW_LIST_TOOLS], tools);
    bool is_first = !self->run.has_listed;
    self->run.has_listed = self->has_ever_listed = true;
    self->run.listed_session = mw_client_session(self->client);
    offer->listed_ms = mw_unix_ms();
    offer->expires_ms[MCPW_LIST_TOOLS] = expiry_of(mw_client_list_ttl(self->client));
    /* A difference at one start is an upgrade. At two in a row, the list holds the time or data. */
    if ((differs && self->stage == MW_UPSTREAM_LIVE) ||
        (is_first && has_changed && offer->was_outdated))
        offer->changed_ms = offer->listed_ms;
    if (is_first)
        offer->was_outdated = has_changed;
    if (differs)
        publish(self);
    if (differs || is_first)
        mw_inventory_save(self);
}

static void on_tools(void *data, const mcpw_reply *reply)
{
    mw_upstream *self = data;
    mw_run *run = &self->run;
    bool was_overtaken = run->list == MW_LIST_OVERTAKEN;
    if (reply->error && (!run->has_listed || mw_client_failure(self->client))) {
        mw_upstream_fail(self, reply->error);
        return;
    }
    if (!reply->error)
        take_tools(self, (mw_str){reply->json, reply->len});
    if (run->is_renewing)
        mw_proxy_note_change(self->proxy);
    run->is_renewing = false;
    run->list = reply->error ? MW_LIST_DOUBTFUL : MW_LIST_CURRENT;
    /* Overtaken once, a list is worth another wait. After that, it is as live as it will get. */
    bool waits_again = was_overtaken && !run->was_overtaken;
    run->was_overtaken = was_overtaken;
    if (waits_again) {
        mw_inventory_refresh(self);
        return;
    }
    mw_upstream_note_list(self, reply->error);
    if (was_overtaken && self->client && self->stage == MW_UPSTREAM_LIVE)
        mw_inventory_refresh(self);
}

static void list_tools(mw_timer *timer)
{
    mw_upstream *self = MW_CONTAINER(timer, mw_upstream, run.next_list);
    mw_run *run = &self->run;
    mw_auto(mcpw_error) *error = NULL;
    int64_t now = mw_monotonic_ms();
    if (now - run->burst_ms >= BURST_MS) {
        run->burst_ms = now;
        run->burst_count = 0;
    }
    if (run->burst_count >= LISTS_PER_BURST) {
        mw_timer_start(timer, self->proxy->loop, run->burst_ms + BURST_MS - now, list_tools);
        return;
    }
    run->burst_count++;
    mw_errands_retry(self);
    run->list = MW_LIST_ASKED;
    if (mcpw_client_list(self->client, MCPW_LIST_TOOLS, on_tools, self, &error) != MCPW_OK)
        mw_upstream_fail(self, error);
}

void mw_inventory_renew(mw_upstream *self)
{
    if (!mw_upstream_has_offer(self) || !mw_offer_is_stale(&self->offer, MCPW_LIST_TOOLS))
        return;
    mw_upstream_start(self);
    self->run.is_renewing = true;
    if (self->client && (self->run.list == MW_LIST_CURRENT || self->run.list == MW_LIST_DOUBTFUL))
        mw_inventory_refresh(self);
}

void mw_inventory_refresh(mw_upstream *self)
{
    mw_run *run = &self->run;
    if (run->list == MW_LIST_ASKED || run->list == MW_LIST_OVERTAKEN) {
        run->list = MW_LIST_OVERTAKEN;
    } else if (run->list != MW_LIST_DUE) {
        run->list = MW_LIST_DUE;
        mw_defer(&run->next_list, self->proxy->loop, list_tools);
    }
}
