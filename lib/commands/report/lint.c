/* Reports a lint as text, JSON, SARIF or annotations. */
#include "commands/lint/lint.h"

#include "commands/report/finding.h"
#include "commands/report/table.h"
#include "core/doc/record.h"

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

/* The fault is in the server, so its name leads, and not the line of the config. */
static void write_finding(mw_page *page, const mcpw_finding *finding, bool names_client)
{
    mcpw_finding shown = *finding;
    if (finding->server)
        shown.location = NULL;
    if (finding->server && names_client)
        shown.server = mw_format(&page->arena, "(%s) %s", finding->client, finding->server);
    if (finding->tokens > 0)
        shown.message = mw_format(&page->arena, "%s to save: %s",
                                  mw_page_plural(page, finding->tokens, "token"), finding->message);
    mw_finding_write(page, &shown);
}

static void write_servers(mw_page *page, const mcpw_lint *lint, bool names_client)
{
    static const mw_column columns[] = {
        {.title = "Server", .shrinks = true},  {.title = "Client", .drop_order = 1},
        {.title = "Tools", .numeric = true},   {.title = "Tokens", .numeric = true},
        {.title = "To save", .numeric = true},
    };
    mw_table table = {.page = page, .columns = columns, .column_count = MW_COUNT(columns)};
    mw_each(server, &lint->servers) {
        mw_cell row[] = {
            {.text = server->entry->name},
            {.text = names_client ? server->entry->client : NULL},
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
    bool names_client = has_several_clients(lint);
    mw_each(finding, &lint->findings)
        write_finding(page, *finding, names_client);
    if (lint->findings.count > 0)
        mw_page_raw(page, "\n");
    if (lint->servers.count > 1)
        write_servers(page, lint, names_client);

    totals sum = totals_of(lint);
    mw_page_put(page, MW_BOLD, "%s, %s and %s in %s",
                mw_page_plural(page, sum.by_severity[MCPW_SEVERITY_ERROR], "error"),
                mw_page_plural(page, sum.by_severity[MCPW_SEVERITY_WARNING], "warning"),
                mw_page_plural(page, sum.by_severity[MCPW_SEVERITY_NOTE], "note"),
                mw_page_plural(page, sum.tools, "tool"));
    if (sum.savable > 0)
        mw_page_put(page, MW_PLAIN, "; fixes would save %s of %s", mw_page_count(page, sum.savable),
                    mw_page_plural(page, sum.tokens, "token"));
    mw_page_raw(page, "\n");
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
