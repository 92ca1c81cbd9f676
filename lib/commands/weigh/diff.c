/* Compares two snapshots, and checks their difference against a gate. */
#include "commands/weigh/diff.h"

#include "core/base/error.h"
#include "core/base/map.h"
#include "core/doc/stringify.h"

#include <inttypes.h>

MW_DEFINE_AUTO(mcpw_diff, mcpw_diff_free)

const char *const mw_change_names[] = {
    [MCPW_CHANGE_SAME] = "same",
    [MCPW_CHANGE_ADDED] = "added",
    [MCPW_CHANGE_REMOVED] = "removed",
    [MCPW_CHANGE_CHANGED] = "changed",
    NULL,
};

/* This stands in for the missing side of an added or removed server. */
static const mcpw_server_weight absent = {0};

double mw_growth_percent(int64_t baseline, int64_t growth)
{
    if (baseline == 0)
        return growth == 0 ? 0 : 100;
    return (double)growth * 100 / (double)baseline;
}

/* Finds items by name. If a name repeats, each of its items is taken once, in order. */
typedef struct name_index {
    mw_arena *arena;
    mw_map queues;
} name_index;

typedef struct queue {
    mw_list(const void *) items;
    size_t taken;
} queue;

static void index_add(name_index *self, const char *name, const void *item)
{
    queue *same = mw_map_get(&self->queues, mw_cstr(name));
    if (!same && (same = mw_new(self->arena, queue)))
        mw_map_put(self->arena, &self->queues, mw_cstr(name), same);
    if (same)
        mw_push(self->arena, &same->items, item);
}

/* Returns NULL if no item of that name is left. */
static void *index_take(name_index *self, const char *name)
{
    queue *same = mw_map_get(&self->queues, mw_cstr(name));
    return same && same->taken < same->items.count ? (void *)same->items.items[same->taken++]
                                                   : NULL;
}

static bool is_same_tool(const mcpw_tool_weight *before, const mcpw_tool_weight *after)
{
    if (before->tokens != after->tokens)
        return false;
    if (before->hash && after->hash)
        return mw_equal(before->hash, after->hash);
    /* mcp-weight stores no hashes. */
    return before->chars < 0 || after->chars < 0 || before->chars == after->chars;
}

typedef mw_list(const mcpw_tool_change *) tool_changes;

static void compare_tool(mw_arena *arena, tool_changes *changes, const mcpw_tool_weight *before,
                         const mcpw_tool_weight *after)
{
    if (before && after && is_same_tool(before, after))
        return;
    mcpw_tool_change *change = mw_new(arena, mcpw_tool_change);
    if (!change)
        return;
    *change = (mcpw_tool_change){.change = MCPW_CHANGE_CHANGED,
                                 .name = after ? after->name : before->name,
                                 .before_tokens = before ? before->tokens : 0,
                                 .after_tokens = after ? after->tokens : 0};
    if (!before || !after)
        change->change = after ? MCPW_CHANGE_ADDED : MCPW_CHANGE_REMOVED;
    change->delta_tokens = change->after_tokens - change->before_tokens;
    mw_push(arena, changes, change);
}

static int by_growth(const void *a, const void *b)
{
    const mcpw_tool_change *first = *(const mcpw_tool_change *const *)a;
    const mcpw_tool_change *second = *(const mcpw_tool_change *const *)b;
    int order = MW_ORDER(second->delta_tokens, first->delta_tokens);
    return order ? order : strcmp(first->name, second->name);
}

static void compare_tools(mw_arena *arena, mcpw_server_change *row,
                          const mcpw_server_weight *before, const mcpw_server_weight *after)
{
    name_index earlier = {.arena = arena};
    for (size_t i = 0; i < before->tool_count; i++)
        index_add(&earlier, before->tools[i]->name, before->tools[i]);
    tool_changes changes = {0};
    for (size_t i = 0; i < after->tool_count; i++)
        compare_tool(arena, &changes, index_take(&earlier, after->tools[i]->name), after->tools[i]);
    for (size_t i = 0; i < before->tool_count; i++) {
        const mcpw_tool_weight *removed = index_take(&earlier, before->tools[i]->name);
        if (removed)
            compare_tool(arena, &changes, removed, NULL);
    }
    mw_sort(&changes, by_growth);
    row->tools = changes.items;
    row->tool_count = changes.count;
}

