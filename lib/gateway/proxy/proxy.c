/* The life of a proxy, and keeping its listing up to date. */
#include "gateway/proxy/internal.h"

#include "core/base/unicode.h"
#include "core/os/pages.h"
#include "text/tokenizer/tokenizer.h"

enum {
    DEFAULT_TIMEOUT_MS = 120 * 1000,
    STATE_POLL_MS = 1000,
    REST_MS = 1000,
};

MW_DEFINE_AUTO(mcpw_proxy, mcpw_proxy_free)

void mw_proxy_fail(mcpw_proxy *proxy, const mcpw_error *cause)
{
    if (proxy->server)
        mw_server_fail(proxy->server, cause);
}

void mw_proxy_log(mcpw_proxy *proxy, const char *format, ...)
{
    mw_auto(mw_buf) line = {0};
    mw_auto(mw_buf) printable = {0};
    va_list args;
    va_start(args, format);
    mw_buf_vprintf(&line, format, args);
    va_end(args);
    mw_buf_add_printable(&printable, mw_buf_str(&line));
    if (proxy->options.on_log && !line.failed && !printable.failed)
        proxy->options.on_log(proxy->options.data, mw_buf_str(&printable).ptr);
}

void mw_proxy_answer_failure(mcpw_request *request, const mcpw_error *cause)
{
    const char *text = mw_format(mw_request_arena(request), "%s%s%s", cause->message,
                                 cause->hint ? "\n" : "", cause->hint ? cause->hint : "");
    if (mw_equal(mcpw_request_method(request), "tools/call"))
        mcpw_request_reply_text(request, text, true);
    else
        mw_request_refuse(request, MW_RPC_INTERNAL_ERROR, "%s", text);
}

static void load_guards(mcpw_proxy *proxy)
{
    mw_arena_reset(&proxy->guards_arena);
    proxy->guards = mw_guards_read(&proxy->guards_arena, proxy->config->ctx, proxy->entry_name);
    if (proxy->guards_arena.failed)
        proxy->guards = NULL;
}

/* Rules under any entry's name count. Only if that costs something is our own name looked up. */
static const mw_guards *read_guards(void *data)
{
    mcpw_proxy *proxy = data;
    if (!proxy->guards)
        load_guards(proxy);
    mw_each(route, &proxy->listing.routes) {
        if (proxy->has_sought_name || !mw_route_is_named(route, proxy->guards))
            continue;
        proxy->has_sought_name = true;
        proxy->entry_name = mw_proxy_find_own_name(proxy);
        if (proxy->entry_name)
            load_guards(proxy);
    }
    return proxy->arena.failed ? NULL : proxy->guards;
}

void mw_proxy_check_rules(mcpw_proxy *proxy, const mw_route *route)
{
    load_guards(proxy);
    if (!proxy->guards || mw_route_is_named(route, proxy->guards) != route->is_guarded)
        mw_proxy_note_change(proxy);
}

static void rest(mw_timer *timer)
{
    mw_tokenizer_rest(MW_CONTAINER(timer, mcpw_proxy, rest)->scale.tokenizer);
    mw_pages_trim_heap();
}

void mw_proxy_rest_soon(mcpw_proxy *proxy)
{
    mw_timer_start(&proxy->rest, proxy->loop, REST_MS, rest);
}

const mw_listing *mw_proxy_listing(mcpw_proxy *proxy)
{
    if (!proxy->is_listing_stale)
        return &proxy->listing;
    mw_auto(mcpw_error) *error = NULL;
    proxy->is_listing_stale = false;
    /* Auto does not go back, since the model goes on using the tools that it has seen. */
    if (proxy->listing.mode == MCPW_MODE_SEARCH && mw_server_has_listed(proxy->server))
        proxy->settings.mode = MCPW_MODE_SEARCH;
    proxy->settings.is_client_modern = proxy->is_client_modern;
    mw_server_clear_tools(proxy->server);
    mw_listing_cleanup(&proxy->listing);
    if (mw_listing_make(&proxy->listing, &proxy->settings, proxy->listed_servers,
                        proxy->upstream_count, &error) != MCPW_OK ||
        mw_calls_register(proxy, &error) != MCPW_OK) {
        mw_server_clear_tools(proxy->server);
        mw_listing_cleanup(&proxy->listing);
        mw_proxy_fail(proxy, error);
    }
    mw_tokenizer_rest(proxy->scale.tokenizer);
    return &proxy->listing;
}

static void review(mw_timer *timer)
{
    mcpw_proxy *proxy = MW_CONTAINER(timer, mcpw_proxy, review);
    mw_greeting_review(proxy);
    if (mw_server_has_listed(proxy->server))
        (void)mw_proxy_listing(proxy);
}

