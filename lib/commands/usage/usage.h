/* The inside of a usage. */
#pragma once

#include "commands/usage/ledger.h"

typedef mw_list(mcpw_usage_row *) mw_usage_rows;

struct mcpw_usage {
    mw_arena arena;
    const char *const *paths; /* as they were given, or NULL */
    const char *tokenizer;
    const char *scanner_name; /* what wrote the snapshot, or NULL */
    const char *scanner_version;
    int64_t read_at_ms;
    int64_t since_ms;
    bool any_client; /* each transcript speaks for every client */
    bool has_weights;
    bool has_calls[MW_WRITER_COUNT]; /* by the format of their record */

    /* By writer; MCPW_TRANSCRIPT_AUTO has them all together. */
    mcpw_usage_period periods[MW_WRITER_COUNT];
    bool shows_period[MW_WRITER_COUNT];
    /* By writer: the calls under each key that they may be asked for by. See names.h. */
    mw_map calls_by_key[MW_WRITER_COUNT];

    mw_map untraceable; /* by "CLIENT\nSERVER": those that may be used without a trace */

    mw_usage_rows rows;
    mw_usage_rows unused;
    mw_usage_rows servers;

    int64_t files;
    int64_t malformed_lines; /* `errors` has only the first of them */
    mw_strings errors;
    mw_strings unread;
    int64_t unreadable; /* those of `unread` that the system refused */
};

MW_DEFINE_AUTO(mcpw_usage, mcpw_usage_free)

/* summary.c: map the names back, and fill the rows and `calls_by_key`. Reorders the calls. */
void mw_usage_summarize(mcpw_usage *usage, mw_ledger *ledger, const mcpw_usage_options *options);

/* mcpw_usage_of(), for a caller that checks `scratch` itself. */
mcpw_use mw_usage_judge(const mcpw_usage *usage, mw_arena *scratch, const char *client,
                        const char *server, const char *tool, int64_t *calls);