static void compare_server(mcpw_diff *diff, mcpw_server_change *row)
{
    const mcpw_server_weight *before = row->before ? row->before : &absent;
    const mcpw_server_weight *after = row->after ? row->after : &absent;
    row->comparable = !mw_server_is_unweighed(before) && !mw_server_is_unweighed(after);
    row->delta_tokens = after->tokens - before->tokens;
    if (row->comparable) {
        compare_tools(&diff->arena, row, before, after);
        if (before->instruction_tokens >= 0 && after->instruction_tokens >= 0)
            row->delta_instruction_tokens = after->instruction_tokens - before->instruction_tokens;
        row->instructions_changed = row->before && row->after && before->instruction_tokens >= 0 &&
                                    after->instruction_tokens >= 0 &&
                                    !mw_equal(before->instructions_hash, after->instructions_hash);
        diff->baseline += before->tokens;
        diff->growth += row->delta_tokens;
    }
    if (!row->before || !row->after)
        row->change = row->after ? MCPW_CHANGE_ADDED : MCPW_CHANGE_REMOVED;
    else if (row->delta_tokens != 0 || row->instructions_changed || row->tool_count > 0 ||
             before->status != after->status)
        row->change = MCPW_CHANGE_CHANGED;
}

static const char *key_of(mw_arena *arena, const mcpw_server_weight *server)
{
    return mw_format(arena, "%s/%s", server->client, server->name);
}

/* Where a key repeats, the rows from the same file and project belong together. */
static const char *place_of(mw_arena *arena, const mcpw_server_weight *server)
{
    return mw_format(arena, "%s\n%s\n%s", key_of(arena, server), mw_cstr(server->source_path).ptr,
                     mw_cstr(server->project).ptr);
}

static void add_row(mcpw_diff *diff, const mcpw_server_weight *server, bool is_before)
{
    mw_push(&diff->arena, &diff->servers,
            (mcpw_server_change){.key = key_of(&diff->arena, server),
                                 .name = server->name,
                                 .client = server->client,
                                 .before = is_before ? server : NULL,
                                 .after = is_before ? NULL : server});
}

typedef mw_list(const mcpw_server_weight *) server_list;

/* Pairs each unpaired row with a later server of the same name. Returns the servers left over. */
static server_list pair_by(mcpw_diff *diff, const server_list *later,
                           const char *(*name_of)(mw_arena *, const mcpw_server_weight *))
{
    name_index unpaired = {.arena = &diff->arena};
    mw_each(row, &diff->servers)
        if (!row->after)
            index_add(&unpaired, name_of(&diff->arena, row->before), row);
    server_list left = {0};
    mw_each(server, later) {
        mcpw_server_change *row = index_take(&unpaired, name_of(&diff->arena, *server));
        if (row)
            row->after = *server;
        else
            mw_push(&diff->arena, &left, *server);
    }
    return left;
}

/* A shadowed row is left out, because the row that shadows it has the weight of that name. */
static void pair_servers(mcpw_diff *diff)
{
    mw_each(server, &diff->before->servers)
        if ((*server)->status != MCPW_SERVER_SHADOWED)
            add_row(diff, *server, true);
    server_list later = {0};
    mw_each(server, &diff->after->servers)
        if ((*server)->status != MCPW_SERVER_SHADOWED)
            mw_push(&diff->arena, &later, *server);
    later = pair_by(diff, &later, place_of);
    later = pair_by(diff, &later, key_of);
    mw_each(server, &later)
        add_row(diff, *server, false);
}

static int by_key(const void *a, const void *b)
{
    return strcmp(((const mcpw_server_change *)a)->key, ((const mcpw_server_change *)b)->key);
}

