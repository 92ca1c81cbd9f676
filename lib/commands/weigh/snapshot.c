/* Holds a snapshot in memory, sums its rows and checks it against a budget. */
#include "commands/weigh/snapshot.h"

#include "commands/weigh/distinct.h"
#include "core/base/date.h"
#include "core/base/error.h"

#include <inttypes.h>
#include <math.h>

const char *const mw_server_status_names[] = {
    [MCPW_SERVER_OK] = "ok",
    [MCPW_SERVER_ERROR] = "error",
    [MCPW_SERVER_TIMEOUT] = "timeout",
    [MCPW_SERVER_DISABLED] = "disabled",
    [MCPW_SERVER_AUTH] = "auth",
    [MCPW_SERVER_UNTRUSTED] = "untrusted",
    [MCPW_SERVER_SHADOWED] = "shadowed",
    NULL,
};

bool mw_server_is_unweighed(const mcpw_server_weight *server)
{
    return server && server->status != MCPW_SERVER_OK && server->status != MCPW_SERVER_DISABLED &&
           server->status != MCPW_SERVER_SHADOWED;
}

static void add_server(mcpw_totals *totals, const mcpw_server_weight *server)
{
    totals->servers++;
    totals->ok += server->status == MCPW_SERVER_OK;
    totals->failed += server->status == MCPW_SERVER_ERROR || server->status == MCPW_SERVER_TIMEOUT;
    totals->disabled += server->status == MCPW_SERVER_DISABLED;
    totals->tools += (int64_t)server->tool_count;
    totals->tokens += server->tokens;
    totals->chars += server->chars;
    totals->wire_tokens += MW_MAX(server->wire_tokens, 0);
    totals->instruction_tokens += MW_MAX(server->instruction_tokens, 0);
    totals->upfront_tokens += MW_MAX(server->upfront_tokens, 0);
}

/* Whether `client` has a row for `project` (NULL: any project) named `name` (NULL: any name). */
static bool has_local_row(const mcpw_snapshot *snapshot, const char *client, const char *project,
                          const char *name)
{
    mw_each(row, &snapshot->servers)
        if ((*row)->project && mw_equal((*row)->client, client) &&
            (!project || mw_equal((*row)->project, project)) &&
            (!name || mw_equal((*row)->name, name)))
            return true;
    return false;
}

bool mw_is_in_window(const mcpw_snapshot *snapshot, const mcpw_totals *window,
                     const mcpw_server_weight *server)
{
    if (!mw_equal(server->client, window->client))
        return false;
    if (server->project || !window->project)
        return mw_equal(server->project, window->project);
    return server->status == MCPW_SERVER_SHADOWED ||
           !has_local_row(snapshot, window->client, window->project, server->name);
}

static bool opens_window(const mcpw_snapshot *snapshot, const mcpw_server_weight *server)
{
    mw_each(window, &snapshot->clients)
        if (mw_equal(window->client, server->client) &&
            (!server->project || mw_equal(window->project, server->project)))
            return false;
    return server->project || !has_local_row(snapshot, server->client, NULL, NULL);
}

static mcpw_totals empty_totals(const char *client, const char *project)
{
    return (mcpw_totals){.client = client,
                         .project = project,
                         .model_window = -1,
                         .sent_tokens = -1,
                         .later_tokens = -1};
}

void mw_snapshot_sum(mcpw_snapshot *snapshot)
{
    mw_gather_distinct_servers(snapshot);
    snapshot->totals = empty_totals(NULL, NULL);
    mw_each(server, &snapshot->servers) {
        add_server(&snapshot->totals, *server);
        if (opens_window(snapshot, *server))
            mw_push(&snapshot->arena, &snapshot->clients,
                    empty_totals((*server)->client, (*server)->project));
    }
    mw_each(window, &snapshot->clients)
        mw_each(server, &snapshot->servers)
            if (mw_is_in_window(snapshot, window, *server))
                add_server(window, *server);
}

double mw_window_share(const mcpw_snapshot *snapshot, int64_t tokens)
{
    int64_t tenths = (tokens * 1000 + snapshot->context_window / 2) / snapshot->context_window;
    return (double)tenths / 10;
}

double mw_model_share(const mcpw_totals *window, int64_t tokens)
{
    return round((double)tokens * 10000 / (double)window->model_window) / 100;
}

void mcpw_snapshot_free(mcpw_snapshot *snapshot)
{
    if (snapshot)
        mw_arena_cleanup(&snapshot->arena);
    free(snapshot);
}

const char *mcpw_snapshot_tokenizer(const mcpw_snapshot *snapshot)
{
    return snapshot->tokenizer;
}

int64_t mcpw_snapshot_context_window(const mcpw_snapshot *snapshot)
{
    return snapshot->context_window;
}

int64_t mcpw_snapshot_scanned_at_ms(const mcpw_snapshot *snapshot)
{
    return mw_parse_time(mw_cstr(snapshot->scanned_at));
}

size_t mcpw_snapshot_server_count(const mcpw_snapshot *snapshot)
{
    return snapshot->servers.count;
}

const mcpw_server_weight *mcpw_snapshot_server_at(const mcpw_snapshot *snapshot, size_t index)
{
    return index < snapshot->servers.count ? snapshot->servers.items[index] : NULL;
}

size_t mcpw_snapshot_client_count(const mcpw_snapshot *snapshot)
{
    return snapshot->clients.count;
}

const mcpw_totals *mcpw_snapshot_client_at(const mcpw_snapshot *snapshot, size_t index)
{
    return index < snapshot->clients.count ? &snapshot->clients.items[index] : NULL;
}

const mcpw_totals *mcpw_snapshot_totals(const mcpw_snapshot *snapshot)
{
    return &snapshot->totals;
}

const mcpw_distinct_totals *mcpw_snapshot_distinct_totals(const mcpw_snapshot *snapshot)
{
    return &snapshot->distinct_totals;
}

const char *const *mcpw_snapshot_file_errors(const mcpw_snapshot *snapshot)
{
    return snapshot->file_errors;
}

mcpw_status mcpw_snapshot_check_budget(const mcpw_snapshot *snapshot, int64_t budget,
                                       mcpw_error **error)
{
    mw_each(window, &snapshot->clients) {
        int64_t cost = window->tokens + window->instruction_tokens;
        if (cost > budget)
            return mw_fail(error, MCPW_ERR_LIMIT,
                           "%s: tools and instructions take %" PRId64 " tokens, which is %" PRId64
                           " over the budget of %" PRId64,
                           window->client, cost, cost - budget, budget);
    }
    mw_each(server, &snapshot->servers)
        if (mw_server_is_unweighed(*server))
            return mw_fail(error, MCPW_ERR_INCOMPLETE,
                           "the budget cannot be checked: %s was not weighed (%s)", (*server)->name,
                           mw_server_status_names[(*server)->status]);
    if (snapshot->file_errors[0])
        return mw_fail(error, MCPW_ERR_INCOMPLETE, "the budget cannot be checked: %s",
                       snapshot->file_errors[0]);
    return MCPW_OK;
}
