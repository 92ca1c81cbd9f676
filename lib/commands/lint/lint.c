/* Lists the tools of each server, runs the rules over them, and ranks the findings. */
#include "commands/lint/lint.h"

#include "commands/lint/internal.h"
#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/findings/filter.h"
#include "gateway/connect/connect.h"
#include "gateway/connect/survey.h"

/* What is known of one entry while the lint runs. */
typedef struct draft {
    mcpw_linted_server server;
    mw_findings findings;
    mw_tool_meanings meanings;
    mw_client_tools *stack; /* shared by all entries of one client */
} draft;

typedef struct linter {
    mw_arena arena;
    const mcpw_config *config;
    mw_token_counter counter;
    mw_finding_filter filter;
    draft *drafts; /* one for each entry */
} linter;

MW_DEFINE_AUTO(mcpw_lint, mcpw_lint_free)

static void linter_cleanup(linter *self)
{
    mw_arena_cleanup(&self->arena);
    mw_token_counter_cleanup(&self->counter);
}

static void report_unlisted(linter *self, draft *row, const char *reason, const char *hint)
{
    const mcpw_entry *entry = row->server.entry;
    mw_issue issue = {
        .rule = "not-listed",
        .severity = MCPW_SEVERITY_ERROR,
        .client = entry->client,
        .server = entry->name,
        .hint = hint,
    };
    mw_report(&self->arena, &row->findings, &issue, "its tools could not be listed: %s", reason);
}

static void inspect_tool(linter *self, mw_inspection *inspection, draft *row, const mw_node *node)
{
    static void (*const subjects[])(mw_inspection *) = {
        mw_lint_fields,   mw_lint_description, mw_lint_name,
        mw_lint_keywords, mw_lint_portability, mw_lint_patterns,
        mw_lint_hidden,   mw_lint_annotations, mw_lint_waste,
    };
    mw_str name = mw_string_bytes(mw_get(node, "name"));
    inspection->tool = (mw_linted_tool){
        .node = node,
        .name = name,
        .label = name.len > 0 ? mw_label(inspection, name)
                              : mw_format(&inspection->arena, "#%zu", row->meanings.count + 1),
    };
    /* A client parses the list before it filters, so a hidden tool can still break the list. */
    if (!mcpw_entry_allows_tool(row->server.entry, name.ptr)) {
        mw_lint_fields(inspection);
        return;
    }
    mw_linted_tool *tool = &inspection->tool;
    tool->tokens = mw_weigh_tool(&self->counter, node).tokens;
    tool->input = mw_schema_index(&inspection->scratch, mw_get(node, "inputSchema"));
    tool->output = mw_schema_index(&inspection->scratch, mw_get(node, "outputSchema"));
    for (size_t i = 0; i < MW_COUNT(subjects) && !inspection->scratch.failed; i++)
        subjects[i](inspection);

    row->server.tool_count++;
    row->stack->tool_count++;
    row->server.tokens += tool->tokens;
    mw_tool_meaning named = {
        .server = row->server.entry->name,
        .label = mw_strdup(&self->arena, tool->label),
        .meaning = mw_name_meaning(&self->arena, name.len > 0 ? name : mw_cstr(tool->label)),
    };
    mw_push(&self->arena, &row->meanings, named);
}

static void inspect_server(linter *self, draft *row, const mw_survey_result *listing,
                           const mw_node *tools)
{
    mw_auto(mw_inspection) inspection = {
        .entry = mw_entry_of(row->server.entry),
        .secrets = &mw_client_journal(listing->client)->secrets,
        .counter = &self->counter,
        .arena = MW_CHILD_OF(&self->arena),
        .scratch = MW_CHILD_OF(&self->arena),
    };
    mw_lint_connection(&inspection, listing);
    mw_each_child(tool, tools) {
        mw_arena_reset(&inspection.scratch);
        inspect_tool(self, &inspection, row, tool);
    }
    mw_inspection_finish(&inspection, &self->arena, &row->findings);
}

