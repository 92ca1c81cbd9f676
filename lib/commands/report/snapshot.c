/* Reports a scan. */
#include "clients/ai_client.h"
#include "commands/report/html/html.h"
#include "commands/report/table.h"

static const mw_style status_styles[] = {
    [MCPW_SERVER_OK] = MW_GREEN,     [MCPW_SERVER_ERROR] = MW_RED,
    [MCPW_SERVER_TIMEOUT] = MW_RED,  [MCPW_SERVER_DISABLED] = MW_DIM,
    [MCPW_SERVER_AUTH] = MW_YELLOW,  [MCPW_SERVER_UNTRUSTED] = MW_YELLOW,
    [MCPW_SERVER_SHADOWED] = MW_DIM,
};

enum {
    /* From this width on, long names are cut short rather than costing a column of figures. */
    WIDTH_FOR_ALL_FIGURES = 72,
};

static const char *window_name(mw_page *page, const mw_stack_window *window)
{
    return mw_stack_in_project(page, window->totals.client, window->totals.project);
}

static const char *configs_of(mw_page *page, const mw_stack_window *window)
{
    mw_strings paths = {0};
    mw_each(server, &window->servers) {
        const char *path = mw_page_path(page, (*server)->weight->source_path);
        if (!mw_strv_has(mw_strv(&paths), path))
            mw_push(&page->arena, &paths, path);
    }
    return mw_stack_list(page, paths, NULL);
}

static void write_assumptions(mw_page *page, const mw_stack *stack)
{
    mw_strings notes = {0};
    mw_each(window, &stack->windows)
        if (window->totals.assumption)
            mw_push(&page->arena, &notes,
                    mw_format(&page->arena, "%s: %s", window_name(page, window),
                              window->totals.assumption));
    mw_page_assumptions(page, &notes);
}

static void write_uncounted(mw_page *page, const mw_stack *stack)
{
    mw_strings parts = {0};
    mw_each(id, &stack->clients) {
        const mw_ai_client *client = mw_ai_client_of(*id);
        if (client->config.unseen_servers)
            mw_push(
                &page->arena, &parts,
                mw_format(&page->arena, "%s in %s", client->config.unseen_servers, client->title));
    }
    if (parts.count > 0)
        mw_page_paragraph(page, 0, MW_DIM, "Not counted, since no config file lists them: %s.",
                          mw_stack_list(page, parts, NULL));
}

static void write_clients(mw_page *page, const mw_stack *stack)
{
    static const mw_column columns[] = {
        {.title = "CLIENT", .shrinks = true},
        {.title = "MODEL", .shrinks = true},
        {.title = "SENT", .numeric = true},
        {.title = "SHARE", .numeric = true},
        {.title = "WINDOW", .numeric = true, .drop_order = 4},
        {.title = "ON DEMAND", .numeric = true, .drop_order = 5},
        {.title = "TOOLS", .numeric = true, .drop_order = 3},
        {.title = "TOKENIZER", .drop_order = 2},
        {.title = "CONFIG", .drop_order = 1},
    };
    if (stack->windows.count == 0)
        return;
    mw_page_paragraph(page, 0, MW_BOLD,
                      "Estimated tokens that each client sends before your first prompt");
    mw_page_raw(page, mw_page_is_markdown(page) ? "\n" : "");
    mw_table table = {.page = page, .columns = columns, .column_count = MW_COUNT(columns)};
    mw_each(window, &stack->windows) {
        const mcpw_totals *totals = &window->totals;
        bool is_over = totals->sent_tokens > totals->model_window;
        const mw_cell cells[MW_COUNT(columns)] = {
            {.text = window_name(page, window), .style = MW_BOLD},
            {.text = mw_page_model(page, totals->model, totals->assumption)},
            {.text = mw_page_count(page, totals->sent_tokens)},
            {.text = mw_stack_sent_share(page, window), .style = is_over ? MW_RED : MW_BOLD},
            {.text = mw_page_count(page, totals->model_window)},
            {.text = totals->later_tokens > 0 ? mw_page_count(page, totals->later_tokens) : NULL},
            {.text = mw_page_count(page, totals->tools)},
            {.text = totals->model_tokenizer, .style = MW_DIM},
            {.text = configs_of(page, window), .style = MW_DIM},
        };
        mw_table_add(&table, cells);
    }
    mw_table_write(&table);
    bool any_later = false;
    mw_each(window, &stack->windows)
        any_later |= window->totals.later_tokens > 0;
    mw_page_raw(page, mw_page_is_markdown(page) ? "\n" : "");
    mw_page_paragraph(page, 0, MW_DIM, "SHARE is of the context window.%s",
                      any_later ? " ON DEMAND is sent only when the model asks." : "");
    write_assumptions(page, stack);
    mw_page_raw(page, "\n");
}

