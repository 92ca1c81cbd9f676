/* Surveys the servers of a config, and turns their answers into the rows of a snapshot. */
#include <mcpw/scan.h>

#include "commands/weigh/distinct.h"
#include "commands/weigh/snapshot.h"
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/doc/stringify.h"
#include "core/os/clock.h"
#include "gateway/connect/sent.h"
#include "gateway/connect/signin_entry.h"
#include "gateway/connect/survey.h"

enum {
    HASH_DIGITS = 16,
};

/* A tree is many times the size of its text, so only the text and its framing are kept. */
typedef struct answer {
    mw_server_tools offer;
    mw_str tools;
    const mw_model *framed_for;
} answer;

/* `snapshot` and `answers` both have one row for each entry of the config, in the same order. */
struct mcpw_scan {
    const mcpw_config *config;
    mcpw_snapshot *snapshot;
    mw_arena lists;  /* Whether a client defers is known only once all its servers have answered. */
    answer *answers; /* They point into `lists` and `counters`. */
    mw_map likely_models; /* from a client's id to its mw_model */
    bool weights_only;
    int64_t context_window; /* The caller's, or 0. */
    mw_token_counter counter;
    mw_model_counters counters;
    mw_survey *survey;
};

MW_DEFINE_AUTO(mcpw_scan, mcpw_scan_free)

static mcpw_server_weight row_for(mw_arena *arena, const mw_entry *inner)
{
    static const mcpw_server_status statuses[] = {
        [MCPW_ENTRY_READY] = MCPW_SERVER_OK,
        [MCPW_ENTRY_DISABLED] = MCPW_SERVER_DISABLED,
        [MCPW_ENTRY_SHADOWED] = MCPW_SERVER_SHADOWED,
        [MCPW_ENTRY_UNTRUSTED] = MCPW_SERVER_UNTRUSTED,
        [MCPW_ENTRY_INVALID] = MCPW_SERVER_ERROR,
    };
    const mcpw_entry *entry = &inner->base;
    const char *transport = entry->remote ? "http" : "stdio";
    return (mcpw_server_weight){
        .name = mw_strdup(arena, entry->name),
        .client = mw_strdup(arena, entry->client),
        .project = mw_strdup(arena, entry->project),
        .plugin = mw_strdup(arena, entry->plugin),
        .source_path = mw_strdup(arena, entry->location ? entry->location->file : ""),
        .transport = inner->launch.manifest     ? "manifest"
                     : inner->launch.openapi    ? "openapi"
                     : inner->launch.tools_file ? "file"
                                                : transport,
        .enabled = entry->state != MCPW_ENTRY_DISABLED,
        .status = inner->is_withheld ? MCPW_SERVER_AUTH : statuses[entry->state],
        .error = mw_strdup(arena, entry->reason),
        .hint = mw_strdup(arena, entry->hint),
        .warnings = mw_strv(&(mw_strings){0}),
        .env_keys = mw_strv_dup(arena, entry->env_keys),
        .header_keys = mw_strv_dup(arena, entry->header_keys),
        .wire_tokens = -1,
        .instruction_tokens = -1,
        .upfront_tokens = -1,
        .sent_tokens = -1,
        .later_tokens = -1,
        .prompts = -1,
        .resources = -1,
        .startup_ms = -1,
        .memory_bytes = -1,
    };
}

/* Lists the files that gave no server, so that a diff does not take their servers for removed. */
static const char *const *list_file_errors(mw_arena *arena, const mcpw_config *config)
{
    mw_strings errors = {0};
    mw_each(each, &config->findings) {
        const mcpw_finding *finding = *each;
        const mcpw_location *where = finding->location;
        if (finding->severity != MCPW_SEVERITY_ERROR || finding->server || !where)
            continue;
        bool has_rows = false;
        mw_each(file, &config->files)
            has_rows |= mw_equal((*file)->source.path, where->file) && (*file)->server_count > 0;
        const char *text = where->line > 0
                               ? mw_format(arena, "%s:%u:%u: %s", where->file, where->line,
                                           where->column, finding->message)
                               : mw_format(arena, "%s: %s", where->file, finding->message);
        if (!has_rows && !mw_strv_has(mw_strv(&errors), text))
            mw_push(arena, &errors, text);
    }
    return mw_strv(&errors);
}

