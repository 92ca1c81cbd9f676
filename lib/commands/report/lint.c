/* Reports a lint as text, JSON, SARIF or annotations. */
#include "commands/lint/lint.h"

#include "clients/config/config.h"
#include "clients/launch/wrapped.h"
#include "commands/report/folding.h"
#include "commands/report/table.h"
#include "core/doc/record.h"

#include <inttypes.h>

typedef struct totals {
    int64_t by_severity[MCPW_SEVERITY_ERROR + 1];
    int64_t tools;
    int64_t tokens;
    int64_t savable;
} totals;

static totals totals_of(const mcpw_lint *lint)
{
    totals sum = {0};
    mw_each(finding, &lint->findings)
        sum.by_severity[(*finding)->severity]++;
    mw_each(server, &lint->servers) {
        sum.tools += server->tool_count;
        sum.tokens += server->tokens;
        sum.savable += server->savable_tokens;
    }
    return sum;
}

static bool has_several_clients(const mcpw_lint *lint)
{
    mw_each(server, &lint->servers)
        if (!mw_equal(server->entry->client, lint->servers.items[0].entry->client))
            return true;
    return false;
}

/* A server that several clients have is shown once. */
typedef struct distinct_server {
    const mcpw_linted_server *lead;
    mw_strings names;
    mw_strings clients;
} distinct_server;

/* What the text report shows. */
typedef struct overview {
    mw_list(distinct_server *) servers;
    mw_findings findings;
    bool names_client;
    totals sum;
} overview;

/* Entries whose filters differ stay apart, since their figures do. */
static mw_str server_key(mw_page *page, const mcpw_linted_server *server)
{
    return mw_cstr(mw_format(&page->arena, "%s %" PRId64 " %" PRId64 " %s",
                             mw_inner_identity(mw_entry_of(server->entry)).hex, server->tool_count,
                             server->tokens, server->listed ? "" : server->entry->name));
}

static mw_str address_key(const mcpw_finding *const *finding)
{
    return (mw_str){(const char *)finding, sizeof(const mcpw_finding *)};
}

/* Returns a map from each finding's address to its distinct server. */
static mw_map merge_servers(mw_page *page, overview *view, const mcpw_lint *lint)
{
    mw_arena *arena = &page->arena;
    mw_map by_key = {0};
    mw_map owners = {0};
    mw_each(server, &lint->servers) {
        mw_str key = server_key(page, server);
        distinct_server *merged = mw_map_get(&by_key, key);
        if (!merged) {
            merged = mw_new(arena, distinct_server);
            if (!merged)
                break;
            merged->lead = server;
            mw_map_put(arena, &by_key, key, merged);
            mw_push(arena, &view->servers, merged);
            view->sum.tools += server->tool_count;
            view->sum.tokens += server->tokens;
            view->sum.savable += server->savable_tokens;
        }
        mw_push(arena, &merged->names, server->entry->name);
        mw_push(arena, &merged->clients, server->entry->client);
        for (const mcpw_finding *const *finding = server->findings; *finding; finding++)
            mw_map_put(arena, &owners, address_key(finding), merged);
    }
    return owners;
}

static const char *same_fault(mw_page *page, const mcpw_finding *finding)
{
    return finding->server ? mw_format(&page->arena, "%s\n%s\n%s", finding->rule,
                                       mw_finding_subject(page, finding), finding->message)
                           : NULL;
}

/* One finding stands for all clients. Findings are ranked, so the first is the gravest. */
static void add_merged(mw_page *page, overview *view, const mw_findings *fold)
{
    mw_arena *arena = &page->arena;
    mcpw_finding *shown = mw_new(arena, mcpw_finding);
    if (!shown)
        return;
    *shown = *fold->items[0];
    mw_strings hit = {0};
    mw_strings spared = {0};
    mw_each(finding, fold)
        mw_push(arena, (*finding)->severity == shown->severity ? &hit : &spared,
                (*finding)->client);
    shown->client = mw_fold_names(page, &hit);
    if (spared.count > 0)
        shown->message = mw_format(arena, "%s (only a warning in %s)", shown->message,
                                   mw_fold_names(page, &spared));
    view->sum.by_severity[shown->severity]++;
    mw_push(arena, &view->findings, shown);
}