void mw_proxy_note_change(mcpw_proxy *proxy)
{
    proxy->is_listing_stale = true;
    if (proxy->server)
        mw_defer(&proxy->review, proxy->loop, review);
}

static void poll_state(mw_timer *timer)
{
    mw_proxy_check_state(MW_CONTAINER(timer, mcpw_proxy, state_poll));
}

void mw_proxy_check_state(mcpw_proxy *proxy)
{
    mw_auto(mw_buf) before = proxy->state;
    proxy->state = (mw_buf){0};
    mw_policy_write_state(&proxy->state, proxy->options.policy, proxy->config->ctx);
    if (!mw_str_equal(mw_buf_str(&before), mw_buf_str(&proxy->state)))
        mw_proxy_note_change(proxy);
    if (proxy->state.len > 0 || proxy->state.failed)
        mw_timer_start(&proxy->state_poll, proxy->loop, STATE_POLL_MS, poll_state);
}

static mcpw_status read_options(mcpw_proxy *proxy, const mcpw_proxy_options *theirs,
                                mcpw_error **error)
{
    mcpw_proxy_options *options = &proxy->options;
    MW_TRY(mw_options_copy(options, sizeof *options, theirs, error));
    if ((unsigned)options->mode > MCPW_MODE_CODE)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "`mode` is none of the modes");
    options->timeout_ms = options->timeout_ms ? options->timeout_ms : DEFAULT_TIMEOUT_MS;
    options->command = options->command ? options->command : "mcpw";
    mw_scale_init(&proxy->scale, options->tokenizer);
    proxy->settings = mw_listing_settings_of(options->policy, options->mode, options->list_budget,
                                             options->result_budget);
    proxy->settings.ctx = proxy->config->ctx;
    proxy->settings.tokenizer = proxy->scale.tokenizer;
    proxy->settings.guards = read_guards;
    proxy->settings.data = proxy;
    return mw_scale_status(&proxy->scale, error);
}

mcpw_status mcpw_proxy_new(mcpw_proxy **out, mcpw_loop *loop, const mcpw_config *config,
                           const mcpw_proxy_options *options, mcpw_error **error)
{
    static const mw_server_hooks hooks = {.intercept = mw_greeting_intercept,
                                          .on_unknown_tool = mw_calls_direct,
                                          .on_watch = mw_extras_watch,
                                          .on_leave = mw_ending_note_leave,
                                          .on_backlog = mw_pace_review};
    *out = NULL;
    mw_auto(mcpw_proxy) *proxy = calloc(1, sizeof *proxy);
    if (!proxy)
        return mw_fail_memory(error);
    proxy->loop = loop;
    proxy->config = config;
    mw_links_init(&proxy->held);
    mw_upkeep_start(&proxy->upkeep, loop, config->ctx);
    MW_TRY(read_options(proxy, options, error));
    MW_TRY(mw_ending_init(proxy, error));
    MW_TRY(mw_proxy_pick_entries(proxy, error));
    mcpw_server_options server = {.size = sizeof server,
                                  .on_request = mw_extras_request,
                                  .on_notification = mw_extras_notify,
                                  .data = proxy};
    MW_TRY(mcpw_server_new(&proxy->server, loop, &server, error));
    mw_server_set_hooks(proxy->server, &hooks);
    *out = mw_take(&proxy);
    return MCPW_OK;
}

mcpw_server *mcpw_proxy_server(mcpw_proxy *proxy)
{
    return proxy->server;
}

void mcpw_proxy_free(mcpw_proxy *proxy)
{
    if (!proxy)
        return;
    /* The clients go first, and with them every request that points at a server. */
    mw_door_close(proxy->door);
    mcpw_server_free(mw_take(&proxy->server));
    mw_each_upstream(upstream, proxy)
        mw_upstream_cleanup(upstream);
    mw_timer *timers[] = {&proxy->review, &proxy->state_poll, &proxy->patience, &proxy->haste,
                          &proxy->rest};
    for (size_t i = 0; i < MW_COUNT(timers); i++)
        mw_timer_stop(timers[i]);
    mw_ending_cleanup(&proxy->ending);
    mw_listing_cleanup(&proxy->listing);
    mw_buf_cleanup(&proxy->state);
    mw_buf_cleanup(&proxy->declared);
    mw_buf_cleanup(&proxy->client_info);
    mw_buf_cleanup(&proxy->early_events);
    mw_arena_cleanup(&proxy->tasks.arena);
    mw_buf_cleanup(&proxy->roots);
    mw_scale_cleanup(&proxy->scale);
    mw_upkeep_cleanup(&proxy->upkeep);
    mw_arena_cleanup(&proxy->guards_arena);
    mw_arena_cleanup(&proxy->arena);
    free(proxy);
}
