/* Reports a scan. */
#include "commands/report/html/html.h"
#include "commands/report/table.h"

static const mw_style status_styles[] = {
    [MCPW_SERVER_OK] = MW_GREEN,     [MCPW_SERVER_ERROR] = MW_RED,
    [MCPW_SERVER_TIMEOUT] = MW_RED,  [MCPW_SERVER_DISABLED] = MW_DIM,
    [MCPW_SERVER_AUTH] = MW_YELLOW,  [MCPW_SERVER_UNTRUSTED] = MW_YELLOW,
    [MCPW_SERVER_SHADOWED] = MW_DIM,
};

static void write_servers(mw_page *page, const mw_stack *stack)
{
    static const mw_column columns[] = {
        {.title = "CLIENT", .drop_order = 6},
        {.title = "SERVER", .shrinks = true},
        {.title = "STATUS"},
        {.title = "TOOLS", .numeric = true},
        {.title = "TOKENS", .numeric = true},
        {.title = "WINDOW", .numeric = true, .drop_order = 5},
        {.title = "", .drop_order = 4},
        {.title = "UP FRONT", .numeric = true, .drop_order = 3},
        {.title = "START", .numeric = true, .drop_order = 2},
        {.title = "CONFIG", .drop_order = 1},
    };
    mw_table table = {.page = page, .columns = columns, .column_count = MW_COUNT(columns)};
    mw_each(row, &stack->listed) {
        const mcpw_server_weight *server = (*row)->weight;
        bool ok = server->status == MCPW_SERVER_OK;
        const mw_cell cells[MW_COUNT(columns)] = {
            {.text = server->client},
            {.text = server->name, .style = MW_BOLD},
            {.text = mw_server_status_names[server->status],
             .style = status_styles[server->status]},
            {.text = mw_page_count(page, ok ? (int64_t)server->tool_count : -1)},
            {.text = mw_page_count(page, ok ? server->tokens : -1)},
            {.text = ok ? mw_stack_share(page, stack, server->tokens) : NULL},
            {.bar = mw_share_of(server->tokens, stack->heaviest), .style = MW_CYAN},
            {.text = ok ? mw_page_count(page, server->upfront_tokens) : NULL},
            {.text = mw_page_duration(page, server->startup_ms), .style = MW_DIM},
            {.text = (*row)->origin, .style = MW_DIM},
        };
        mw_table_add(&table, cells);
    }
    mw_table_write(&table);
}

static const char *window_name(mw_page *page, const mcpw_totals *window)
{
    return mw_stack_in_project(page, window->client, window->project);
}

static void write_clients(mw_page *page, const mcpw_snapshot *snapshot)
{
    mw_page_raw(page, snapshot->totals.ok > 0 ? "\n" : "");
    mw_each(window, &snapshot->clients) {
        if (window->ok == 0)
            continue;
        const char *instructions = window->instruction_tokens > 0
                                       ? mw_format(&page->arena, ", plus %s of instructions",
                                                   mw_page_count(page, window->instruction_tokens))
                                       : "";
        mw_page_raw(page, mw_page_is_markdown(page) ? "- " : "");
        mw_page_paragraph(page, 0, MW_PLAIN, "%s: %s take%s %s, %s of a %s-token window%s.",
                          window_name(page, window), mw_page_plural(page, window->tools, "tool"),
                          window->tools == 1 ? "s" : "",
                          mw_page_plural(page, window->tokens, "token"),
                          mw_page_percent(page, mw_window_share(snapshot, window->tokens)),
                          mw_page_count(page, snapshot->context_window), instructions);
    }
}

static void write_unused(mw_page *page, const mw_stack *stack)
{
    bool is_markdown = mw_page_is_markdown(page);
    mw_each(window, &stack->windows) {
        mw_page_raw(page, "\n");
        mw_page_paragraph(page, 0, MW_PLAIN, "%s: %s", window_name(page, window->totals),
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

static void write_heading(mw_page *page, const mw_stack_server *server)
{
    mw_page_raw(page, "\n");
    mw_page_put(page, MW_BOLD, "%s", server->weight->name);
    mw_page_line(page, MW_DIM, " (%s%s%s)", server->weight->client, *server->origin ? ", " : "",
                 server->origin);
}

static void write_details(mw_page *page, const mw_stack_server *row)
{
    const mcpw_server_weight *server = row->weight;
    write_heading(page, row);
    mw_page_paragraph(page, 0, MW_DIM,
                      "%s over %s, revision %s. Prompts: %s. Resources: %s. Tokens on the wire: "
                      "%s; of instructions: %s.",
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

static void write_remarks(mw_page *page, const mw_stack_server *row)
{
    const mcpw_server_weight *server = row->weight;
    if (!mw_stack_has_remarks(page, server))
        return;
    write_heading(page, row);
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
    write_servers(page, &stack);
    write_clients(page, snapshot);
    if (page->options.usage)
        write_unused(page, &stack);
    mw_each(server, &stack.listed)
        if (page->options.verbose && (*server)->weight->status == MCPW_SERVER_OK)
            write_details(page, *server);
    mw_each(server, &stack.listed)
        write_remarks(page, *server);
    for (const char *const *text = snapshot->file_errors; *text; text++) {
        mw_page_raw(page, "\n");
        mw_page_paragraph(page, 0, MW_RED, "Not read: %s", *text);
    }
    mw_page_raw(page, "\n");
    mw_page_paragraph(page, 0, MW_DIM,
                      "Weighed %s of %s with %s, a proxy for other providers' tokenizers. UP FRONT "
                      "estimates what the client sends before the first prompt.",
                      mw_page_count(page, snapshot->totals.ok),
                      mw_page_plural(page, snapshot->totals.servers, "server"),
                      snapshot->tokenizer);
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