static void record_failure(mcpw_scan *scan, size_t index, const mw_survey_result *listing)
{
    mw_arena *arena = &scan->snapshot->arena;
    mcpw_server_weight *row = scan->snapshot->servers.items[index];
    const mcpw_error *error = listing->error;
    const char *log = listing->client ? mcpw_client_stderr(listing->client) : NULL;
    arena->failed |= error->status == MCPW_ERR_MEMORY;
    row->status = error->status == MCPW_ERR_TIMEOUT ? MCPW_SERVER_TIMEOUT
                  : error->status == MCPW_ERR_AUTH  ? MCPW_SERVER_AUTH
                                                    : MCPW_SERVER_ERROR;
    row->error = mw_strdup(arena, error->message);
    row->hint = mw_login_hint(arena, scan->config, mcpw_config_entry_at(scan->config, index), error,
                              listing->client);
    row->stderr_tail = log && *log ? mw_strdup(arena, log) : NULL;
}

static void record_connection(mcpw_scan *scan, mcpw_server_weight *row, mcpw_client *client)
{
    mw_arena *arena = &scan->snapshot->arena;
    mw_strings warnings = {0};
    for (size_t i = 0; mcpw_client_finding_at(client, i); i++)
        mw_push(arena, &warnings, mw_strdup(arena, mcpw_client_finding_at(client, i)->message));
    row->warnings = mw_strv(&warnings);

    const mcpw_server_info *info = mcpw_client_info(client);
    if (!info || info->transport == MCPW_TRANSPORT_AUTO)
        return;
    row->protocol_version = mw_strdup(arena, info->revision);
    row->legacy_sse = info->transport == MCPW_TRANSPORT_SSE;
    if (info->name) {
        const char *version = mw_format(arena, "%s%s%s", info->name, info->version ? "@" : "",
                                        mw_cstr(info->version).ptr);
        row->server_version =
            mw_redact(arena, &mw_client_journal(client)->secrets, mw_cstr(version));
    }
}

static const char *hash_of(mw_arena *arena, mw_str text)
{
    return mw_format(arena, "%.*s", HASH_DIGITS, mw_sha256(text).hex);
}

typedef mw_list(mcpw_tool_weight) tool_weights;

static tool_weights weigh_tools(mcpw_scan *scan, mw_arena *scratch, const mw_node *tools)
{
    mw_arena *arena = &scan->snapshot->arena;
    tool_weights weights = {0};
    mw_each_child(tool, tools) {
        mw_tool_size size = mw_weigh_tool(&scan->counter, tool);
        mcpw_tool_weight weight = {.tokens = size.tokens,
                                   .chars = size.chars,
                                   .estimate = (size.chars + 3) / 4,
                                   .description_chars = size.description_chars,
                                   .schema_chars = size.schema_chars};
        weight.name =
            mw_str_dup(arena, mw_utf8_clean(scratch, mw_string_bytes(mw_get(tool, "name")))).ptr;
        mw_push(scratch, &weights, weight);
    }
    return weights;
}

/* Hashes the canonical text of each definition, and returns the tokens of their whole array. */
static int64_t hash_and_weigh_wire(mcpw_scan *scan, const mw_node *tools, tool_weights *weights)
{
    mw_auto(mw_buf) wire = MW_CHILD_OF(&scan->snapshot->arena);
    mw_buf_putc(&wire, '[');
    const mw_node *tool = mw_first(tools);
    for (size_t i = 0; tool && i < weights->count; i++, tool = tool->next) {
        size_t start = wire.len;
        mw_stringify(&wire, tool);
        weights->items[i].hash =
            hash_of(&scan->snapshot->arena, mw_str_skip(mw_buf_str(&wire), start));
        mw_buf_puts(&wire, tool->next ? "," : "");
    }
    mw_buf_putc(&wire, ']');
    return mw_weigh_text(&scan->counter, mw_buf_str(&wire));
}

