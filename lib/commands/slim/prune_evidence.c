/* Counts the conversations in which a server is known to have been there. */
#include "commands/slim/prune.h"
#include "core/os/file.h"
#include "core/os/input.h"

#include <inttypes.h>

#define DAY_MS INT64_C(86400000)

static int64_t days_of(mw_usage_span span)
{
    return span.conversations > 0 ? (span.last_ms - span.first_ms) / DAY_MS : 0;
}

static bool is_enough(mw_usage_span span)
{
    return span.conversations >= MW_ENOUGH_CONVERSATIONS && days_of(span) >= MW_ENOUGH_DAYS;
}

static mw_usage_span offers_of(mcpw_slim *slim, const mcpw_usage *usage, const mw_slim_row *row,
                               const char *tool)
{
    const char *client = row->base.client;
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&slim->arena);
    return mw_usage_offers(usage, client,
                           mw_presented_name(&scratch, mw_presentation_of(client), row->base.name,
                                             row->reported_name, tool));
}

static mw_usage_span most_offers(mcpw_slim *slim, const mcpw_usage *usage, const mw_slim_row *row)
{
    mw_usage_span most = {0};
    mw_each_child(tool, row->tools) {
        mw_usage_span span = offers_of(slim, usage, row, mw_string_bytes(mw_get(tool, "name")).ptr);
        most = span.conversations > most.conversations ? span : most;
    }
    return most;
}

bool mw_prune_is_new_tool(mcpw_slim *slim, const mcpw_usage *usage, const mw_slim_row *row,
                          const char *tool)
{
    return row->was_offered && !is_enough(offers_of(slim, usage, row, tool));
}

static int64_t last_change_ms(const mw_entry *entry)
{
    int64_t latest = 0;
    for (; entry; entry = entry->extends) {
        mw_file_facts facts;
        if (mw_file_examine(&facts, entry->file->source.path, NULL) != MCPW_OK)
            return INT64_MAX;
        latest = MW_MAX(latest, facts.modified_ms);
    }
    return latest;
}

/* An offer shows that a server was there. So does a call, or else a config that has not changed. */
static mw_usage_span span_with(mcpw_slim *slim, const mcpw_usage *usage, mw_slim_row *row,
                               const char *project)
{
    const char *client = row->base.client;
    mw_usage_span offers = most_offers(slim, usage, row);
    row->was_offered = offers.conversations > 0;
    int64_t since = row->was_offered ? offers.first_ms
                                     : MW_MIN(last_change_ms(row->entry),
                                              mw_usage_first_use(usage, client, row->base.name));
    mw_usage_span span = mw_usage_span_of(usage, client, project, since);
    if (row->was_offered) {
        span.conversations = MW_MIN(span.conversations, offers.conversations);
        span.last_ms = MW_MAX(span.first_ms, MW_MIN(span.last_ms, offers.last_ms));
    }
    return span;
}

static const char *why_no_transcripts(mcpw_slim *slim, const mcpw_usage *usage, const char *client)
{
    if (!mw_ai_client_of(client)->transcripts.format)
        return "mcpw cannot read this client's transcripts, so nothing counts as unused";
    const mcpw_usage_period *period = usage ? mcpw_usage_period_of(usage, client) : NULL;
    if (!period)
        return "no transcripts of this client were read, so nothing counts as unused";
    const mw_client_transcripts *transcripts = &mw_ai_client_of(client)->transcripts;
    if (transcripts->is_second_hand && !usage->has_mcp_calls[transcripts->format])
        return "the transcripts show no MCP call that mcpw recognises, so nothing counts as unused";
    const char *damaged = usage->damaged[transcripts->format];
    if (damaged)
        return mw_format(&slim->arena, "a line of %s could not be read, and it may hold a call",
                         damaged);
    return period->complete ? NULL : "some transcripts could not be read; `mcpw usage` says which";
}

static const char *too_little(mcpw_slim *slim, const char *subject, mw_usage_span span)
{
    return mw_format(&slim->arena,
                     "it is too early to tell what is unused: %s %" PRId64
                     " of the %d conversations and %" PRId64 " of the %d days that are needed",
                     subject, MW_MIN(span.conversations, MW_ENOUGH_CONVERSATIONS),
                     MW_ENOUGH_CONVERSATIONS, MW_MIN(days_of(span), MW_ENOUGH_DAYS),
                     MW_ENOUGH_DAYS);
}

const char *mw_prune_weigh_evidence(mcpw_slim *slim, const mcpw_usage *usage, mw_slim_row *row)
{
    const mw_entry *entry = row->entry;
    const char *client = row->base.client;
    const char *project = entry->base.project ? entry->base.project : entry->file->project;
    const char *why = why_no_transcripts(slim, usage, client);
    if (why)
        return why;
    mw_usage_span span = span_with(slim, usage, row, project);
    row->base.conversations = span.conversations;
    row->base.days = days_of(span);
    if (is_enough(span))
        return NULL;
    mw_usage_span all = mw_usage_span_of(usage, client, NULL, 0);
    mw_usage_span here = mw_usage_span_of(usage, client, project, 0);
    if (!is_enough(all))
        return too_little(slim, "the transcripts cover", all);
    if (!is_enough(here))
        return too_little(slim, "its project has", here);
    return too_little(slim,
                      row->was_offered
                          ? "it was offered in"
                          : "it may be new, as since its config last changed there are",
                      span);
}
