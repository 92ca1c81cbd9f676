/* Launches entries, with or without the proxy, and weighs what they list. */
#include "commands/slim/remote.h"
#include "core/doc/json.h"
#include "core/doc/writer.h"
#include "gateway/connect/weight.h"

typedef struct launch_batch {
    mcpw_slim *slim;
    const mw_launches *launches;
    mw_launch_fn on_listing;
} launch_batch;

static void report_to_rows(void *data, const mw_survey_result *listing)
{
    const launch_batch *self = data;
    self->slim->arena.failed |= listing->error && listing->error->status == MCPW_ERR_MEMORY;
    for (size_t i = 0; i < listing->entry_count; i++)
        self->on_listing(self->slim, self->launches->items[listing->entries[i]].row, listing);
}

mcpw_status mw_slim_launch(mcpw_slim *slim, const mw_launches *launches, mw_launch_fn on_listing,
                           mcpw_error **error)
{
    mw_arena *arena = &slim->arena;
    mw_survey_targets targets = {0};
    mw_each(launch, launches) {
        const mw_entry *entry = launch->row->entry;
        const mcpw_endpoint *endpoint = &launch->endpoint;
        mw_survey_target target = {entry->base.name, endpoint, entry->identity};
        if (entry->launch.argv != endpoint->argv)
            target.identity = mw_sha256(mw_cstr(launch->row->base.policy));
        mw_push(arena, &targets, target);
    }
    MW_TRY(mw_arena_status(arena, error));
    launch_batch self = {slim, launches, on_listing};
    mw_survey_options options = {.scan = slim->scan, .on_listing = report_to_rows, .data = &self};
    /* A row that has its tools already is only being verified. */
    mw_each(launch, launches)
        options.measure_memory |= !launch->row->tools;
    options.count_extras = options.measure_memory;
    MW_TRY(mw_survey_run(slim->ctx, targets, &options, error));
    return mw_arena_status(arena, error);
}

static bool hides_remote(const mw_slim_row *row)
{
    return row->wrapper_words && !mw_entry_wrapping(row->entry).original;
}

/* Returns the entry's server, without our wrapper. */
static mcpw_endpoint original_endpoint(mcpw_slim *slim, const mw_slim_row *row)
{
    mcpw_endpoint server = row->entry->launch;
    if (hides_remote(row))
        return mw_wrapped_remote(&slim->arena, row->entry);
    if (server.argv)
        server.argv += MW_MIN(row->wrapper_words, mw_strv_count(server.argv));
    return server;
}

mcpw_endpoint mw_slim_proxied(mcpw_slim *slim, const mw_slim_row *row, const char *policy)
{
    const mw_entry *entry = row->entry;
    mw_arena *arena = &slim->arena;
    mcpw_endpoint proxy = entry->base.remote ? mw_remote_launch(slim, entry) : entry->launch;
    mw_strings words = mw_serve_words(arena, slim->wrapper, row->base.name, policy);
    mw_strings remote = entry->base.remote ? mw_remote_words(arena, entry) : (mw_strings){0};
    const char *const *rest =
        entry->base.remote ? mw_strv(&remote)
                           : proxy.argv + MW_MIN(row->wrapper_words, mw_strv_count(proxy.argv));
    /* No command follows, so the closing `--` goes. */
    if ((entry->base.remote || hides_remote(row)) && words.count > 0)
        words.count--;
    for (; *rest; rest++)
        mw_push(arena, &words, *rest);
    proxy.argv = mw_strv(&words);
    return proxy;
}

static void keep_listing(mcpw_slim *slim, mw_slim_row *row, const mw_survey_result *listing)
{
    mw_arena *arena = &slim->arena;
    if (listing->error) {
        if (!row->base.reason && row->entry->base.remote && listing->error->status == MCPW_ERR_AUTH)
            mw_slim_refuse(slim, row, MCPW_SLIM_LEAVE,
                           "it wants a sign-in, which its client holds; after `mcpw login` it can "
                           "be wrapped");
        if (!row->base.reason)
            mw_slim_refuse(slim, row, MCPW_SLIM_LEAVE, "it cannot be listed: %s",
                           listing->error->message);
        return;
    }
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_auto(mw_buf) shown = {0};
    mw_put_array(&shown, NULL) {
        mw_each_child(tool, mw_json_tree(&scratch, listing->tools, 2))
            if (mcpw_entry_allows_tool(&row->entry->base,
                                       mw_string_bytes(mw_get(tool, "name")).ptr))
                mw_put_json(&shown, NULL, tool->raw);
    }
    row->tools_json = mw_buf_keep(arena, &shown);
    row->tools = mw_json_tree(arena, row->tools_json, 2);
    row->instructions = mw_str_dup(arena, mw_cstr(mcpw_client_info(listing->client)->instructions));
    row->reported_name = mw_strdup(arena, mcpw_client_info(listing->client)->name);
    mw_str capabilities = mw_cstr(mcpw_client_info(listing->client)->capabilities);
    row->has_resources = mw_get(mw_json_tree(&scratch, capabilities, 1), "resources") != NULL;
    row->lists_resources = listing->resources > 0;
    row->has_prompts = listing->prompts > 0;
    row->runs_tasks = mw_runs_tasks(capabilities);
    row->base.startup_ms = listing->startup_ms;
    row->base.memory_bytes = listing->memory_bytes;
}

static void weigh(mcpw_slim *slim, mw_token_counter *counter, mw_slim_row *row)
{
    mw_tool_list offer = {row->tools_json, row->instructions,
                          mw_weigh_text(counter, row->instructions)};
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&slim->arena);
    mw_each_child(tool, mw_json_tree(&scratch, row->tools_json, 0))
        offer.tokens += mw_weigh_tool(counter, tool).tokens;
    for (size_t time = 0; time < MW_TIME_COUNT; time++)
        row->states[time] =
            (mw_slim_state){.offer = offer, .is_proxied = time != MW_DIRECT && row->wrapper_words};
    row->base.tools = row->tools->count;
    row->base.now_tokens = row->base.planned_tokens = offer.tokens;
}

mcpw_status mw_slim_measure(mcpw_slim *slim, mcpw_error **error)
{
    mw_launches launches = {0};
    mw_each(row, &slim->rows)
        if ((*row)->entry->base.endpoint)
            mw_push(&slim->arena, &launches, (mw_launch){*row, original_endpoint(slim, *row)});
    MW_TRY(mw_slim_launch(slim, &launches, keep_listing, error));
    mw_each(row, &slim->rows)
        MW_TRY(mw_remote_check_sign_in(slim, *row, error));
    mw_auto(mw_token_counter) counter;
    mw_token_counter_init(&counter, slim->scan.tokenizer);
    mw_each(row, &slim->rows)
        if ((*row)->tools)
            weigh(slim, &counter, *row);
    MW_TRY(mw_arena_status(&slim->arena, error));
    return mw_token_counter_status(&counter, error);
}
