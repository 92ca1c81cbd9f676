/* Writes the tables of servers and of tools. */
#include "commands/report/html/html.h"
#include "core/base/unicode.h"

#include <inttypes.h>

enum {
    LONGEST_REPEATED_NAME = 100
};

/* The class `n` marks numbers. A narrow screen drops the class `wide`, and then `medium`. */
typedef struct column {
    const char *title;
    const char *classes;
    bool needs_usage;
} column;

static void open_table(mw_page *page, const char *id, const char *title, const column *columns)
{
    mw_page_html(page,
                 "<section id=\"%s\"><div class=\"heading\"><h2>%s</h2></div>\n"
                 "<div class=\"sheet\"><table aria-label=\"%s\"><thead><tr>",
                 id, title, title);
    for (const column *each = columns; each->title; each++) {
        if (each->needs_usage && !page->options.usage)
            continue;
        mw_page_html(page, "<th scope=\"col\" class=\"%s\"", each->classes);
        mw_page_raw(page, mw_equal(each->title, "Tokens") ? " aria-sort=\"descending\"" : "");
        mw_page_html(page, ">%s</th>", each->title);
    }
    mw_page_raw(page, "</tr></thead><tbody>\n");
}

static void close_table(mw_page *page)
{
    mw_page_raw(page, "</tbody></table></div></section>\n");
}

static void write_count(mw_page *page, const char *classes, int64_t count)
{
    mw_page_html(page, "<td class=\"%s\">%s</td>", classes, mw_page_count(page, count));
}

static void write_tokens(mw_page *page, int64_t tokens, int64_t heaviest)
{
    mw_page_html(page, "<td class=\"n weight\" style=\"--share:%s\">%s</td>",
                 mw_html_length(page, mw_share_of(tokens, heaviest)), mw_page_count(page, tokens));
}

/* The column sorts by `value`, since `text` has a unit. */
static void write_measure(mw_page *page, int64_t value, const char *text)
{
    mw_page_html(page, "<td class=\"n medium\" data-value=\"%s\">%s</td>",
                 mw_format(&page->arena, "%" PRId64, value), text ? text : "-");
}

static void write_server(mw_page *page, const mw_stack *stack, const mw_stack_server *server)
{
    const mcpw_server_weight *weight = server->weight;
    const char *status = mw_server_status_names[weight->status];
    bool ok = weight->status == MCPW_SERVER_OK;
    mw_page_html(page,
                 "<tr id=\"%s\" class=\"%s\"><th scope=\"row\"><span class=\"dot\">%s</span></th>"
                 "<td>%s</td><td><span class=\"status %s\">%s</span></td>",
                 mw_html_id(page, server), ok ? mw_html_color(server) : "idle", server->name,
                 mw_stack_holders(page, stack, server, mw_html_client), status, status);
    write_count(page, "n medium", ok ? (int64_t)weight->tool_count : -1);
    write_tokens(page, ok ? weight->tokens : -1, stack->heaviest);
    if (page->options.usage)
        write_count(page, "n medium", server->is_judged ? server->unused.tokens : -1);
    write_measure(page, weight->startup_ms, mw_page_duration(page, weight->startup_ms));
    write_measure(page, weight->memory_bytes, mw_stack_memory(page, weight));
    mw_page_html(page, "<td class=\"note wide paths\" title=\"%s\">%s</td></tr>\n", server->origin,
                 server->origin);
}

void mw_html_servers(mw_page *page, const mw_stack *stack)
{
    static const column columns[] = {
        {"Server", "", false},        {"Clients", "", false},
        {"Status", "", false},        {"Tools", "n medium", false},
        {"Tokens", "n", false},       {"Tokens never used", "n medium", true},
        {"Start", "n medium", false}, {"Memory", "n medium", false},
        {"Config", "wide", false},    {0},
    };
    open_table(page, "servers", "Servers", columns);
    mw_each(server, &stack->distinct)
        write_server(page, stack, *server);
    close_table(page);
}

/* A name that stands in every row must not multiply the size of the page. */
static const char *shortened(mw_page *page, const char *name)
{
    if (strnlen(name, LONGEST_REPEATED_NAME + 1) <= LONGEST_REPEATED_NAME)
        return name;
    mw_str start = mw_utf8_prefix((mw_str){name, LONGEST_REPEATED_NAME + 1}, LONGEST_REPEATED_NAME);
    return mw_format(&page->arena, "%.*s…", MW_STR_ARG(start));
}

static void write_calls(mw_page *page, const mw_stack_tool *tool)
{
    if (tool->use == MCPW_USE_USED)
        write_count(page, "n", tool->calls);
    else if (tool->use == MCPW_USE_UNUSED && tool->unused_in.count < tool->visible_in.count)
        mw_page_html(page, "<td class=\"n never\" data-value=\"0\">never in %s</td>",
                     shortened(page, mw_stack_list(page, tool->unused_in, mw_html_client)));
    else if (tool->use == MCPW_USE_UNUSED)
        mw_page_raw(page, "<td class=\"n never\" data-value=\"0\">never</td>");
    else
        mw_page_raw(page, "<td class=\"n note\">unknown</td>");
}

static void write_tool(mw_page *page, const mw_stack_tool *tool, int64_t heaviest)
{
    mw_page_html(page, "<tr class=\"%s\" data-server=\"%s\"><th scope=\"row\">%s",
                 mw_html_color(tool->server), mw_html_id(page, tool->server), tool->weight->name);
    mw_page_raw(page, tool->is_filtered ? " <span class=\"status\">filtered out</span>" : "");
    mw_page_html(page, "</th><td><span class=\"dot\">%s</span></td><td class=\"medium\">%s</td>",
                 shortened(page, tool->server->name),
                 shortened(page, mw_stack_list(page, tool->visible_in, mw_html_client)));
    write_tokens(page, tool->weight->tokens, heaviest);
    write_count(page, "n wide", tool->weight->description_chars);
    write_count(page, "n wide", tool->weight->schema_chars);
    if (page->options.usage)
        write_calls(page, tool);
    mw_page_raw(page, "</tr>\n");
}

void mw_html_tools(mw_page *page, const mw_stack *stack)
{
    static const column columns[] = {
        {"Tool", "", false},
        {"Server", "", false},
        {"Clients", "medium", false},
        {"Tokens", "n", false},
        {"Description chars", "n wide", false},
        {"Schema chars", "n wide", false},
        {"Calls", "n", true},
        {0},
    };
    mw_list(mw_stack_tool) tools = {0};
    mw_each(server, &stack->distinct)
        mw_each(tool, &(*server)->tools)
            mw_push(&page->arena, &tools, *tool);
    mw_sort(&tools, mw_heavier_tool);
    open_table(page, "tools", "Tools", columns);
    mw_each(tool, &tools)
        write_tool(page, tool, tools.items[0].weight->tokens);
    close_table(page);
}