/* The weights are shared by identical entries, but each has its own filters and its own client. */
static void record_tools(mcpw_scan *scan, size_t index, const tool_weights *weights)
{
    mw_arena *arena = &scan->snapshot->arena;
    mcpw_server_weight *row = scan->snapshot->servers.items[index];
    mcpw_tool_weight *own = mw_new_array(arena, mcpw_tool_weight, weights->count);
    const mcpw_tool_weight **pointers =
        mw_new_array(arena, const mcpw_tool_weight *, weights->count);
    if (!own || !pointers)
        return;
    for (size_t i = 0; i < weights->count; i++) {
        own[i] = weights->items[i];
        own[i].filtered =
            !mcpw_entry_allows_tool(mcpw_config_entry_at(scan->config, index), own[i].name);
        pointers[i] = &own[i];
        row->tokens += own[i].tokens;
        row->chars += own[i].chars;
    }
    row->tools = pointers;
    row->tool_count = weights->count;
}

/* A window's first working server decides its model. That is rarely another than this one. */
static const mw_model *likely_model(mcpw_scan *scan, const mw_entry *entry)
{
    mw_str client = mw_cstr(entry->base.client);
    mw_model *model = mw_map_get(&scan->likely_models, client);
    if (!model && (model = mw_new(&scan->lists, mw_model))) {
        *model = mw_model_of(&scan->lists, scan->config, entry, scan->context_window);
        mw_map_put(&scan->lists, &scan->likely_models, client, model);
    }
    return model;
}

static answer answer_of(mcpw_scan *scan, mw_server_tools offer, mw_str tools)
{
    const mw_model *model = likely_model(scan, offer.entry);
    offer.framed = model ? mw_frame_ahead(&scan->counters, model, &offer) : NULL;
    offer.tools = NULL;
    return (answer){offer, tools, model};
}

static mw_server_tools offer_for(mw_arena *arena, const answer *kept, const mw_model *model)
{
    mw_server_tools offer = kept->offer;
    if (!offer.framed || !mw_frames_alike(kept->framed_for, model)) {
        offer.framed = NULL;
        offer.tools = mw_json_tree(arena, kept->tools, 0);
    }
    return offer;
}

static void record_success(mcpw_scan *scan, const mw_survey_result *listing)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&scan->snapshot->arena);
    mw_str list = mw_str_dup(&scan->lists, listing->tools);
    const mw_node *tools = mw_json_tree(&scratch, list, 0);
    const mcpw_server_info *info = mcpw_client_info(listing->client);
    tool_weights weights = weigh_tools(scan, &scratch, tools);
    int64_t wire = scan->weights_only ? -1 : hash_and_weigh_wire(scan, tools, &weights);
    mw_str text = mw_str_dup(&scan->lists, (mw_str){info->instructions, info->instructions_len});
    int64_t instructions = mw_weigh_text(&scan->counter, text);
    for (size_t i = 0; i < listing->entry_count; i++) {
        mcpw_server_weight *row = scan->snapshot->servers.items[listing->entries[i]];
        record_tools(scan, listing->entries[i], &weights);
        mw_server_tools offer = {
            .entry = scan->config->entries.items[listing->entries[i]],
            .reported_name = mw_strdup(&scan->lists, info->name),
            .tools = tools,
            .instructions = text,
            .has_resources =
                mw_get(mw_json_tree(&scratch, mw_cstr(info->capabilities), 1), "resources"),
            .lists_resources = listing->resources > 0,
        };
        scan->answers[listing->entries[i]] = answer_of(scan, offer, list);
        row->wire_tokens = wire;
        row->instruction_tokens = instructions;
        row->instructions_hash = text.len > 0 ? hash_of(&scan->snapshot->arena, text) : NULL;
        row->prompts = listing->prompts;
        row->resources = listing->resources;
        row->startup_ms = listing->startup_ms;
        row->memory_bytes = listing->memory_bytes;
    }
}

