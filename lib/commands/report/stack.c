/* Arranges a snapshot for reading. */
#include "commands/report/stack.h"

#include "core/base/map.h"

int mw_heavier_tool(const void *a, const void *b)
{
    const mw_stack_tool *first = a;
    const mw_stack_tool *second = b;
    int order = -MW_ORDER(first->weight->tokens, second->weight->tokens);
    order = order ? order : strcmp(first->weight->name, second->weight->name);
    return order ? order : MW_ORDER(first->server->number, second->server->number);
}

static int heavier_server(const void *a, const void *b)
{
    const mw_stack_server *first = *(mw_stack_server *const *)a;
    const mw_stack_server *second = *(mw_stack_server *const *)b;
    int order = -MW_ORDER(first->weight->tokens, second->weight->tokens);
    return order ? order : MW_ORDER(first->number, second->number);
}

static int more_wasteful(const void *a, const void *b)
{
    int order = -MW_ORDER((*(mw_stack_server *const *)a)->unused.tokens,
                          (*(mw_stack_server *const *)b)->unused.tokens);
    return order ? order : heavier_server(a, b);
}

static int heavier_window(const void *a, const void *b)
{
    const mcpw_totals *first = ((const mw_stack_window *)a)->totals;
    const mcpw_totals *second = ((const mw_stack_window *)b)->totals;
    int order = -MW_ORDER(first->tokens, second->tokens);
    return order ? order : MW_ORDER(first, second);
}

static const mcpw_usage_period *period_of(const mw_page *page, const char *client)
{
    return page->options.usage ? mcpw_usage_period_of(page->options.usage, client) : NULL;
}

static mcpw_use use_of(mw_page *page, const mw_stack_server *server, const char *tool,
                       int64_t *calls)
{
    mcpw_use use = mcpw_usage_of(page->options.usage, server->weight->client, server->weight->name,
                                 tool, calls);
    /* If all transcripts were read, the use is unknown only when memory ran out. */
    page->arena.failed |= server->is_judged && use == MCPW_USE_UNKNOWN;
    return use;
}

static void judge_server(mw_page *page, mw_stack_server *server)
{
    const mcpw_usage_period *period = period_of(page, server->weight->client);
    if (!period || server->weight->status != MCPW_SERVER_OK)
        return;
    server->is_judged = period->complete;
    server->use = use_of(page, server, NULL, NULL);
    mw_each(tool, &server->tools) {
        tool->use = use_of(page, server, tool->weight->name, &tool->calls);
        /* A tool that the model cannot see had no chance to be used. */
        if (tool->use == MCPW_USE_UNUSED && tool->weight->filtered)
            tool->use = MCPW_USE_UNKNOWN;
        if (tool->use == MCPW_USE_UNUSED) {
            server->unused.tools++;
            server->unused.tokens += tool->weight->tokens;
        }
    }
}

static void describe_server(mw_page *page, mw_stack_server *server)
{
    const mcpw_server_weight *weight = server->weight;
    server->origin = mw_page_path(page, weight->source_path);
    if (weight->project)
        server->origin =
            mw_format(&page->arena, "%s (%s)", server->origin, mw_page_path(page, weight->project));
    for (size_t i = 0; i < weight->tool_count; i++)
        mw_push(&page->arena, &server->tools,
                (mw_stack_tool){.weight = weight->tools[i], .server = server});
    judge_server(page, server);
    mw_sort(&server->tools, mw_heavier_tool);
}

static void choose_colors(mw_page *page, mw_stack *stack)
{
    mw_map heaviest_by_name = {0};
    mw_each(server, &stack->servers) {
        mw_str name = mw_cstr((*server)->weight->name);
        const mw_stack_server *heaviest = mw_map_get(&heaviest_by_name, name);
        (*server)->color = heaviest ? heaviest->color : heaviest_by_name.count;
        if (!heaviest)
            mw_map_put(&page->arena, &heaviest_by_name, name, *server);
    }
}