static void write_servers(mw_page *page, const mw_stack *stack)
{
    bool is_narrow = page->options.width < WIDTH_FOR_ALL_FIGURES;
    const mw_column columns[] = {
        {.title = "SERVER", .shrinks = true},
        {.title = "CLIENTS", .shrinks = true},
        {.title = "STATUS"},
        {.title = "TOOLS", .numeric = true},
        {.title = "TOKENS", .numeric = true},
        {.title = "", .drop_order = 1},
        {.title = "STARTUP", .numeric = true, .drop_order = is_narrow ? 2 : 0},
        {.title = "MEMORY", .numeric = true, .drop_order = is_narrow ? 3 : 0},
    };
    const mcpw_distinct_totals *totals = &stack->snapshot->distinct_totals;
    mw_table table = {.page = page, .columns = columns, .column_count = MW_COUNT(columns)};
    mw_each(row, &stack->distinct) {
        const mcpw_server_weight *server = (*row)->weight;
        bool ok = server->status == MCPW_SERVER_OK;
        const mw_cell cells[MW_COUNT(columns)] = {
            {.text = (*row)->name, .style = MW_BOLD},
            {.text = mw_stack_holders(page, stack, *row, NULL)},
            {.text = totals->ok < totals->servers ? mw_server_status_names[server->status] : NULL,
             .style = status_styles[server->status]},
            {.text = mw_page_count(page, ok ? (int64_t)server->tool_count : -1)},
            {.text = mw_page_count(page, ok ? server->tokens : -1)},
            {.bar = mw_share_of(server->tokens, stack->heaviest), .style = MW_CYAN},
            {.text = mw_page_duration(page, server->startup_ms), .style = MW_DIM},
            {.text = mw_stack_memory(page, server), .style = MW_DIM},
        };
        mw_table_add(&table, cells);
    }
    mw_table_write(&table);
    mw_page_raw(page, mw_page_is_markdown(page) ? "\n" : "");
    mw_page_paragraph(page, 0, MW_DIM, "%s", mw_stack_summary(page, stack));
    if (stack->windows.count > 0)
        mw_page_paragraph(
            page, 0, MW_DIM,
            "TOKENS counts definitions alike for all clients; SENT uses each one's format.");
}

static void write_unused(mw_page *page, const mw_stack *stack)
{
    bool is_markdown = mw_page_is_markdown(page);
    mw_each(window, &stack->windows) {
        mw_page_raw(page, "\n");
        mw_page_paragraph(page, 0, MW_PLAIN, "%s: %s", window_name(page, window),
                          mw_stack_verdict(page, window));
        mw_each(server, &window->wasteful) {
            mw_page_raw(page, is_markdown ? "- " : "");
            mw_page_paragraph(page, is_markdown ? 0 : 2, MW_PLAIN, "%s: %s, %s",
                              (*server)->weight->name, mw_stack_unused_part(page, *server),
                              mw_page_plural(page, (*server)->unused.tokens, "token"));
        }
    }
}

static void write_tools(mw_page *page, const mw_stack_server *server)
{
    static const mw_column columns[] = {
        {.title = "TOOL", .shrinks = true},
        {.title = "TOKENS", .numeric = true},
        {.title = "", .drop_order = 3},
        {.title = "DESCRIPTION CHARS", .numeric = true, .drop_order = 1},
        {.title = "SCHEMA CHARS", .numeric = true, .drop_order = 1},
        {.title = "", .drop_order = 2},
    };
    mw_table table = {.page = page, .columns = columns, .column_count = MW_COUNT(columns)};
    mw_each(tool, &server->tools) {
        const mw_cell cells[MW_COUNT(columns)] = {
            {.text = tool->weight->name},
            {.text = mw_page_count(page, tool->weight->tokens)},
            {.bar = mw_share_of(tool->weight->tokens, server->tools.items[0].weight->tokens),
             .style = MW_CYAN},
            {.text = mw_page_count(page, tool->weight->description_chars)},
            {.text = mw_page_count(page, tool->weight->schema_chars)},
            {.text = mw_stack_tool_note(tool), .style = MW_DIM},
        };
        mw_table_add(&table, cells);
    }
    mw_table_write(&table);
}

