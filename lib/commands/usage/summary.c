/* Sums the recorded calls into rows by tool and by server, and lists what was never called. */
#include "clients/ai_client.h"
#include "clients/launch/serve.h"
#include "commands/usage/names.h"
#include "commands/usage/usage.h"
#include "commands/weigh/snapshot.h"

typedef struct row {
    mcpw_usage_row shown;
    size_t order;          /* Rows are numbered as they are made. */
    uint32_t conversation; /* The last conversation that was counted. */
    uint32_t largest_result;
    bool is_listed;     /* A snapshot lists this server's tools. */
    mw_usage_span used; /* Each call of it, by the start of the call's conversation. */
} row;

/* The calls under one name count towards a tool, its server, and a proxy in front of that. */
typedef struct spelling_rows {
    row *rows[3];
    int64_t calls;
    bool only_costs; /* The calls do not count as use, but their results take room. */
} spelling_rows;

typedef struct summary {
    mcpw_usage *usage;
    mw_call_log *log;
    const mcpw_usage_options *options;
    mw_arena *arena; /* It lasts until the summary is done. */
    mw_arena scratch;
    mw_known_names known_names[MW_WRITER_COUNT];
    mw_map rows;
    row spare; /* This stands in for a row that could not be allocated. */
} summary;

static row *row_of(summary *self, mw_usage_rows *list, mw_known names)
{
    mw_arena *lasting = &self->usage->arena;
    mw_str key = mw_cstr(mw_format(&self->scratch, "%s\n%s\n%d%s", names.client, names.server,
                                   !names.tool, mw_cstr(names.tool).ptr));
    row *found = mw_map_get(&self->rows, key);
    if (found)
        return found;
    found = mw_new(lasting, row);
    if (!found)
        return &self->spare;
    found->order = self->rows.count;
    found->shown = (mcpw_usage_row){
        .client = mw_strdup(lasting, names.client),
        .server = *names.server ? mw_strdup(lasting, names.server) : NULL,
        .tool = mw_strdup(lasting, names.tool),
        .last_used_ms = -1,
        .tokens = names.tokens,
    };
    mw_map_put(self->arena, &self->rows, mw_str_dup(self->arena, key), found);
    mw_push(lasting, list, &found->shown);
    return found;
}

static mw_known known_tool(const mcpw_server_weight *server, const mcpw_tool_weight *tool)
{
    return (mw_known){server->client, server->name, tool->name, tool->tokens, NULL};
}

static const mcpw_server_weight *server_at(const summary *self, size_t index)
{
    return self->options->snapshot ? mcpw_snapshot_server_at(self->options->snapshot, index) : NULL;
}

static const mcpw_entry *entry_at(const summary *self, size_t index)
{
    return self->options->config ? mcpw_config_entry_at(self->options->config, index) : NULL;
}

/* Add the servers of the writer's own client, or those of the other clients. */
static void add_known_names(const summary *self, mw_known_names *known_names, bool own)
{
    const char *client = mw_writer_name(known_names->writer);
    const mcpw_server_weight *server = NULL;
    for (int weighed = 1; weighed >= 0; weighed--) {
        for (size_t i = 0; (server = server_at(self, i)); i++) {
            if (mw_equal(server->client, client) != own ||
                (server->status == MCPW_SERVER_OK) != weighed)
                continue;
            int64_t tokens = weighed ? server->tokens : -1;
            mw_known_names_add(known_names,
                               (mw_known){server->client, server->name, .tokens = tokens});
            for (size_t j = 0; j < server->tool_count; j++)
                mw_known_names_add(known_names, known_tool(server, server->tools[j]));
        }
    }
    const mcpw_entry *entry = NULL;
    for (size_t i = 0; (entry = entry_at(self, i)); i++)
        if (mw_equal(entry->client, client) == own)
            mw_known_names_add(known_names, (mw_known){entry->client, entry->name, .tokens = -1});
}

static mw_name_match interpret(summary *self, const mw_logged_name *spelling, mw_strings *keys)
{
    mw_known_names *known_names = &self->known_names[spelling->writer];
    if (!known_names->arena) {
        *known_names = (mw_known_names){.arena = self->arena, .writer = spelling->writer};
        add_known_names(self, known_names, true);
        if (self->usage->any_client || spelling->writer == MCPW_TRANSCRIPT_SIMPLE)
            add_known_names(self, known_names, false);
    }
    return mw_interpret(known_names, &self->scratch, spelling, keys);
}

/* Returns the names to show, which are the original names as far as they are known. */
static mw_known shown_as(const summary *self, mw_writer writer, const mw_name_match *match)
{
    const mw_known *known = match->known_tool ? match->known_tool : match->known_server;
    mw_known names = {mw_writer_name(writer), match->server, match->tool, -1, NULL};
    if (match->known_tool)
        names = *known;
    if (known) {
        names.server = known->server;
        names.client = self->usage->any_client ? known->client : mw_writer_name(writer);
    }
    return names;
}