static void on_listing(void *data, const mw_survey_result *listing)
{
    linter *self = data;
    mw_auto(mw_arena) arena = MW_CHILD_OF(&self->arena);
    const mcpw_error *error = listing->error;
    const mw_node *tools = error ? NULL : mw_json_tree(&arena, listing->tools, 0);
    self->arena.failed |= error && error->status == MCPW_ERR_MEMORY;
    for (size_t i = 0; i < listing->entry_count; i++) {
        draft *row = &self->drafts[listing->entries[i]];
        row->server.listed = !error;
        if (error)
            report_unlisted(self, row, error->message,
                            mw_next_step(&self->arena, self->config, row->server.entry, error,
                                         listing->client));
        if (listing->client)
            inspect_server(self, row, listing, tools);
    }
}

static void inspect_stacks(linter *self)
{
    for (size_t i = 0; i < self->config->entries.count && !self->arena.failed; i++) {
        draft *row = &self->drafts[i];
        mw_auto(mw_inspection) inspection = {.entry = mw_entry_of(row->server.entry),
                                             .arena = MW_CHILD_OF(&self->arena),
                                             .scratch = MW_CHILD_OF(&self->arena)};
        mw_lint_stack(&inspection, &self->arena, row->stack, &row->meanings);
        mw_inspection_finish(&inspection, &self->arena, &row->findings);
    }
}

static int by_rank(const void *left, const void *right)
{
    const mcpw_finding *a = *(const mcpw_finding *const *)left;
    const mcpw_finding *b = *(const mcpw_finding *const *)right;
    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    if (a->tokens != b->tokens)
        return a->tokens > b->tokens ? -1 : 1;
    const char *const texts[][2] = {
        {a->server, b->server}, {a->client, b->client},   {a->rule, b->rule},
        {a->tool, b->tool},     {a->message, b->message},
    };
    int order = 0;
    for (size_t i = 0; i < MW_COUNT(texts) && order == 0; i++)
        order = strcmp(mw_cstr(texts[i][0]).ptr, mw_cstr(texts[i][1]).ptr);
    return order;
}

/* A finding points at its entry in the config, or else at the saved list. */
static void publish_server(linter *self, mcpw_lint *lint, const draft *row)
{
    mcpw_linted_server server = row->server;
    mcpw_location file = {.file = mw_entry_of(server.entry)->launch.tools_file};
    mw_findings kept = {0};
    mw_each(each, &row->findings) {
        mcpw_finding finding = **each;
        finding.location = file.file ? &file : server.entry->location;
        const mcpw_finding *copy = mw_filter_add(&self->filter, &lint->arena, &kept, &finding);
        if (!copy)
            continue;
        server.savable_tokens += copy->tokens;
        mw_push(&lint->arena, &lint->findings, copy);
    }
    mw_sort(&kept, by_rank);
    server.findings = mw_findings_array(&kept);
    mw_push(&lint->arena, &lint->servers, server);
}

/* The servers of a file that does not parse are not entries, and must not pass for clean. */
static void publish_lost_files(linter *self, mcpw_lint *lint)
{
    mw_map lost = {0};
    mw_each(file, &self->config->files)
        if (!(*file)->doc.root)
            mw_map_put(&self->arena, &lost, mw_cstr((*file)->source.path), *file);
    mw_each(each, &self->config->findings) {
        mcpw_finding finding = **each;
        if (finding.severity != MCPW_SEVERITY_ERROR || !finding.location ||
            !mw_map_get(&lost, mw_cstr(finding.location->file)))
            continue;
        mw_map_put(&self->arena, &lost, mw_cstr(finding.location->file), NULL);
        finding.rule = "not-listed";
        finding.message = "the servers of this file could not be listed";
        finding.hint = "`mcpw check` says what is wrong with it";
        finding.fixable = false;
        mw_filter_add(&self->filter, &lint->arena, &lint->findings, &finding);
    }
}

