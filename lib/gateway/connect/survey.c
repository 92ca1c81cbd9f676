/* Asking many servers for their tools at once. */
#include "gateway/connect/survey.h"

#include "clients/launch/launchers.h"
#include "core/base/error.h"
#include "core/base/map.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/os/clock.h"
#include "core/os/resident.h"
#include "protocol/client/revision.h"
#include "protocol/rpc/local.h"
#include "protocol/rpc/peer.h"

enum {
    DEFAULT_TIMEOUT_MS = 15000,
    MOST_AT_ONCE = 48,
    /* A server takes four descriptors until it has ended, and macOS allows 256 by default. */
    MOST_WITH_THOSE_ENDING = 56,
    AWAIT_ENDING_MS = 5,
    /* How long the counts of prompts and resources may hold up a server that has been listed. */
    EXTRAS_GRACE_MS = 2000,
    TICK_MS = 200,
};

typedef struct query {
    mw_survey *survey;
    mw_survey_target target;
    mw_list(size_t) entries;
    mcpw_client *client; /* while it runs */
    mw_buf tools;        /* filled once it is listed */
    mw_survey_result result;
    int64_t started_ms;
    int64_t allowance_ms; /* left until its deadline */
    int64_t charged_ms;   /* when that was last worked out */
    bool wants_cpu;
    bool done;
    unsigned extras_pending;
} query;

struct mw_survey {
    mw_arena arena;
    mcpw_loop *loop;
    mw_survey_options options;
    mw_list(query *) queries;
    mw_process_table table;
    size_t started;
    size_t done;
    mw_timer launcher;
    mw_timer ticker;
};

static void launch_more(mw_timer *timer);

static void report_progress(const mw_survey *survey)
{
    const mcpw_scan_options *options = &survey->options.scan;
    if (!options->progress)
        return;
    mw_auto(mw_buf) name = {0};
    bool waiting = false;
    mw_each(other, &survey->queries) {
        if (!waiting && !(*other)->done)
            mw_buf_add_printable(&name, mw_cstr((*other)->target.name));
        waiting |= !(*other)->done;
    }
    options->progress(options->progress_data, survey->done, survey->queries.count,
                      waiting ? mw_buf_str(&name).ptr : NULL);
}

static void finish(query *self, const mcpw_error *error)
{
    mw_survey *survey = self->survey;
    self->result.entries = self->entries.items;
    self->result.entry_count = self->entries.count;
    self->result.error = error;
    self->result.client = self->client;
    self->result.tools = mw_buf_str(&self->tools);
    survey->options.on_listing(survey->options.data, &self->result);

    mcpw_client_free(mw_take(&self->client));
    mw_definer_release(mw_take(&self->result.definer));
    mw_buf_cleanup(&self->tools);
    self->done = true;
    survey->done++;
    if (mw_survey_is_done(survey))
        mw_timer_stop(&survey->ticker);
    else
        mw_defer(&survey->launcher, survey->loop, launch_more);
    report_progress(survey);
}

static void count_extra(query *self, int64_t *count, const mcpw_reply *reply)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *items =
        reply->error ? NULL : mw_json_tree(&arena, (mw_str){reply->json, reply->len}, 1);
    *count = items ? (int64_t)items->count : -1;
    if (--self->extras_pending == 0)
        finish(self, NULL);
}

static void on_prompts(void *data, const mcpw_reply *reply)
{
    query *self = data;
    count_extra(self, &self->result.prompts, reply);
}

static void on_resources(void *data, const mcpw_reply *reply)
{
    query *self = data;
    count_extra(self, &self->result.resources, reply);
}

static void on_undeclared_tools(void *data, const mcpw_reply *reply)
{
    query *self = data;
    mw_auto(mw_arena) arena = {0};
    const mw_node *result =
        reply->error ? NULL : mw_json_tree(&arena, (mw_str){reply->json, reply->len}, 2);
    self->result.has_undeclared_tools = mw_first(mw_get(result, "tools")) != NULL;
    if (--self->extras_pending == 0)
        finish(self, NULL);
}

/* The server behind such a program is not among our processes. */
static bool leads_elsewhere(const char *program)
{
    return mw_launcher_of(mw_cstr(program))->kind == MW_LAUNCHER_CONTAINER ||
           mw_equal(program, "ssh");
}

static int64_t memory_of(const query *self)
{
    const mw_child *child = mw_local_child(mw_client_peer(self->client)->transport);
    if (!mw_child_process(child))
        return -1;
    mw_process_tree tree = mw_measure_tree(&self->survey->table, mw_child_process(child));
    mw_each(program, &tree.programs)
        if (leads_elsewhere(*program))
            return -1;
    return tree.resident_bytes > 0 ? tree.resident_bytes : -1;
}