static row *server_row(summary *self, const char *client, const char *server)
{
    return row_of(self, &self->usage->servers,
                  (mw_known){.client = client, .server = server, .tokens = -1});
}

static void list_servers(summary *self)
{
    const mcpw_server_weight *server = NULL;
    for (size_t i = 0; (server = server_at(self, i)); i++) {
        if (server->status == MCPW_SERVER_DISABLED || server->status == MCPW_SERVER_SHADOWED)
            continue;
        mw_arena *lasting = &self->usage->arena;
        if (server->prompts > 0 && mw_ai_client_of(server->client)->transcripts.hides_prompts)
            mw_map_put(lasting, &self->usage->untraceable,
                       mw_cstr(mw_format(lasting, "%s\n%s", server->client, server->name)),
                       self->usage);
        row *listed = server_row(self, server->client, server->name);
        if (server->status == MCPW_SERVER_OK && !listed->is_listed) {
            listed->shown.tokens = server->tokens;
            listed->is_listed = true;
        }
    }
    const mcpw_entry *entry = NULL;
    for (size_t i = 0; (entry = entry_at(self, i)); i++)
        if (entry->state != MCPW_ENTRY_DISABLED && entry->state != MCPW_ENTRY_SHADOWED)
            server_row(self, entry->client, entry->name);
}

static void index_calls(summary *self, mw_writer writer, const mw_strings *keys, int64_t calls)
{
    mw_arena *lasting = &self->usage->arena;
    mw_map *index = &self->usage->calls_by_key[writer];
    mw_map seen = {0};
    mw_each(text, keys) {
        mw_str key = mw_cstr(*text);
        if (mw_map_get(&seen, key))
            continue;
        mw_map_put(&self->scratch, &seen, key, self);
        int64_t *sum = mw_map_get(index, key);
        if (!sum && (sum = mw_new(lasting, int64_t)))
            mw_map_put(lasting, index, mw_str_dup(lasting, key), sum);
        if (sum)
            *sum += calls;
    }
}

static void find_rows(summary *self, spelling_rows *found, const mw_logged_name *spelling)
{
    mw_strings keys = {0};
    mw_name_match match = interpret(self, spelling, &keys);
    index_calls(self, spelling->writer, &keys, found->calls);
    mw_known names = shown_as(self, spelling->writer, &match);
    found->only_costs = match.is_discovery;
    /* What looks like a server's name in a message may be any text, so only known servers count. */
    if (spelling->is_feature && !match.known_server && !match.known_entry)
        return;
    if (!found->only_costs && !spelling->is_feature)
        found->rows[0] = row_of(self, &self->usage->rows, names);
    if (*names.server)
        found->rows[1] = server_row(self, names.client, names.server);
    if (match.known_entry && !mw_equal(match.known_entry->server, names.server))
        found->rows[2] = server_row(self, match.known_entry->client, match.known_entry->server);
}

static void count_call(const summary *self, row *total, const mw_logged_call *call, bool only_costs)
{
    mcpw_usage_row *shown = &total->shown;
    shown->result_tokens += call->result_tokens;
    total->largest_result = MW_MAX(total->largest_result, call->result_tokens);
    if (only_costs)
        return;
    int64_t start_ms = mw_conversation_start(self->usage, call->conversation);
    if (start_ms >= 0)
        mw_usage_span_add(&total->used, start_ms);
    shown->use = MCPW_USE_USED;
    shown->calls++;
    shown->conversations += total->conversation != call->conversation;
    total->conversation = call->conversation;
    shown->errors += call->outcome == MW_OUTCOME_ERROR;
    shown->refused += call->outcome == MW_OUTCOME_REFUSED;
    shown->calls_without_result += !call->answered && call->outcome != MW_OUTCOME_REFUSED;
    shown->last_used_ms = MW_MAX(shown->last_used_ms, call->time_ms);
}

static int by_conversation(const void *a, const void *b)
{
    return MW_ORDER(((const mw_logged_call *)a)->conversation,
                    ((const mw_logged_call *)b)->conversation);
}

static void count_calls(summary *self)
{
    mw_call_log *log = self->log;
    spelling_rows *by_spelling = mw_new_array(self->arena, spelling_rows, log->spellings.count);
    if (!by_spelling || log->call_count == 0)
        return;
    for (uint32_t i = 0; i < log->call_count; i++)
        by_spelling[log->calls[i].spelling].calls += log->calls[i].in_period;
    for (size_t i = 0; i < log->spellings.count; i++) {
        if (by_spelling[i].calls > 0)
            find_rows(self, &by_spelling[i], &log->spellings.items[i]);
        mw_arena_reset(&self->scratch);
    }
    mw_sort_array(log->calls, log->call_count, sizeof *log->calls, by_conversation);
    for (const mw_logged_call *call = log->calls; call < log->calls + log->call_count; call++)
        for (size_t i = 0; i < MW_COUNT(by_spelling->rows); i++)
            if (call->in_period && by_spelling[call->spelling].rows[i])
                count_call(self, by_spelling[call->spelling].rows[i], call,
                           by_spelling[call->spelling].only_costs);
}

