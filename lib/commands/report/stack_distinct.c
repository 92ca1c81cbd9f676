/* Merges the entries that one server has in several clients. */
#include "commands/report/stack.h"

#include "core/base/map.h"

enum {
    MOST_CLIENTS_ALWAYS_NAMED = 2
};

/* What the entries that list a tool say of it. */
typedef struct tool_tally {
    mw_strings visible_in;
    mw_strings unused_in;
    bool is_used;
    int64_t calls;
} tool_tally;

static void add_once(mw_page *page, mw_strings *names, const char *name)
{
    if (!mw_strv_has(mw_strv(names), name))
        mw_push(&page->arena, names, name);
}

static void tally_tool(mw_page *page, tool_tally *tally, const mw_stack_tool *tool)
{
    const char *client = tool->server->weight->client;
    /* Transcripts that the user named speak for every client, and their calls count once. */
    bool is_counted = mw_strv_has(mw_strv(&tally->visible_in), client) ||
                      (page->options.usage && mcpw_usage_period_of(page->options.usage, NULL));
    tally->calls = is_counted ? MW_MAX(tally->calls, tool->calls) : tally->calls + tool->calls;
    tally->is_used |= tool->use == MCPW_USE_USED;
    if (!tool->is_filtered)
        add_once(page, &tally->visible_in, client);
    if (tool->use == MCPW_USE_UNUSED)
        add_once(page, &tally->unused_in, client);
}

static void merge_tools(mw_page *page, mw_stack_server *server, const mw_stack_server *lead)
{
    mw_map tallies = {0};
    mw_each(tool, &lead->tools)
        mw_map_put(&page->arena, &tallies, mw_cstr(tool->weight->name),
                   mw_new(&page->arena, tool_tally));
    if (page->arena.failed)
        return;
    mw_each(entry, &server->entries) {
        mw_each(tool, &(*entry)->tools) {
            tool_tally *tally = mw_map_get(&tallies, mw_cstr(tool->weight->name));
            if (tally)
                tally_tool(page, tally, tool);
        }
    }
    mw_each(tool, &lead->tools) {
        const tool_tally *tally = mw_map_get(&tallies, mw_cstr(tool->weight->name));
        bool is_unused = !tally->is_used && tally->unused_in.count > 0;
        mw_stack_tool merged = {
            .weight = tool->weight,
            .server = server,
            .use = tally->is_used ? MCPW_USE_USED
                   : is_unused    ? MCPW_USE_UNUSED
                                  : MCPW_USE_UNKNOWN,
            .calls = tally->calls,
            .is_filtered = tally->visible_in.count == 0,
            .visible_in = tally->visible_in,
            .unused_in = tally->unused_in,
        };
        mw_push(&page->arena, &server->tools, merged);
        server->unused.tools += is_unused;
        server->unused.tokens += is_unused ? tool->weight->tokens : 0;
    }
}

/* Returns NULL if memory ran out. */
static mw_stack_server *server_of(mw_page *page, mw_map *by_name, const mcpw_server_weight *row)
{
    mw_stack_server *server = mw_map_get(by_name, mw_cstr(row->distinct_name));
    if (!server) {
        server = mw_new(&page->arena, mw_stack_server);
        mw_map_put(&page->arena, by_name, mw_cstr(row->distinct_name), server);
    }
    return server;
}

static void describe(mw_page *page, mw_stack_server *server)
{
    mw_strings names = {0};
    mw_strings origins = {0};
    const char *own_name = server->entries.items[0]->weight->name;
    mw_push(&page->arena, &names, server->weight->distinct_name);
    mw_each(entry, &server->entries) {
        server->is_judged |= (*entry)->is_judged;
        if (!mw_equal((*entry)->weight->name, own_name))
            add_once(page, &names, (*entry)->weight->name);
        add_once(page, &origins, (*entry)->origin);
        if ((*entry)->weight == server->weight) {
            server->number = (*entry)->number;
            merge_tools(page, server, *entry);
        }
    }
    server->name = mw_stack_list(page, names, NULL);
    server->origin = mw_stack_list(page, origins, NULL);
}

void mw_stack_merge(mw_page *page, mw_stack *stack)
{
    mw_map by_name = {0};
    mw_each(entry, &stack->listed) {
        mw_stack_server *server = server_of(page, &by_name, (*entry)->weight);
        if (server)
            mw_push(&page->arena, &server->entries, *entry);
        add_once(page, &stack->clients, (*entry)->weight->client);
    }
    mw_each(row, &stack->snapshot->distinct) {
        mw_stack_server *server = server_of(page, &by_name, *row);
        if (page->arena.failed)
            return;
        server->weight = *row;
        describe(page, server);
        mw_push(&page->arena, &stack->distinct, server);
    }
}

