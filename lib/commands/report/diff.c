/* Reports a diff. The JSON is that of mcp-weight, with more keys. */
#include "commands/weigh/diff.h"

#include "commands/report/table.h"
#include "core/doc/record.h"
#include "text/tokenizer/tokenizer.h"

static const mw_column columns[] = {
    {.title = "SERVER", .shrinks = true},
    {.title = "TOOL", .shrinks = true},
    {.title = "BEFORE", .numeric = true, .drop_order = 1},
    {.title = "AFTER", .numeric = true, .drop_order = 2},
    {.title = "DELTA", .numeric = true},
    {.title = "CHANGE"},
};

static const char *status_of(const mcpw_server_weight *server)
{
    return server ? mw_server_status_names[server->status] : "-";
}

static mw_cell delta_cell(mw_page *page, int64_t delta)
{
    mw_style style = delta > 0 ? MW_RED : delta < 0 ? MW_GREEN : MW_PLAIN;
    return (mw_cell){.text = mw_page_delta(page, delta), .style = style};
}

static mw_cell weight_cell(mw_page *page, const mcpw_server_weight *server)
{
    bool weighed = server && server->status == MCPW_SERVER_OK;
    return (mw_cell){.text = weighed ? mw_page_count(page, server->tokens) : status_of(server)};
}

static void add_tool(mw_table *table, const mcpw_tool_change *tool)
{
    mw_page *page = table->page;
    bool rewritten = tool->change == MCPW_CHANGE_CHANGED && tool->delta_tokens == 0;
    const mw_cell cells[MW_COUNT(columns)] = {
        {0},
        {.text = tool->name},
        {.text = mw_page_count(page, tool->change == MCPW_CHANGE_ADDED ? -1 : tool->before_tokens)},
        {.text =
             mw_page_count(page, tool->change == MCPW_CHANGE_REMOVED ? -1 : tool->after_tokens)},
        delta_cell(page, tool->delta_tokens),
        {.text = rewritten ? "rewritten" : mw_change_names[tool->change]},
    };
    mw_table_add(table, cells);
}

static void add_server(mw_table *table, const mcpw_server_change *row)
{
    mw_page *page = table->page;
    const mw_cell cells[MW_COUNT(columns)] = {
        {.text = row->key, .style = MW_BOLD},
        {0},
        weight_cell(page, row->before),
        weight_cell(page, row->after),
        row->comparable ? delta_cell(page, row->delta_tokens) : (mw_cell){.text = "?"},
        row->comparable ? (mw_cell){.text = mw_change_names[row->change]}
                        : (mw_cell){.text = "not weighed", .style = MW_YELLOW},
    };
    mw_table_add(table, cells);
    /* All tools of a server that came or went changed in the same way. */
    if (row->change != MCPW_CHANGE_CHANGED && !page->options.verbose)
        return;
    for (size_t i = 0; i < row->tool_count; i++)
        add_tool(table, row->tools[i]);
    if (row->instructions_changed)
        mw_table_add(table, (const mw_cell[MW_COUNT(columns)]){
                                [1] = {.text = "(instructions)", .style = MW_DIM},
                                [4] = delta_cell(page, row->delta_instruction_tokens),
                                [5] = {.text = "changed; not in the total", .style = MW_DIM},
                            });
}

static int by_growth(const void *a, const void *b)
{
    const mcpw_server_change *first = a;
    const mcpw_server_change *second = b;
    int order = MW_ORDER(second->delta_tokens, first->delta_tokens);
    return order ? order : strcmp(first->key, second->key);
}

static void write_text(mw_page *page, const void *subject)
{
    const mcpw_diff *diff = subject;
    mw_list(mcpw_server_change) rows = {0};
    int64_t left_out = 0;
    mw_each(row, &diff->servers) {
        left_out += !row->comparable;
        if (row->change != MCPW_CHANGE_SAME || !row->comparable)
            mw_push(&page->arena, &rows, *row);
    }
    mw_sort(&rows, by_growth);

    if (rows.count == 0)
        mw_page_line(page, MW_BOLD, "No change: %s.",
                     mw_page_plural(page, diff->baseline, "token"));
    else
        mw_page_line(page, MW_BOLD, "%s → %s tokens (%s, %s%s)",
                     mw_page_count(page, diff->baseline),
                     mw_page_count(page, diff->baseline + diff->growth),
                     mw_page_delta(page, diff->growth), diff->growth > 0 ? "+" : "",
                     mw_page_percent(page, mw_growth_percent(diff->baseline, diff->growth)));
    mw_page_note_estimate(page, diff->after->tokenizer);
    if (left_out > 0)
        mw_page_paragraph(page, 0, MW_YELLOW, "This leaves out %s not weighed on both sides.",
                          mw_page_plural(page, left_out, "server"));
    for (const char *const *text = diff->after->file_errors; *text; text++)
        mw_page_paragraph(page, 0, MW_RED, "Not read: %s", *text);

    mw_table table = {.page = page, .columns = columns, .column_count = MW_COUNT(columns)};
    mw_each(row, &rows)
        add_server(&table, row);
    mw_page_raw(page, rows.count > 0 ? "\n" : "");
    mw_table_write(&table);
}