static overview overview_of(mw_page *page, const mcpw_lint *lint)
{
    overview view = {.names_client = has_several_clients(lint)};
    mw_map owners = merge_servers(page, &view, lint);
    mw_findings renamed = {0};
    mw_each(finding, &lint->findings) {
        const distinct_server *owner = mw_map_get(&owners, address_key(finding));
        mcpw_finding *copy = mw_new(&page->arena, mcpw_finding);
        if (!copy)
            break;
        *copy = **finding;
        if (owner)
            copy->server = owner->lead->entry->name;
        mw_push(&page->arena, &renamed, copy);
    }
    mw_folds folds = mw_fold(page, &renamed, same_fault);
    mw_each(fold, &folds)
        add_merged(page, &view, *fold);
    return view;
}

/* The fault is in the server, so its name leads, and not the line of the config. */
static void write_finding(mw_page *page, const mcpw_finding *finding, const char *hint,
                          bool names_client)
{
    mcpw_finding shown = *finding;
    shown.hint = hint;
    if (finding->server)
        shown.location = NULL;
    if (finding->server && names_client)
        shown.server = mw_format(&page->arena, "(%s) %s", finding->client, finding->server);
    if (finding->tokens > 0)
        shown.message = mw_format(&page->arena, "%s to save: %s",
                                  mw_page_plural(page, finding->tokens, "token"), finding->message);
    mw_finding_write(page, &shown);
}

static const char *same_advice(mw_page *page, const mcpw_finding *finding)
{
    bool is_advice = finding->severity == MCPW_SEVERITY_NOTE && finding->server && !finding->tokens;
    return is_advice ? mw_format(&page->arena, "%s\n%s", finding->rule, mw_cstr(finding->hint).ptr)
                     : NULL;
}

static const char *summary_of(mw_page *page, const char *id)
{
    for (size_t i = 0; mcpw_lint_rule_at(i); i++) {
        const mcpw_rule *rule = mcpw_lint_rule_at(i);
        if (mw_equal(rule->id, id))
            return mw_format(&page->arena, "%s%s",
                             mw_str_lower(&page->arena, (mw_str){rule->summary, 1}).ptr,
                             rule->summary + 1);
    }
    return id;
}

/* Notes that give the same advice share a line, and no hint is written twice. */
static void write_findings(mw_page *page, const overview *view)
{
    mw_map hints = {0};
    mw_folds folds = mw_fold(page, &view->findings, same_advice);
    mw_each(fold, &folds) {
        const mcpw_finding *first = (*fold)->items[0];
        const char *hint = mw_map_get(&hints, mw_cstr(first->hint)) ? NULL : first->hint;
        if (hint && !mw_equal(first->rule, "not-listed"))
            mw_map_put(&page->arena, &hints, mw_cstr(hint), hint);
        if ((*fold)->count > 1)
            mw_fold_write(page, *fold, summary_of(page, first->rule), hint);
        else
            write_finding(page, first, hint, view->names_client);
    }
    if (folds.count > 0)
        mw_page_raw(page, "\n");
}

static void write_servers(mw_page *page, const overview *view)
{
    static const mw_column columns[] = {
        {.title = "SERVER", .shrinks = true},  {.title = "CLIENT", .drop_order = 1},
        {.title = "TOOLS", .numeric = true},   {.title = "TOKENS", .numeric = true},
        {.title = "TO SAVE", .numeric = true},
    };
    mw_table table = {.page = page, .columns = columns, .column_count = MW_COUNT(columns)};
    mw_each(each, &view->servers) {
        const mcpw_linted_server *server = (*each)->lead;
        mw_cell row[] = {
            {.text = mw_fold_names(page, &(*each)->names)},
            {.text = view->names_client ? mw_fold_names(page, &(*each)->clients) : NULL},
            {.text = mw_page_count(page, server->listed ? server->tool_count : -1)},
            {.text = mw_page_count(page, server->listed ? server->tokens : -1)},
            {.text = mw_page_count(page, server->listed ? server->savable_tokens : -1)},
        };
        mw_table_add(&table, row);
    }
    mw_table_write(&table);
    mw_page_raw(page, "\n");
}

