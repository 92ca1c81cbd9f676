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
    LARGEST_SCRIPT = 16 << 20,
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

static const mcpw_usage_row *use_of(const mcpw_usage *usage, const mcpw_slim_server *server)
{
    const mcpw_usage_row *row = NULL;
    for (size_t i = 0; server->use == MCPW_USE_USED && (row = mcpw_usage_server_at(usage, i)); i++)
        if (mw_equal(row->client, server->client) && mw_equal(row->server, server->name))
            break;
    return row;
}

static const char *why_no_trimming(const mw_slim_row *row, const mcpw_usage *usage)
{
    const mcpw_usage_row *use = use_of(usage, &row->base);
    if (row->cannot_trim)
        return "its client would hide read_ref, so results must stay whole";
    if (use && use->result_tokens > MW_DEFAULT_RESULT_BUDGET)
        return NULL;
    bool has_evidence = use && use->calls >= ENOUGH_CALLS && !row->shared;
    return has_evidence || row->direct_tokens < TINY_LISTING
               ? "no result was seen that is large enough to trim"
               : NULL;
}

const char *mw_slim_why_no_gain(mcpw_slim *slim, const mw_slim_row *row, const mcpw_usage *usage)
{
    if (row->base.tools == 0)
        return "it shows no tools";
    const char *whole = why_no_trimming(row, usage);
    const mcpw_slim_server *server = &row->base;
    if (whole && server->now_tokens < TINY_LISTING && server->planned_tokens > server->full_tokens)
        return "it would gain nothing: that mode costs more than its own few tools; `full` would "
               "not";
    if (!whole || row->base.planned_tokens < row->base.now_tokens ||
        needs_runtime(slim, row->entry))
        return NULL;
    return mw_format(&slim->arena,
                     "it would gain nothing: its listing does not shrink, it is a native program "
                     "that costs little while idle, and %s",
                     whole);
}