static mw_stack_window fill_window(mw_page *page, const mw_stack *stack, const mcpw_totals *totals)
{
    mw_stack_window window = {.totals = totals};
    mw_each(server, &stack->servers) {
        const mcpw_server_weight *row = (*server)->weight;
        if (row->status != MCPW_SERVER_OK || !mw_is_in_window(stack->snapshot, totals, row))
            continue;
        mw_push(&page->arena, &window.servers, *server);
        window.is_judged = (*server)->is_judged;
        window.unused.tools += (*server)->unused.tools;
        window.unused.tokens += (*server)->unused.tokens;
        if ((*server)->unused.tools > 0)
            mw_push(&page->arena, &window.wasteful, *server);
    }
    mw_sort(&window.wasteful, more_wasteful);
    return window;
}

mw_stack mw_stack_arrange(mw_page *page, const mcpw_snapshot *snapshot)
{
    mw_stack stack = {.snapshot = snapshot};
    mw_each(row, &snapshot->servers) {
        mw_stack_server *server = mw_new(&page->arena, mw_stack_server);
        if (!server)
            break;
        *server = (mw_stack_server){.weight = *row, .number = stack.listed.count};
        describe_server(page, server);
        stack.heaviest = MW_MAX(stack.heaviest, (*row)->tokens);
        mw_push(&page->arena, &stack.listed, server);
        mw_push(&page->arena, &stack.servers, server);
    }
    mw_sort(&stack.servers, heavier_server);
    choose_colors(page, &stack);
    mw_each(totals, &snapshot->clients) {
        mw_stack_window window = fill_window(page, &stack, totals);
        if (window.servers.count > 0)
            mw_push(&page->arena, &stack.windows, window);
    }
    mw_sort(&stack.windows, heavier_window);
    return stack;
}

double mw_share_of(int64_t part, int64_t whole)
{
    return whole > 0 ? (double)part / (double)whole : 0;
}

const char *mw_stack_share(mw_page *page, const mw_stack *stack, int64_t tokens)
{
    return mw_page_percent(page, mw_window_share(stack->snapshot, tokens));
}

const char *mw_stack_in_project(mw_page *page, const char *client, const char *project)
{
    return project ? mw_format(&page->arena, "%s in %s", client, mw_page_path(page, project))
                   : client;
}

const char *mw_stack_tool_note(const mw_stack_tool *tool)
{
    if (tool->weight->filtered)
        return "filtered out";
    return tool->use == MCPW_USE_UNUSED ? "never used" : NULL;
}

const char *mw_stack_unused_part(mw_page *page, const mw_stack_server *server)
{
    if (server->use == MCPW_USE_UNUSED)
        return "the whole server";
    return mw_format(&page->arena, "%s of %s", mw_page_count(page, server->unused.tools),
                     mw_page_plural(page, (int64_t)server->tools.count, "tool"));
}

const char *mw_stack_verdict(mw_page *page, const mw_stack_window *window)
{
    const mcpw_usage_period *period = period_of(page, window->totals->client);
    if (!period)
        return "Use is unknown, since no transcript of this client was read.";
    if (!period->complete)
        return "Use is unknown, since some transcripts could not be read.";
    const char *days = period->first_ms < 0 ? ""
                                            : mw_format(&page->arena, " from %s to %s",
                                                        mw_page_day(page, period->first_ms),
                                                        mw_page_day(page, period->last_ms));
    return mw_format(&page->arena, "%s of %s (%s) never used in %s%s.",
                     mw_page_count(page, window->unused.tools),
                     mw_page_plural(page, window->totals->tools, "tool"),
                     mw_page_plural(page, window->unused.tokens, "token"),
                     mw_page_plural(page, period->conversations, "conversation"), days);
}

bool mw_stack_has_remarks(const mw_page *page, const mcpw_server_weight *server)
{
    bool is_routine = server->status == MCPW_SERVER_DISABLED && !page->options.verbose;
    return (server->error || mw_strv_count(server->warnings) > 0) && !is_routine;
}