static void on_listing(void *data, const mw_survey_result *listing)
{
    mcpw_scan *scan = data;
    for (size_t i = 0; i < listing->entry_count; i++) {
        mcpw_server_weight *row = scan->snapshot->servers.items[listing->entries[i]];
        if (listing->client)
            record_connection(scan, row, listing->client);
        if (listing->error)
            record_failure(scan, listing->entries[i], listing);
    }
    if (!listing->error)
        record_success(scan, listing);
}

/* A server that stands in the windows of several projects has in its row the cost in the first. */
static void weigh_window(mcpw_scan *scan, mcpw_totals *window)
{
    mcpw_snapshot *snapshot = scan->snapshot;
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&snapshot->arena);
    mw_list(mcpw_server_weight *) rows = {0};
    mw_list(const answer *) answers = {0};
    for (size_t i = 0; i < snapshot->servers.count; i++) {
        mcpw_server_weight *row = snapshot->servers.items[i];
        if (row->status == MCPW_SERVER_OK && mw_is_in_window(snapshot, window, row)) {
            mw_push(&scratch, &rows, row);
            mw_push(&scratch, &answers, &scan->answers[i]);
        }
    }
    if (answers.count == 0 || scratch.failed)
        return;
    mw_model model = mw_model_of(&snapshot->arena, scan->config, answers.items[0]->offer.entry,
                                 scan->context_window);
    mw_client_servers offers = {0};
    mw_each(each, &answers)
        mw_push(&scratch, &offers, offer_for(&scratch, *each, &model));
    mw_client_cost cost = mw_weigh_client(&scan->counters, &model, offers);
    for (size_t i = 0; i < cost.servers.count; i++) {
        mcpw_server_weight *row = rows.items[i];
        if (row->upfront_tokens >= 0)
            continue;
        row->upfront_tokens = cost.servers.items[i].upfront;
        row->sent_tokens = cost.servers.items[i].sent;
        row->later_tokens = cost.servers.items[i].later;
        snapshot->totals.upfront_tokens += row->upfront_tokens;
    }
    snapshot->totals.upfront_tokens += cost.own.upfront;
    window->model = model.name;
    window->assumption = model.assumption;
    window->model_tokenizer = mw_strdup(&snapshot->arena, cost.tokenizer);
    window->model_window = model.window;
    window->upfront_tokens = cost.total.upfront;
    window->sent_tokens = cost.total.sent;
    window->later_tokens = cost.total.later;
}

static mcpw_status start_snapshot(mcpw_scan *scan, int64_t context_window, mcpw_error **error)
{
    mcpw_snapshot *snapshot = scan->snapshot = calloc(1, sizeof *snapshot);
    if (!snapshot)
        return mw_fail_memory(error);
    mw_arena *arena = &snapshot->arena;
    snapshot->tool_name = "mcpw";
    snapshot->tool_version = mcpw_version();
    snapshot->tokenizer = mw_strdup(arena, mcpw_tokenizer_name(scan->counter.tokenizer));
    snapshot->scanned_at = mw_format_time(arena, mw_unix_ms());
    snapshot->context_window = context_window > 0 ? context_window : MW_DEFAULT_CONTEXT_WINDOW;
    snapshot->file_errors = list_file_errors(arena, scan->config);
    mw_each(entry, &scan->config->entries) {
        mcpw_server_weight *row = mw_new(arena, mcpw_server_weight);
        if (row)
            *row = row_for(arena, *entry);
        mw_push(arena, &snapshot->servers, row);
    }
    scan->lists = (mw_arena)MW_CHILD_OF(arena);
    scan->answers = mw_new_array(arena, answer, snapshot->servers.count);
    return mw_arena_status(arena, error);
}

