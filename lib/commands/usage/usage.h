/* Defines the inside of a usage. */
#pragma once

#include "commands/usage/call_log.h"

typedef mw_list(mcpw_usage_row *) mw_usage_rows;

struct mcpw_usage {
    mw_arena arena;
    const char *const *paths; /* The paths as they were given, or NULL. */
    const char *tokenizer;
    const char *scanner_name; /* The program that wrote the snapshot, or NULL. */
    const char *scanner_version;
    int64_t read_at_ms;
    int64_t since_ms;
    bool any_client;                 /* Each transcript counts for every client. */
    bool has_calls[MW_WRITER_COUNT]; /* The index is the format of the calls' records. */

    /* The index is the writer. MCPW_TRANSCRIPT_AUTO holds all writers together. */
    mcpw_usage_period periods[MW_WRITER_COUNT];
    bool shows_period[MW_WRITER_COUNT];
    /* For each writer, this counts the calls under each key. See names.h. */
    mw_map calls_by_key[MW_WRITER_COUNT];

    mw_map untraceable; /* "CLIENT\nSERVER" of each server whose use may leave no trace. */

    mw_usage_rows rows;
    mw_usage_rows unused;
    mw_usage_rows servers;

    int64_t files;
    int64_t malformed_lines; /* `errors` has only the first of them */
    mw_strings errors;
    mw_strings unread;
    int64_t unreadable; /* How many of `unread` the system refused to read. */
};

MW_DEFINE_AUTO(mcpw_usage, mcpw_usage_free)

/* summary.c: map the names back, and fill the rows and `calls_by_key`. Reorders the calls. */
void mw_usage_summarize(mcpw_usage *usage, mw_call_log *log, const mcpw_usage_options *options);

/* The tokens of the largest result that a client got from a server, or 0. */
int64_t mw_usage_largest_result(const mcpw_usage *usage, const char *client, const char *server);

/* mcpw_usage_of(), for a caller that checks `scratch` itself. */
mcpw_use mw_usage_judge(const mcpw_usage *usage, mw_arena *scratch, const char *client,
                        const char *server, const char *tool, int64_t *calls);