static void on_tools(void *data, const mcpw_reply *reply)
{
    query *self = data;
    mw_auto(mcpw_error) *error = NULL;
    if (!reply->error)
        mw_buf_add(&self->tools, (mw_str){reply->json, reply->len});
    if (reply->error || mw_buf_status(&self->tools, &error) != MCPW_OK) {
        finish(self, reply->error ? reply->error : error);
        return;
    }
    self->charged_ms = mw_monotonic_ms();
    self->result.startup_ms = self->charged_ms - self->started_ms;
    if (self->survey->options.measure_memory)
        self->result.memory_bytes = memory_of(self);
    self->allowance_ms = MW_MIN(self->survey->options.scan.timeout_ms, EXTRAS_GRACE_MS);
    /* Only now, since a server that answers in order would keep its tools waiting behind these. */
    if (self->survey->options.count_extras) {
        self->extras_pending +=
            mcpw_client_list(self->client, MCPW_LIST_PROMPTS, on_prompts, self, NULL) == MCPW_OK;
        self->extras_pending += mcpw_client_list(self->client, MCPW_LIST_RESOURCES, on_resources,
                                                 self, NULL) == MCPW_OK;
    }
    if (self->survey->options.finds_undeclared_tools &&
        !mw_client_server_has(self->client, "tools"))
        self->extras_pending += mcpw_client_send(self->client, "tools/list", NULL,
                                                 on_undeclared_tools, self, NULL, NULL) == MCPW_OK;
    if (self->extras_pending == 0)
        finish(self, NULL);
}

static void launch(query *self)
{
    const mcpw_scan_options *scan = &self->survey->options.scan;
    /* The survey keeps the deadline. */
    mcpw_client_options options = {
        .size = sizeof options, .protocol = scan->protocol, .timeout_ms = UINT32_MAX};
    if (!self->survey->options.wants_whole_tools)
        options.client_info = MW_WEIGHING_CLIENT_INFO;
    self->started_ms = self->charged_ms = mw_monotonic_ms();
    self->allowance_ms = scan->timeout_ms;
    self->result =
        (mw_survey_result){.startup_ms = -1, .memory_bytes = -1, .prompts = -1, .resources = -1};
    mw_auto(mcpw_error) *error = NULL;
    mcpw_status status = mcpw_client_open(&self->client, self->survey->loop, self->target.endpoint,
                                          &options, &error);
    if (status == MCPW_OK && self->survey->options.takes_outlines)
        self->result.definer = mw_client_take_definer(self->client);
    if (status != MCPW_OK ||
        mcpw_client_list(self->client, MCPW_LIST_TOOLS, on_tools, self, &error) != MCPW_OK)
        finish(self, error);
}

static void time_out(query *self)
{
    mw_auto(mcpw_error) *stuck = NULL;
    mw_auto(mcpw_error) *error = NULL;
    if (self->tools.len == 0 && mw_client_fail_timeout(self->client, &stuck) == MCPW_ERR_TIMEOUT) {
        mw_error_set(&error, MCPW_ERR_TIMEOUT, "%s within %u ms", stuck->message,
                     self->survey->options.scan.timeout_ms);
        if (stuck->hint)
            mw_error_hint(&error, "%s", stuck->hint);
    }
    finish(self, error ? error : stuck);
}

/* How many of the running servers want a CPU. Where the system cannot tell, each local one may. */
static size_t count_contenders(mw_survey *survey, size_t cpus)
{
    size_t contenders = 0;
    bool crowded = survey->started - survey->done > cpus;
    mw_each(each, &survey->queries) {
        query *self = *each;
        self->wants_cpu = crowded && self->client && self->target.endpoint->argv &&
                          mw_client_activity(self->client) != MW_ACTIVITY_IDLE;
        contenders += self->wants_cpu;
    }
    return contenders;
}

/*
 * Twenty runtimes that start together on two CPUs each take ten times as long as they would alone.
 * So the clock of a server that wants a CPU runs only as fast as its share of one.
 */