static json_t *server_value(const mcpw_server_change *row)
{
    static const mw_field server_fields[] = {
        {MW_FIELD("key", TEXT, mcpw_server_change, key)},
        {MW_FIELD("name", TEXT, mcpw_server_change, name)},
        {MW_FIELD("client", TEXT, mcpw_server_change, client)},
        {MW_FIELD("change", CHOICE, mcpw_server_change, change), .choices = mw_change_names},
        {MW_FIELD("comparable", BOOL, mcpw_server_change, comparable)},
        {MW_FIELD("deltaTokens", DELTA, mcpw_server_change, delta_tokens)},
        {MW_FIELD("instructionsChanged", BOOL, mcpw_server_change, instructions_changed)},
        {MW_FIELD("deltaInstructionTokens", DELTA, mcpw_server_change, delta_instruction_tokens)},
        {0},
    };
    static const mw_field tool_fields[] = {
        {MW_FIELD("name", TEXT, mcpw_tool_change, name)},
        {MW_FIELD("change", CHOICE, mcpw_tool_change, change), .choices = mw_change_names},
        {MW_FIELD("beforeTokens", COUNT, mcpw_tool_change, before_tokens)},
        {MW_FIELD("afterTokens", COUNT, mcpw_tool_change, after_tokens)},
        {MW_FIELD("deltaTokens", DELTA, mcpw_tool_change, delta_tokens)},
        {0},
    };
    json_t *value = mw_record_value(server_fields, row);
    mw_value_set_count(&value, "beforeTokens", row->before ? (uint64_t)row->before->tokens : 0);
    mw_value_set_count(&value, "afterTokens", row->after ? (uint64_t)row->after->tokens : 0);
    mw_value_set_count(&value, "beforeTools", row->before ? row->before->tool_count : 0);
    mw_value_set_count(&value, "afterTools", row->after ? row->after->tool_count : 0);
    mw_value_set_text(&value, "beforeStatus", status_of(row->before));
    mw_value_set_text(&value, "afterStatus", status_of(row->after));
    json_t *tools = json_array();
    for (size_t i = 0; i < row->tool_count; i++)
        mw_value_append(&tools, mw_record_value(tool_fields, row->tools[i]));
    mw_value_set(&value, "tools", tools);
    return value;
}

static json_t *totals_value(const mcpw_diff *diff)
{
    const mcpw_totals *before = &diff->before->totals;
    const mcpw_totals *after = &diff->after->totals;
    json_int_t delta = after->tokens - before->tokens;
    return json_pack("{sI sI sI sf sI sI sI sI sf}", "beforeTokens", (json_int_t)before->tokens,
                     "afterTokens", (json_int_t)after->tokens, "deltaTokens", delta, "deltaPercent",
                     mw_growth_percent(before->tokens, delta), "beforeTools",
                     (json_int_t)before->tools, "afterTools", (json_int_t)after->tools,
                     "deltaTools", (json_int_t)(after->tools - before->tools), "growthTokens",
                     (json_int_t)diff->growth, "growthPercent",
                     mw_growth_percent(diff->baseline, diff->growth));
}

static void write_json(mw_page *page, const void *subject)
{
    const mcpw_diff *diff = subject;
    json_t *value = json_pack("{si}", "schemaVersion", 1);
    mw_value_set_text(&value, "beforeScannedAt", diff->before->scanned_at);
    mw_value_set_text(&value, "afterScannedAt", diff->after->scanned_at);
    mw_value_set_text(&value, "beforeToolVersion", diff->before->tool_version);
    mw_value_set_text(&value, "afterToolVersion", diff->after->tool_version);
    const char *note = mw_tokenizer_estimate_note(diff->after->tokenizer);
    if (note)
        mw_value_set_text(&value, "tokenizerNote", note);
    mw_value_set(&value, "totals", totals_value(diff));
    json_t *servers = json_array();
    mw_each(row, &diff->servers)
        mw_value_append(&servers, server_value(row));
    mw_value_set(&value, "servers", servers);
    mw_value_write(&page->out, value);
}

mcpw_status mcpw_diff_render(char **out, const mcpw_diff *diff, const mcpw_render_options *options,
                             mcpw_error **error)
{
    mw_renderers renderers = {.text = write_text, .json = write_json, .markdown = write_text};
    return mw_render(out, diff, &renderers, options, error);
}
