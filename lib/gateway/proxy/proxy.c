/* The life of a proxy, and keeping its listing up to date. */
#include "gateway/proxy/internal.h"

#include "clients/launch/wrapped.h"
#include "core/base/error.h"
#include "core/os/pages.h"
#include "text/tokenizer/tokenizer.h"

enum {
    DEFAULT_TIMEOUT_MS = 120 * 1000,
    CONDITIONS_POLL_MS = 1000,
    RELEASE_MEMORY_MS = 1000,
    /* The servers are not read while this much waits to be trimmed. */
    MAX_UNTRIMMED_BYTES = 64 << 20,
};

MW_DEFINE_AUTO(mcpw_proxy, mcpw_proxy_free)

void mw_proxy_fail(void *data, const mcpw_error *cause)
{
    mcpw_proxy *proxy = data;
    if (proxy->primary.server)
        mw_server_fail(proxy->primary.server, cause);
}

/* A side that reads slowly makes the other side wait, as a pipe between the two would. */
void mw_proxy_throttle(void *data)
{
    mcpw_proxy *proxy = data;
    mcpw_server *server = proxy->primary.server;
    if (!server)
        return;
    bool is_client_behind =
        mw_server_backlog(server) == MW_BACKLOG_HIGH || proxy->result_bytes > MAX_UNTRIMMED_BYTES;
    bool is_server_behind = mw_pool_throttle(&proxy->pool, is_client_behind);
    /* With several servers, one that is stuck must not keep the client from the others. */
    mw_server_pause(server, is_server_behind && proxy->pool.servers.count == 1);
}

static void review(mw_timer *timer)
{
    mcpw_proxy *proxy = MW_CONTAINER(timer, mcpw_proxy, review);
    mw_each_linked(mw_session, session, &proxy->sessions, link)
        mw_session_review(session);
}

/* A server's lists, a condition or a permission rule has changed. */
static void note_change(void *data)
{
    mcpw_proxy *proxy = data;
    proxy->is_listing_stale = true;
    if (proxy->primary.server)
        mw_defer(&proxy->review, proxy->loop, review);
}

/* What the clients' configs call the entry that wraps our server, or NULL unless they agree. */
static const char *find_own_name(mcpw_proxy *proxy)
{
    const mcpw_entry *ours = proxy->pool.listed[0]->entry;
    mw_auto(mcpw_config) *clients = NULL;
    const char *found = NULL;
    if (ours->scope != MCPW_SCOPE_DIRECT ||
        mcpw_config_load(&clients, proxy->pool.config->ctx, NULL, NULL) != MCPW_OK)
        return NULL;
    mw_each(entry, &clients->entries) {
        if (!mw_equal(mw_entry_wrapping(*entry).name.text, ours->name))
            continue;
        if (found && !mw_equal(found, (*entry)->base.name))
            return NULL;
        found = (*entry)->base.name;
    }
    return mw_strdup(&proxy->arena, found);
}

static void load_permissions(mcpw_proxy *proxy)
{
    mw_arena_reset(&proxy->guards_arena);
    proxy->permissions = mw_permissions_read(&proxy->guards_arena, proxy->ctx, proxy->entry_name);
    if (proxy->guards_arena.failed)
        proxy->permissions = NULL;
}

/* Finding our entry's name reads all configs, so it waits until some rule names one of our tools.
 */
static const mw_permissions *read_permissions(void *data)
{
    mcpw_proxy *proxy = data;
    if (!proxy->permissions)
        load_permissions(proxy);
    mw_each(route, &proxy->listing.routes) {
        if (proxy->has_sought_name || !mw_route_is_named(route, proxy->permissions))
            continue;
        proxy->has_sought_name = true;
        proxy->entry_name = find_own_name(proxy);
        if (proxy->entry_name)
            load_permissions(proxy);
    }
    return proxy->arena.failed ? NULL : proxy->permissions;
}

void mw_proxy_check_rules(mcpw_proxy *proxy, const mw_route *route)
{
    load_permissions(proxy);
    if (!proxy->permissions ||
        mw_route_is_named(route, proxy->permissions) != route->is_named_by_rule)
        note_change(proxy);
}

static void release_memory(mw_timer *timer)
{
    mw_tokenizer_rest(MW_CONTAINER(timer, mcpw_proxy, memory_release)->counter.tokenizer);
    mw_pages_trim_heap();
}

void mw_proxy_release_memory_soon(mcpw_proxy *proxy)
{
    mw_timer_start(&proxy->memory_release, proxy->loop, RELEASE_MEMORY_MS, release_memory);
}

const mw_listing *mw_proxy_listing(mcpw_proxy *proxy)
{
    if (!proxy->is_listing_stale)
        return &proxy->listing;
    mw_auto(mcpw_error) *error = NULL;
    proxy->is_listing_stale = false;
    /* Auto does not go back, since the model goes on using the tools that it has seen. */
    if (proxy->listing.mode == MCPW_MODE_SEARCH && proxy->primary.tool_list.len > 0)
        proxy->settings.mode = MCPW_MODE_SEARCH;
    proxy->settings.is_client_modern = proxy->primary.is_modern;
    proxy->settings.is_client_program = proxy->primary.is_program;
    proxy->settings.client_defers = proxy->primary.defers;

    mw_listing_cleanup(&proxy->listing);
    if (mw_listing_make(&proxy->listing, &proxy->settings, proxy->pool.listed,
                        proxy->pool.servers.count, &error) != MCPW_OK) {
        mw_listing_cleanup(&proxy->listing);
        mw_proxy_fail(proxy, error);
    }
    mw_tokenizer_rest(proxy->counter.tokenizer);
    mw_proxy_release_memory_soon(proxy);
    return &proxy->listing;
}