mcpw_status mcpw_diff_new(mcpw_diff **out, const mcpw_snapshot *before, const mcpw_snapshot *after,
                          mcpw_error **error)
{
    *out = NULL;
    if (!mw_equal(before->tokenizer, after->tokenizer)) {
        mw_error_set(error, MCPW_ERR_ARGUMENT,
                     "the snapshots were counted with different tokenizers, %s and %s",
                     before->tokenizer, after->tokenizer);
        mw_error_hint(error, "scan again with the tokenizer of the baseline");
        return MCPW_ERR_ARGUMENT;
    }
    mw_auto(mcpw_diff) *diff = calloc(1, sizeof *diff);
    if (!diff)
        return mw_fail_memory(error);
    diff->before = before;
    diff->after = after;
    pair_servers(diff);
    mw_each(row, &diff->servers)
        compare_server(diff, row);
    mw_sort(&diff->servers, by_key);
    MW_TRY(mw_arena_status(&diff->arena, error));
    *out = mw_take(&diff);
    return MCPW_OK;
}

void mcpw_diff_free(mcpw_diff *diff)
{
    if (diff)
        mw_arena_cleanup(&diff->arena);
    free(diff);
}

size_t mcpw_diff_server_count(const mcpw_diff *diff)
{
    return diff->servers.count;
}

const mcpw_server_change *mcpw_diff_server_at(const mcpw_diff *diff, size_t index)
{
    return index < diff->servers.count ? &diff->servers.items[index] : NULL;
}

int64_t mcpw_diff_growth(const mcpw_diff *diff)
{
    return diff->growth;
}

/* Checks the comparable servers of `client`, or of all clients if it is NULL. */
static mcpw_status check_growth(const mcpw_diff *diff, const mcpw_gate *limits, const char *client,
                                mcpw_error **error)
{
    int64_t baseline = 0;
    int64_t growth = 0;
    mw_each(row, &diff->servers) {
        if (row->comparable && (!client || mw_equal(row->client, client))) {
            baseline += row->before ? row->before->tokens : 0;
            growth += row->delta_tokens;
        }
    }
    bool by_tokens = limits->has_tokens && (double)growth > limits->tokens;
    /* A client's first server is no percentage of anything. */
    bool by_percent = limits->has_percent && (baseline > 0 || !client) &&
                      mw_growth_percent(baseline, growth) > limits->percent;
    if ((!by_tokens && !by_percent) || (client && growth <= 0))
        return MCPW_OK;
    mw_auto(mw_buf) allowed = {0};
    mw_stringify_number(&allowed, by_tokens ? limits->tokens : limits->percent);
    MW_TRY(mw_buf_status(&allowed, error));
    return mw_fail(
        error, MCPW_ERR_LIMIT,
        "%s changed by %+" PRId64 " tokens from %" PRId64 ", and the limit on growth is %s%s",
        client ? client : "the stack", growth, baseline, allowed.data, by_tokens ? " tokens" : "%");
}

mcpw_status mcpw_diff_check_gate(const mcpw_diff *diff, const mcpw_gate *gate, mcpw_error **error)
{
    mcpw_gate limits;
    MW_TRY(mw_options_copy(&limits, sizeof limits, gate, error));
    if (!limits.has_tokens && !limits.has_percent)
        return MCPW_OK;
    MW_TRY(check_growth(diff, &limits, NULL, error));
    /* Each client has its own window, so a saving in one makes no room in another. */
    mw_each(window, &diff->after->clients)
        MW_TRY(check_growth(diff, &limits, window->client, error));
    /* This holds even if it failed before, or a server that always fails could grow unseen. */
    mw_each(row, &diff->servers)
        if (row->after && mw_server_is_unweighed(row->after))
            return mw_fail(error, MCPW_ERR_INCOMPLETE,
                           "%s was not weighed (%s), so the stack's growth is unknown", row->key,
                           mw_server_status_names[row->after->status]);
    const char *unread = diff->after->file_errors[0];
    if (unread)
        return mw_fail(error, MCPW_ERR_INCOMPLETE, "the stack's growth is unknown: %s", unread);
    return MCPW_OK;
}