static mcpw_status start_drafts(linter *self, mcpw_error **error)
{
    mw_map stacks = {0};
    self->drafts = mw_new_array(&self->arena, draft, self->config->entries.count);
    for (size_t i = 0; self->drafts && i < self->config->entries.count; i++) {
        const mcpw_entry *entry = mcpw_config_entry_at(self->config, i);
        mw_client_tools *stack = mw_map_get(&stacks, mw_cstr(entry->client));
        self->drafts[i] = (draft){.server.entry = entry,
                                  .stack = stack ? stack : mw_new(&self->arena, mw_client_tools)};
        mw_map_put(&self->arena, &stacks, mw_cstr(entry->client), self->drafts[i].stack);
        if (entry->state == MCPW_ENTRY_UNTRUSTED || entry->state == MCPW_ENTRY_INVALID)
            report_unlisted(self, &self->drafts[i], mw_cstr(entry->reason).ptr, entry->hint);
    }
    return mw_arena_status(&self->arena, error);
}

mcpw_status mcpw_lint_run(mcpw_lint **out, mcpw_context *ctx, const mcpw_config *config,
                          const mcpw_lint_options *options, mcpw_error **error)
{
    *out = NULL;
    mcpw_lint_options chosen;
    MW_TRY(mw_options_copy(&chosen, sizeof chosen, options, error));
    mw_auto(mcpw_lint) *lint = calloc(1, sizeof *lint);
    if (!lint)
        return mw_fail_memory(error);
    mw_auto(linter) self = {
        .config = config,
        .filter = {mcpw_lint_rule_at, chosen.ignore, chosen.strict},
    };
    mw_survey_options survey = {.wants_whole_tools = true,
                                .finds_undeclared_tools = true,
                                .on_listing = on_listing,
                                .data = &self};
    MW_TRY(mw_options_copy(&survey.scan, sizeof survey.scan, chosen.scan, error));
    MW_TRY(mw_filter_check(&self.filter, error));
    mw_token_counter_init(&self.counter, survey.scan.tokenizer);
    MW_TRY(mw_token_counter_status(&self.counter, error));
    lint->tokenizer = mw_strdup(&lint->arena, mcpw_tokenizer_name(self.counter.tokenizer));
    MW_TRY(start_drafts(&self, error));
    MW_TRY(mw_survey_run(ctx, mw_config_targets(&self.arena, config), &survey, error));
    MW_TRY(mw_token_counter_status(&self.counter, error));
    inspect_stacks(&self);
    for (size_t i = 0; i < config->entries.count && !self.arena.failed; i++)
        publish_server(&self, lint, &self.drafts[i]);
    publish_lost_files(&self, lint);
    mw_sort(&lint->findings, by_rank);
    MW_TRY(mw_arena_status(&self.arena, error));
    MW_TRY(mw_arena_status(&lint->arena, error));
    *out = mw_take(&lint);
    return MCPW_OK;
}

void mcpw_lint_free(mcpw_lint *lint)
{
    if (lint)
        mw_arena_cleanup(&lint->arena);
    free(lint);
}

mcpw_lint_outcome mcpw_lint_result(const mcpw_lint *lint)
{
    const mcpw_finding *worst = mcpw_lint_finding_at(lint, 0);
    return worst && worst->severity == MCPW_SEVERITY_ERROR ? MCPW_LINT_FAULTY : MCPW_LINT_FINE;
}

size_t mcpw_lint_finding_count(const mcpw_lint *lint)
{
    return lint->findings.count;
}

const mcpw_finding *mcpw_lint_finding_at(const mcpw_lint *lint, size_t index)
{
    return index < lint->findings.count ? lint->findings.items[index] : NULL;
}

size_t mcpw_lint_server_count(const mcpw_lint *lint)
{
    return lint->servers.count;
}

const mcpw_linted_server *mcpw_lint_server_at(const mcpw_lint *lint, size_t index)
{
    return index < lint->servers.count ? &lint->servers.items[index] : NULL;
}