static void poll_conditions(mw_timer *timer)
{
    mw_proxy_check_conditions(MW_CONTAINER(timer, mcpw_proxy, conditions_poll));
}

void mw_proxy_check_conditions(mcpw_proxy *proxy)
{
    mw_auto(mw_buf) before = proxy->conditions;
    proxy->conditions = (mw_buf){0};
    mw_policy_write_state(&proxy->conditions, proxy->options.policy, proxy->ctx);
    if (!mw_str_equal(mw_buf_str(&before), mw_buf_str(&proxy->conditions)))
        note_change(proxy);
    if (proxy->conditions.len > 0 || proxy->conditions.failed)
        mw_timer_start(&proxy->conditions_poll, proxy->loop, CONDITIONS_POLL_MS, poll_conditions);
}

static mcpw_status read_options(mcpw_proxy *proxy, const mcpw_proxy_options *theirs,
                                mcpw_error **error)
{
    mcpw_proxy_options *options = &proxy->options;
    MW_TRY(mw_options_copy(options, sizeof *options, theirs, error));
    if ((unsigned)options->mode > MCPW_MODE_BRIEF)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "`mode` is none of the modes");
    options->timeout_ms = options->timeout_ms ? options->timeout_ms : DEFAULT_TIMEOUT_MS;
    options->command = options->command ? options->command : "mcpw";
    mw_token_counter_init(&proxy->counter, options->tokenizer);
    proxy->settings = mw_listing_settings_of(options->policy, options->mode, options->list_budget,
                                             options->result_budget);
    proxy->settings.ctx = proxy->ctx;
    proxy->settings.tokenizer = proxy->counter.tokenizer;
    proxy->settings.permissions = read_permissions;
    proxy->settings.data = proxy;
    return mw_token_counter_status(&proxy->counter, error);
}

mcpw_status mcpw_proxy_new(mcpw_proxy **out, mcpw_loop *loop, const mcpw_config *config,
                           const mcpw_proxy_options *options, mcpw_error **error)
{
    static const mw_pool_hooks hooks = {
        .on_change = note_change,
        .on_redefine = mw_changes_record,
        .on_start = mw_resources_note_start,
        .on_send = mw_question_retry,
        .on_notification = mw_notification_pass_on,
        .on_question = mw_question_pass_on,
        .on_withdraw = mw_question_take_back,
        .on_backlog = mw_proxy_throttle,
        .on_failure = mw_proxy_fail,
    };
    *out = NULL;
    mw_auto(mcpw_proxy) *proxy = calloc(1, sizeof *proxy);
    if (!proxy)
        return mw_fail_memory(error);
    proxy->loop = loop;
    proxy->ctx = config->ctx;
    proxy->pool = (mw_pool){loop, config, &proxy->options, &hooks, .data = proxy};
    mw_links_init(&proxy->sessions);
    mw_links_init(&proxy->results);
    mw_links_init(&proxy->reads);
    mw_upkeep_start(&proxy->upkeep, loop, config->ctx);
    MW_TRY(read_options(proxy, options, error));
    mw_ending_init(proxy);
    MW_TRY(mw_pool_open(&proxy->pool, error));
    proxy->conversation.views =
        mw_new_array(&proxy->arena, mw_server_view, proxy->pool.servers.count);
    MW_TRY(mw_arena_status(&proxy->arena, error));
    MW_TRY(mw_session_init(&proxy->primary, proxy, error));
    *out = mw_take(&proxy);
    return MCPW_OK;
}

mcpw_server *mcpw_proxy_server(mcpw_proxy *proxy)
{
    return proxy->primary.server;
}

void mcpw_proxy_free(mcpw_proxy *proxy)
{
    if (!proxy || mw_loop_is_inherited(proxy->loop))
        return;
    /* The sessions go first, and with them every request that points at a server. */
    mw_shell_socket_close(proxy->socket);
    mw_session_cleanup(&proxy->primary);
    mw_results_cleanup(proxy);
    mw_pool_cleanup(&proxy->pool);
    mw_conversation_cleanup(&proxy->conversation);
    mw_timer_stop(&proxy->review);
    mw_timer_stop(&proxy->conditions_poll);
    mw_timer_stop(&proxy->memory_release);
    mw_timer_stop(&proxy->ending.review);
    mw_notifier_stop(&proxy->ending.signals);
    mw_listing_cleanup(&proxy->listing);
    mw_buf_cleanup(&proxy->conditions);
    mw_token_counter_cleanup(&proxy->counter);
    mw_upkeep_cleanup(&proxy->upkeep);
    mw_arena_cleanup(&proxy->guards_arena);
    mw_arena_cleanup(&proxy->arena);
    free(proxy);
}