static void write_text(mw_page *page, const void *subject)
{
    const mcpw_lint *lint = subject;
    overview view = overview_of(page, lint);
    write_findings(page, &view);
    if (lint->servers.count > 1)
        write_servers(page, &view);

    totals sum = view.sum;
    mw_page_put(page, MW_BOLD, "%s, %s and %s in %s",
                mw_page_plural(page, sum.by_severity[MCPW_SEVERITY_ERROR], "error"),
                mw_page_plural(page, sum.by_severity[MCPW_SEVERITY_WARNING], "warning"),
                mw_page_plural(page, sum.by_severity[MCPW_SEVERITY_NOTE], "note"),
                mw_page_plural(page, sum.tools, "tool"));
    if (sum.savable > 0)
        mw_page_put(page, MW_PLAIN, "; fixes would save %s of %s", mw_page_count(page, sum.savable),
                    mw_page_plural(page, sum.tokens, "token"));
    mw_page_raw(page, "\n");
    if (sum.savable > 0 || lint->servers.count > 1)
        mw_page_note_estimate(page, lint->tokenizer);
}

static json_t *server_value(const mcpw_linted_server *server)
{
    static const mw_field fields[] = {
        {MW_FIELD("listed", BOOL, mcpw_linted_server, listed)},
        {MW_FIELD("toolCount", COUNT, mcpw_linted_server, tool_count)},
        {MW_FIELD("tokens", COUNT, mcpw_linted_server, tokens)},
        {MW_FIELD("savableTokens", COUNT, mcpw_linted_server, savable_tokens)},
        {0},
    };
    json_t *value = mw_entry_name_value(server->entry);
    mw_record_add(&value, fields, server);
    return value;
}

static void write_json(mw_page *page, const void *subject)
{
    static const mw_field total_fields[] = {
        {MW_FIELD("errors", COUNT, totals, by_severity[MCPW_SEVERITY_ERROR])},
        {MW_FIELD("warnings", COUNT, totals, by_severity[MCPW_SEVERITY_WARNING])},
        {MW_FIELD("notes", COUNT, totals, by_severity[MCPW_SEVERITY_NOTE])},
        {MW_FIELD("tools", COUNT, totals, tools)},
        {MW_FIELD("tokens", COUNT, totals, tokens)},
        {MW_FIELD("savableTokens", COUNT, totals, savable)},
        {0},
    };
    const mcpw_lint *lint = subject;
    totals sum = totals_of(lint);
    json_t *servers = json_array();
    mw_each(server, &lint->servers)
        mw_value_append(&servers, server_value(server));
    json_t *report = json_object();
    mw_value_set_count(&report, "schemaVersion", 1);
    mw_value_set(&report, "findings", mw_findings_value(&lint->findings));
    mw_value_set(&report, "servers", servers);
    mw_value_set(&report, "totals", mw_record_value(total_fields, &sum));
    mw_value_write(&page->out, report);
}

static void write_sarif(mw_page *page, const void *subject)
{
    mw_sarif_write(page, &((const mcpw_lint *)subject)->findings, mcpw_lint_rule_at);
}

static void write_annotations(mw_page *page, const void *subject)
{
    mw_annotations_write(page, &((const mcpw_lint *)subject)->findings);
}

mcpw_status mcpw_lint_render(char **out, const mcpw_lint *lint, const mcpw_render_options *options,
                             mcpw_error **error)
{
    mw_renderers renderers = {
        .text = write_text, .json = write_json, .sarif = write_sarif, .github = write_annotations};
    return mw_render(out, lint, &renderers, options, error);
}