static void tick(mw_timer *timer)
{
    mw_survey *survey = MW_CONTAINER(timer, mw_survey, ticker);
    int64_t now = mw_monotonic_ms();
    int64_t cpus = mw_cpu_count();
    int64_t contenders = (int64_t)count_contenders(survey, (size_t)cpus);
    int64_t next = TICK_MS;
    mw_each(each, &survey->queries) {
        query *self = *each;
        if (!self->client)
            continue;
        int64_t elapsed = now - self->charged_ms;
        self->allowance_ms -= self->wants_cpu && contenders > cpus
                                  ? (elapsed * cpus + contenders - 1) / contenders
                                  : elapsed;
        self->charged_ms = now;
        if (self->allowance_ms <= 0)
            time_out(self);
        else
            next = MW_MIN(next, self->allowance_ms);
    }
    if (!mw_survey_is_done(survey))
        mw_timer_start(&survey->ticker, survey->loop, next, tick);
}

static void launch_more(mw_timer *timer)
{
    mw_survey *survey = MW_CONTAINER(timer, mw_survey, launcher);
    while (survey->started < survey->queries.count) {
        size_t running = survey->started - survey->done;
        if (running >= MOST_AT_ONCE)
            break;
        if (running + mw_loop_holds(survey->loop) >= MOST_WITH_THOSE_ENDING) {
            mw_timer_start(timer, survey->loop, AWAIT_ENDING_MS, launch_more);
            break;
        }
        launch(survey->queries.items[survey->started++]);
    }
    if (!mw_survey_is_done(survey) && !mw_timer_is_set(&survey->ticker))
        mw_timer_start(&survey->ticker, survey->loop,
                       MW_MIN(survey->options.scan.timeout_ms, TICK_MS), tick);
}

mw_survey_targets mw_config_targets(mw_arena *arena, const mcpw_config *config)
{
    mw_survey_targets targets = {0};
    mw_each(each, &config->entries) {
        const mcpw_entry *entry = &(*each)->base;
        const mcpw_endpoint *endpoint = entry->state == MCPW_ENTRY_READY ? entry->endpoint : NULL;
        mw_push(arena, &targets, (mw_survey_target){entry->name, endpoint, (*each)->identity});
    }
    return targets;
}

static void plan_queries(mw_survey *survey, mw_survey_targets targets)
{
    mw_map by_identity = {0};
    for (size_t i = 0; i < targets.count; i++) {
        if (!targets.items[i].endpoint)
            continue;
        mw_str identity = mw_cstr(targets.items[i].identity.hex);
        query *shared = mw_map_get(&by_identity, identity);
        if (!shared) {
            shared = mw_new(&survey->arena, query);
            if (!shared)
                return;
            shared->survey = survey;
            shared->target = targets.items[i];
            mw_map_put(&survey->arena, &by_identity, identity, shared);
            mw_push(&survey->arena, &survey->queries, shared);
        }
        mw_push(&survey->arena, &shared->entries, i);
    }
}

mcpw_status mw_survey_start(mw_survey **out, mcpw_loop *loop, mw_survey_targets targets,
                            const mw_survey_options *options, mcpw_error **error)
{
    *out = NULL;
    MW_TRY(mw_check_cancelled(mw_loop_context(loop), error));
    mw_auto(mw_survey) *survey = calloc(1, sizeof *survey);
    if (!survey)
        return mw_fail_memory(error);
    *survey = (mw_survey){.loop = loop, .options = *options};
    if (options->scan.timeout_ms == 0)
        survey->options.scan.timeout_ms = DEFAULT_TIMEOUT_MS;
    plan_queries(survey, targets);
    if (options->measure_memory)
        survey->table = mw_process_table_start(&survey->arena);
    MW_TRY(mw_arena_status(&survey->arena, error));
    mw_defer(&survey->launcher, loop, launch_more);
    report_progress(survey);
    *out = mw_take(&survey);
    return MCPW_OK;
}

bool mw_survey_is_done(const mw_survey *survey)
{
    return survey->done == survey->queries.count;
}

void mw_survey_free(mw_survey *survey)
{
    if (!survey)
        return;
    mw_timer_stop(&survey->launcher);
    mw_timer_stop(&survey->ticker);
    mw_each(each, &survey->queries) {
        mcpw_client_free((*each)->client);
        mw_definer_release((*each)->result.definer);
        mw_buf_cleanup(&(*each)->tools);
    }
    mw_arena_cleanup(&survey->arena);
    free(survey);
}

mcpw_status mw_survey_run(mcpw_context *ctx, mw_survey_targets targets,
                          const mw_survey_options *options, mcpw_error **error)
{
    mw_auto(mcpw_loop) *loop = NULL;
    mw_auto(mw_survey) *survey = NULL;
    MW_TRY(mcpw_loop_new(&loop, ctx, error));
    MW_TRY(mw_survey_start(&survey, loop, targets, options, error));
    while (!mw_survey_is_done(survey))
        MW_TRY(mcpw_loop_step(loop, -1, error));
    return mw_check_cancelled(ctx, error);
}