mcpw_status mcpw_scan_start(mcpw_scan **out, mcpw_loop *loop, const mcpw_config *config,
                            const mcpw_scan_options *options, mcpw_error **error)
{
    *out = NULL;
    mw_auto(mcpw_scan) *scan = calloc(1, sizeof *scan);
    if (!scan)
        return mw_fail_memory(error);
    mw_survey_options survey = {
        .measure_memory = true, .count_extras = true, .on_listing = on_listing, .data = scan};
    MW_TRY(mw_options_copy(&survey.scan, sizeof survey.scan, options, error));
    scan->config = config;
    scan->weights_only = survey.scan.weights_only;
    scan->context_window = survey.scan.context_window;
    mw_model_counters_init(&scan->counters, config->ctx, survey.scan.tokenizer);
    mw_token_counter_init(&scan->counter, survey.scan.tokenizer);
    MW_TRY(mw_token_counter_status(&scan->counter, error));
    MW_TRY(start_snapshot(scan, survey.scan.context_window, error));
    mw_auto(mw_arena) scratch = {0};
    mw_survey_targets targets = mw_config_targets(&scratch, config);
    MW_TRY(mw_arena_status(&scratch, error));
    MW_TRY(mw_survey_start(&scan->survey, loop, targets, &survey, error));
    *out = mw_take(&scan);
    return MCPW_OK;
}

bool mcpw_scan_is_done(const mcpw_scan *scan)
{
    return mw_survey_is_done(scan->survey) || scan->counter.error;
}

mcpw_status mcpw_scan_finish(mcpw_snapshot **out, mcpw_scan *scan, mcpw_error **error)
{
    *out = NULL;
    MW_TRY(mw_check_cancelled(scan->config->ctx, error));
    MW_TRY(mw_token_counter_status(&scan->counter, error));
    if (!scan->snapshot || !mcpw_scan_is_done(scan))
        return mw_fail(error, MCPW_ERR_ARGUMENT, "the scan is not done, or its snapshot was taken");
    mw_name_distinct_servers(scan->snapshot, scan->config);
    mw_snapshot_sum(scan->snapshot);
    mw_each(window, &scan->snapshot->clients)
        weigh_window(scan, window);
    MW_TRY(mw_model_counters_status(&scan->counters, error));
    MW_TRY(mw_arena_status(&scan->snapshot->arena, error));
    scan->lists.parent_failed = NULL; /* The caller may free the snapshot before the scan. */
    *out = mw_take(&scan->snapshot);
    return MCPW_OK;
}

void mcpw_scan_free(mcpw_scan *scan)
{
    if (!scan)
        return;
    mw_survey_free(scan->survey);
    /* This arena passes a failure on to the snapshot's, so it must go first. */
    mw_arena_cleanup(&scan->lists);
    mcpw_snapshot_free(scan->snapshot);
    mw_model_counters_cleanup(&scan->counters);
    mw_token_counter_cleanup(&scan->counter);
    free(scan);
}

mcpw_status mcpw_scan_run(mcpw_snapshot **out, mcpw_context *ctx, const mcpw_config *config,
                          const mcpw_scan_options *options, mcpw_error **error)
{
    *out = NULL;
    mw_auto(mcpw_loop) *loop = NULL;
    mw_auto(mcpw_scan) *scan = NULL;
    MW_TRY(mcpw_loop_new(&loop, ctx, error));
    MW_TRY(mcpw_scan_start(&scan, loop, config, options, error));
    while (!mcpw_scan_is_done(scan))
        MW_TRY(mcpw_loop_step(loop, -1, error));
    return mcpw_scan_finish(out, scan, error);
}