static void write_heading(mw_page *page, const char *name, const char *clients, const char *origins)
{
    mw_page_raw(page, "\n");
    mw_page_put(page, MW_BOLD, "%s", name);
    mw_page_line(page, MW_DIM, " (%s%s%s)", clients, *origins ? "; " : "", origins);
}

static void write_details(mw_page *page, const mw_stack *stack, const mw_stack_server *row)
{
    const mcpw_server_weight *server = row->weight;
    write_heading(page, row->name, mw_stack_holders(page, stack, row, NULL), row->origin);
    mw_page_paragraph(page, 0, MW_DIM,
                      "%s over %s, MCP version %s. Prompts: %s. Resources: %s. Tokens in its "
                      "whole tools/list reply: %s. Tokens in its instructions: %s.",
                      server->server_version ? server->server_version : "an unnamed server",
                      server->legacy_sse ? "sse" : mw_cstr(server->transport).ptr,
                      server->protocol_version ? server->protocol_version : "-",
                      mw_page_count(page, server->prompts), mw_page_count(page, server->resources),
                      mw_page_count(page, server->wire_tokens),
                      mw_page_count(page, server->instruction_tokens));
    mw_page_raw(page, mw_page_is_markdown(page) ? "\n" : "");
    write_tools(page, row);
}

static void write_remark(mw_page *page, mw_style style, const char *label, mw_str text)
{
    if (text.len == 0)
        return;
    bool is_markdown = mw_page_is_markdown(page);
    mw_page_raw(page, is_markdown ? "- " : "");
    mw_page_paragraph(page, is_markdown ? 0 : 2, style, "%s: %.*s", label, MW_STR_ARG(text));
}

static void write_remarks(mw_page *page, const mw_stack_remark *remark)
{
    const mcpw_server_weight *server = remark->weight;
    write_heading(page, server->name, mw_stack_list(page, remark->clients, NULL),
                  mw_stack_list(page, remark->origins, NULL));
    write_remark(page, status_styles[server->status], mw_server_status_names[server->status],
                 mw_cstr(server->error));
    mw_str rest = mw_cstr(server->stderr_tail);
    for (mw_str line; mw_split(&rest, '\n', &line);)
        write_remark(page, MW_DIM, "stderr", mw_trim(line));
    write_remark(page, MW_PLAIN, "next", mw_cstr(server->hint));
    for (size_t i = 0; i < mw_strv_count(server->warnings); i++)
        write_remark(page, MW_YELLOW, "warning", mw_cstr(server->warnings[i]));
}

static void write_text(mw_page *page, const void *subject)
{
    const mcpw_snapshot *snapshot = subject;
    const mw_stack stack = mw_stack_arrange(page, snapshot);
    write_clients(page, &stack);
    write_servers(page, &stack);
    write_uncounted(page, &stack);
    if (page->options.usage)
        write_unused(page, &stack);
    mw_each(server, &stack.distinct)
        if (page->options.verbose && (*server)->weight->status == MCPW_SERVER_OK)
            write_details(page, &stack, *server);
    mw_stack_remarks remarks = mw_stack_gather_remarks(page, &stack);
    mw_each(remark, &remarks)
        write_remarks(page, *remark);
    for (const char *const *text = snapshot->file_errors; *text; text++) {
        mw_page_raw(page, "\n");
        mw_page_paragraph(page, 0, MW_RED, "Not read: %s", *text);
    }
}

static void write_json(mw_page *page, const void *subject)
{
    mw_value_write(&page->out, mw_snapshot_value(subject));
}

mcpw_status mcpw_snapshot_render(char **out, const mcpw_snapshot *snapshot,
                                 const mcpw_render_options *options, mcpw_error **error)
{
    mw_renderers renderers = {
        .text = write_text, .json = write_json, .markdown = write_text, .html = mw_html_write};
    return mw_render(out, snapshot, &renderers, options, error);
}