static void list_if_unused(summary *self, mw_known names)
{
    if (mw_usage_judge(self->usage, &self->scratch, names.client, names.server, names.tool, NULL) ==
        MCPW_USE_UNUSED)
        row_of(self, &self->usage->unused, names)->shown.use = MCPW_USE_UNUSED;
    mw_arena_reset(&self->scratch);
}

/* Other servers have a search_tools or a call_tool too. */
static bool is_behind_proxy(const mcpw_server_weight *server)
{
    for (size_t i = 0; i < server->tool_count; i++)
        if (mw_strv_has(MW_WORDS(MW_TOOL_READ_REF, MW_TOOL_CALL_READONLY, MW_TOOL_SHELL),
                        server->tools[i]->name))
            return true;
    return false;
}

static void list_unused(summary *self)
{
    const mcpw_server_weight *server = NULL;
    for (size_t i = 0; (server = server_at(self, i)); i++) {
        bool proxied = is_behind_proxy(server);
        for (size_t j = 0; j < server->tool_count; j++)
            if (!server->tools[j]->filtered &&
                !(proxied && mw_is_proxy_tool(server->tools[j]->name)))
                list_if_unused(self, known_tool(server, server->tools[j]));
    }
    mw_each(spelling, &self->log->spellings) {
        if (!spelling->offered)
            continue;
        mw_strings keys = {0};
        mw_name_match match = interpret(self, spelling, &keys);
        mw_known names = shown_as(self, spelling->writer, &match);
        /* A snapshot knows better what a server offers today. */
        if (*names.server && !server_row(self, names.client, names.server)->is_listed &&
            !mw_is_proxy_tool(names.tool))
            list_if_unused(self, names);
    }
}

/* A server without calls is still used if a call that fits it is shown under another server. */
static void judge_servers(summary *self)
{
    mw_each(item, &self->usage->servers) {
        mcpw_usage_row *server = *item;
        if (server->calls == 0)
            server->use = mw_usage_judge(self->usage, &self->scratch, server->client,
                                         mw_cstr(server->server).ptr, NULL, NULL);
        mw_arena_reset(&self->scratch);
    }
}

static int by_rank(const void *a, const void *b)
{
    const row *left = *(const row *const *)a;
    const row *right = *(const row *const *)b;
    if (left->shown.calls != right->shown.calls)
        return MW_ORDER(right->shown.calls, left->shown.calls);
    if (left->shown.calls == 0 && left->shown.tokens != right->shown.tokens)
        return MW_ORDER(right->shown.tokens, left->shown.tokens);
    return MW_ORDER(left->order, right->order);
}

static bool is_selected(const char *const *wanted, const char *name)
{
    return mw_strv_count(wanted) == 0 || (name && mw_strv_has(wanted, name));
}

static void narrow_and_sort(summary *self, mw_usage_rows *rows)
{
    size_t kept = 0;
    mw_each(item, rows)
        if (is_selected(self->options->clients, (*item)->client) &&
            is_selected(self->options->servers, (*item)->server))
            rows->items[kept++] = *item;
    rows->count = kept;
    mw_sort(rows, by_rank);
}

int64_t mw_usage_first_use(const mcpw_usage *usage, const char *client, const char *server)
{
    mw_each(shown, &usage->servers) {
        const mw_usage_span *used = &MW_CONTAINER(*shown, row, shown)->used;
        if (used->conversations > 0 && mw_equal((*shown)->client, client) &&
            mw_equal((*shown)->server, server))
            return used->first_ms;
    }
    return INT64_MAX;
}

void mw_usage_summarize(mcpw_usage *usage, mw_call_log *log, const mcpw_usage_options *options)
{
    summary self = {.usage = usage,
                    .log = log,
                    .options = options,
                    .arena = &log->arena,
                    .scratch = MW_CHILD_OF(&log->arena)};
    list_servers(&self);
    count_calls(&self);
    list_unused(&self);
    judge_servers(&self);
    narrow_and_sort(&self, &usage->rows);
    narrow_and_sort(&self, &usage->unused);
    narrow_and_sort(&self, &usage->servers);
    mw_each_writer(writer) {
        usage->shows_period[writer] =
            usage->periods[writer].conversations > 0 &&
            (usage->any_client || is_selected(options->clients, mw_writer_name(writer)));
    }
    mw_arena_cleanup(&self.scratch);
}

int64_t mw_usage_largest_result(const mcpw_usage *usage, const char *client, const char *server)
{
    mw_each(shown, &usage->servers)
        if (mw_equal((*shown)->client, client) && mw_equal((*shown)->server, server))
            return MW_CONTAINER(*shown, row, shown)->largest_result;
    return 0;
}
