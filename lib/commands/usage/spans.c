/* Tells how many conversations there were in a place or with a tool, and over how long a time. */
#include "commands/usage/usage.h"
#include "core/base/digest.h"
#include "core/os/path.h"

int64_t mw_conversation_start(const mcpw_usage *usage, uint32_t number)
{
    return number > 0 && number <= usage->conversations.count
               ? usage->conversations.items[number - 1].start_ms
               : -1;
}

void mw_usage_span_add(mw_usage_span *span, int64_t start_ms)
{
    span->first_ms = span->conversations++ > 0 ? MW_MIN(span->first_ms, start_ms) : start_ms;
    span->last_ms = MW_MAX(span->last_ms, start_ms);
}

mw_usage_span mw_usage_span_of(const mcpw_usage *usage, const char *client, const char *project,
                               int64_t since_ms)
{
    mw_usage_span span = {0};
    mw_auto(mw_arena) scratch = {0};
    mw_digest digest = mw_sha256(mw_cstr(mw_path_native(&scratch, project)));
    mw_each(each, &usage->conversations) {
        bool is_there = !project || mw_equal(each->folder_digest, digest.hex) ||
                        (each->folder && mw_path_within(each->folder, project));
        if (is_there && each->start_ms >= since_ms &&
            mw_equal(mw_writer_name(each->writer), client))
            mw_usage_span_add(&span, each->start_ms);
    }
    return span;
}

mw_usage_span mw_usage_offers(const mcpw_usage *usage, const char *client, const char *name)
{
    const mw_usage_span *span =
        mw_map_get(&usage->offers[mw_ai_client_of(client)->transcripts.format], mw_cstr(name));
    return span ? *span : (mw_usage_span){0};
}
