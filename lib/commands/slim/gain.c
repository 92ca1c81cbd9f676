/* Decides whether wrapping is worth it. Timings are ignored, so that a plan is repeatable. */
#include "clients/launch/launchers.h"
#include "clients/launch/package.h"
#include "commands/slim/slim.h"
#include "core/os/file.h"
#include "core/os/process.h"

enum {
    /* Below this many tokens, read_ref alone makes a listing over a tenth longer. */
    TINY_LISTING = 600,
    /* With fewer calls than this, small results say little about the next result. */
    ENOUGH_CALLS = 10,
    /* Saved memory is worth this many more tokens in each request. */
    TRIFLE = 10,
    /* A native server that holds this much, several times the proxy, is worth starting late. */
    LARGE_MEMORY = 32 << 20,
    LARGEST_SCRIPT = 16 << 20,
    USUAL_BYTES_PER_TOKEN = 4,
};

static bool is_script(mw_arena *scratch, const mw_entry *entry, const mw_invocation *run)
{
    const char *path = NULL;
    mw_str text;
    mw_command command = {MW_WORDS(run->argv.items[0].text), entry->launch.environment,
                          run->directory};
    return mw_command_find(&path, scratch, &command, NULL) != MCPW_OK ||
           (mw_file_read(&text, scratch, path, LARGEST_SCRIPT, NULL) == MCPW_OK &&
            mw_starts_with(text, "#!"));
}

/* An interpreter or a container holds many times the proxy's memory, even while it is idle. */
static bool needs_runtime(mcpw_slim *slim, const mw_entry *entry)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&slim->arena);
    mw_invocation run = mw_unwrap(&scratch, entry);
    mw_launcher_kind kind = mw_launcher_of(mw_cstr(run.program))->kind;
    return kind == MW_LAUNCHER_RUNTIME || kind == MW_LAUNCHER_CONTAINER ||
           kind == MW_LAUNCHER_SHELL || run.argv.count == 0 || is_script(&scratch, entry, &run);
}

bool mw_slim_gets_views(const mw_slim_row *row)
{
    const mw_client_results *results = &mw_ai_client_of(row->base.client)->results;
    return results->excess != MW_EXCESS_TO_FILE || results->bytes == 0 ||
           results->bytes / USUAL_BYTES_PER_TOKEN > MW_DEFAULT_RESULT_BUDGET;
}

/* Whoever asks for a mode gets the benefit of the doubt about results that were not seen yet. */
static bool gains_by_trimming(const mw_slim_row *row)
{
    bool has_evidence = row->base.calls >= ENOUGH_CALLS && !row->shared;
    bool may_gain = row->asked_mode && !has_evidence && row->base.now_tokens >= TINY_LISTING;
    return row->base.trims && (row->has_large_results || row->asked_budget > 0 || may_gain);
}

const char *mw_slim_why_no_gain(mcpw_slim *slim, const mw_slim_row *row, int64_t growth)
{
    const mcpw_slim_server *server = &row->base;
    if (server->tools == 0)
        return "it shows no tools";
    if (gains_by_trimming(row))
        return NULL;
    if (server->now_tokens < TINY_LISTING && !mw_mode_lists_all(server->mode) &&
        server->planned_tokens > server->full_tokens)
        return "it would gain nothing: that mode costs more than its own few tools; `full` would "
               "not";
    if (growth > TRIFLE && !row->asked_mode)
        return "it would gain nothing: its client would send more than it does now";
    if (row->entry->base.remote)
        return growth < -TRIFLE ? NULL
                                : "it would gain nothing: it is remote, its client would send no "
                                  "less, and no result was seen that the proxy could trim";
    if (growth < 0 || server->planned_tokens < server->now_tokens ||
        server->memory_bytes >= LARGE_MEMORY || needs_runtime(slim, row->entry))
        return NULL;
    return "it would gain nothing: its listing does not shrink, it is a native program that costs "
           "little while idle, and no result was seen that the proxy could trim";
}
