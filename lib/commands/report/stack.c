/* Arranges a snapshot for reading. */
#include "commands/report/stack.h"

#include "commands/usage/usage.h"
#include "text/tokenizer/tokenizer.h"

#include <math.h>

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
    const mcpw_totals *first = &((const mw_stack_window *)a)->totals;
    const mcpw_totals *second = &((const mw_stack_window *)b)->totals;
    int order = -MW_ORDER(mw_share_of(first->sent_tokens, first->model_window),
                          mw_share_of(second->sent_tokens, second->model_window));
    order = order ? order : strcmp(first->client, second->client);
    return order ? order : strcmp(mw_cstr(first->project).ptr, mw_cstr(second->project).ptr);
}

static const mcpw_usage_period *period_of(const mw_page *page, const char *client)
{
    return page->options.usage ? mcpw_usage_period_of(page->options.usage, client) : NULL;
}

static mcpw_use use_of(mw_page *page, const mw_stack_server *server, const char *tool,
                       int64_t *calls)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&page->arena);
    return mw_usage_judge(page->options.usage, &scratch, server->weight->client,
                          server->weight->name, tool, calls);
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
    server->name = weight->name;
    server->origin = mw_page_path(page, weight->source_path);
    if (weight->project)
        server->origin =
            mw_format(&page->arena, "%s (%s)", server->origin, mw_page_path(page, weight->project));
    for (size_t i = 0; i < weight->tool_count; i++)
        mw_push(&page->arena, &server->tools,
                (mw_stack_tool){.weight = weight->tools[i],
                                .server = server,
                                .is_filtered = weight->tools[i]->filtered});
    judge_server(page, server);
    mw_sort(&server->tools, mw_heavier_tool);
}

static void choose_colors(mw_stack *stack)
{
    for (size_t i = 0; i < stack->distinct.count; i++) {
        stack->distinct.items[i]->color = i;
        mw_each(entry, &stack->distinct.items[i]->entries)
            (*entry)->color = i;
    }
}

/* An older snapshot knows no model, and one of mcp-weight does not know what is sent either. */
static void stand_in_for_model(mw_stack_window *window, const mcpw_snapshot *snapshot)
{
    mcpw_totals *totals = &window->totals;
    bool has_estimate = window->servers.items[0]->weight->upfront_tokens >= 0;
    totals->model_tokenizer = snapshot->tokenizer;
    totals->model_window = snapshot->context_window;
    totals->sent_tokens = has_estimate ? totals->upfront_tokens : totals->tokens;
    totals->assumption =
        has_estimate ? "The snapshot names no model, so its own tokenizer and window are assumed."
                     : "The snapshot does not say what is sent, so every definition is assumed.";
}

static mw_stack_window fill_window(mw_page *page, const mw_stack *stack, const mcpw_totals *totals)
{
    mw_stack_window window = {.totals = *totals};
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
    if (!totals->model_tokenizer && window.servers.count > 0)
        stand_in_for_model(&window, stack->snapshot);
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
        mw_push(&page->arena, &stack.listed, server);
        mw_push(&page->arena, &stack.servers, server);
    }
    mw_sort(&stack.servers, heavier_server);
    mw_stack_merge(page, &stack);
    mw_sort(&stack.distinct, heavier_server);
    choose_colors(&stack);
    stack.heaviest = stack.distinct.count > 0 ? stack.distinct.items[0]->weight->tokens : 0;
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

const char *mw_stack_sent_share(mw_page *page, const mw_stack_window *window)
{
    double percent = mw_model_share(&window->totals, window->totals.sent_tokens);
    if (percent >= 1)
        return mw_page_percent(page, percent);
    if (percent == 0 && window->totals.sent_tokens > 0)
        return "<0.01%";
    return mw_format(&page->arena, "0.%02ld%%", lround(percent * 100));
}

static bool has_unknown_memory(const mcpw_server_weight *server)
{
    return server->startup_ms >= 0 && server->memory_bytes < 0 &&
           mw_strv_has(MW_WORDS("stdio", "http"), mw_cstr(server->transport).ptr);
}

const char *mw_stack_memory(mw_page *page, const mcpw_server_weight *server)
{
    return has_unknown_memory(server) ? "unknown" : mw_page_bytes(page, server->memory_bytes);
}

const char *mw_stack_summary(mw_page *page, const mw_stack *stack)
{
    const mcpw_distinct_totals *totals = &stack->snapshot->distinct_totals;
    const char *tokenizer = stack->snapshot->tokenizer;
    const char *estimate = mw_tokenizer_estimate_note(tokenizer);
    mw_auto(mw_buf) text = {0};
    mw_buf_printf(&text, "Weighed %s of %s: %s, %s in %s", mw_page_count(page, totals->ok),
                  mw_page_plural(page, totals->servers, "server"),
                  mw_page_plural(page, totals->tools, "tool"),
                  mw_page_plural(page, totals->tokens, "token"), tokenizer);
    if (estimate)
        mw_buf_printf(&text, " (%s)", estimate);
    if (totals->memory_bytes >= 0)
        mw_buf_printf(&text, ", %s of memory", mw_page_bytes(page, totals->memory_bytes));
    bool any_unknown = false;
    mw_each(server, &stack->distinct)
        any_unknown |= has_unknown_memory((*server)->weight);
    mw_buf_puts(&text,
                any_unknown ? ". The memory of a remote server or a container is unknown." : ".");
    return mw_buf_keep(&page->arena, &text).ptr;
}

const char *mw_stack_in_project(mw_page *page, const char *client, const char *project)
{
    return project ? mw_format(&page->arena, "%s in %s", client, mw_page_path(page, project))
                   : client;
}

const char *mw_stack_tool_note(const mw_stack_tool *tool)
{
    if (tool->is_filtered)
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
    const mcpw_usage_period *period = period_of(page, window->totals.client);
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
                     mw_page_plural(page, window->totals.tools, "tool"),
                     mw_page_plural(page, window->unused.tokens, "token"),
                     mw_page_plural(page, period->conversations, "conversation"), days);
}