const char *mw_stack_list(mw_page *page, mw_strings items, mw_client_namer name_of)
{
    mw_auto(mw_buf) text = {0};
    mw_each(item, &items) {
        mw_buf_puts(&text, text.len > 0 ? ", " : "");
        mw_buf_puts(&text, name_of ? name_of(*item) : mw_cstr(*item).ptr);
    }
    return mw_buf_keep(&page->arena, &text).ptr;
}

/* Returns how an entry differs from its server, or NULL. */
static const char *difference(const mw_stack_server *server, const mcpw_server_weight *entry)
{
    if (entry->status != server->weight->status)
        return mw_server_status_names[entry->status];
    return entry->proxied ? "wrapped" : NULL;
}

const char *mw_stack_holders(mw_page *page, const mw_stack *stack, const mw_stack_server *server,
                             mw_client_namer name_of)
{
    mw_strings clients = {0};
    mw_strings alike = {0};
    mw_strings different = {0};
    size_t wrapped = 0;
    mw_each(entry, &server->entries)
        wrapped += (*entry)->weight->proxied && (*entry)->weight->status == server->weight->status;
    /* What holds for every client is said once. */
    bool is_wrapped = wrapped == server->entries.count;
    const char *for_all = is_wrapped ? " (wrapped)" : "";
    mw_each(entry, &server->entries) {
        const mcpw_server_weight *row = (*entry)->weight;
        const char *name = name_of ? name_of(row->client) : row->client;
        const char *how = is_wrapped ? NULL : difference(server, row);
        add_once(page, &clients, row->client);
        add_once(page, how ? &different : &alike,
                 how ? mw_format(&page->arena, "%s (%s)", name, how) : name);
    }
    mw_strings lacking = {0};
    mw_each(client, &stack->clients)
        if (!mw_strv_has(mw_strv(&clients), *client))
            mw_push(&page->arena, &lacking, *client);
    if (clients.count > MOST_CLIENTS_ALWAYS_NAMED && lacking.count <= 1) {
        const char *which = lacking.count == 0 ? mw_page_count(page, (int64_t)clients.count)
                                               : mw_format(&page->arena, "but %s",
                                                           mw_stack_list(page, lacking, name_of));
        return mw_format(&page->arena, "all %s%s%s%s", which, for_all, different.count ? "; " : "",
                         mw_stack_list(page, different, NULL));
    }
    mw_each(name, &different)
        mw_push(&page->arena, &alike, *name);
    return mw_format(&page->arena, "%s%s", mw_stack_list(page, alike, NULL), for_all);
}

static bool has_remarks(const mw_page *page, const mcpw_server_weight *entry)
{
    bool is_routine = entry->status == MCPW_SERVER_DISABLED && !page->options.verbose;
    return (entry->error || mw_strv_count(entry->warnings) > 0) && !is_routine;
}

/* Returns a text that is equal for the entries of a server that have the same to say. */
static const char *remark_key(mw_page *page, const mcpw_server_weight *entry)
{
    return mw_format(&page->arena, "%s\n%d\n%s\n%s\n%zu", entry->distinct_name, (int)entry->status,
                     mw_cstr(entry->error).ptr, mw_cstr(entry->hint).ptr,
                     mw_strv_count(entry->warnings));
}

mw_stack_remarks mw_stack_gather_remarks(mw_page *page, const mw_stack *stack)
{
    mw_stack_remarks remarks = {0};
    mw_map by_key = {0};
    mw_each(entry, &stack->listed) {
        const mcpw_server_weight *row = (*entry)->weight;
        if (!has_remarks(page, row))
            continue;
        mw_str key = mw_cstr(remark_key(page, row));
        mw_stack_remark *remark = mw_map_get(&by_key, key);
        if (!remark && (remark = mw_new(&page->arena, mw_stack_remark))) {
            remark->weight = row;
            mw_map_put(&page->arena, &by_key, key, remark);
            mw_push(&page->arena, &remarks, remark);
        }
        if (!remark)
            break;
        add_once(page, &remark->clients, row->client);
        add_once(page, &remark->origins, (*entry)->origin);
    }
    return remarks;
}
