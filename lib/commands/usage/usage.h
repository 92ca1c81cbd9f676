/* Defines the inside of a usage. */
#pragma once

#include "commands/usage/call_log.h"

typedef mw_list(mcpw_usage_row *) mw_usage_rows;

typedef struct mw_usage_conversation {
    mw_writer writer;
    int64_t start_ms;          /* This is -1 if no record has a time. */
    const char *folder;        /* Where the client ran, or NULL. */
    const char *folder_digest; /* Gemini CLI gives only the SHA-256 of that path. */
} mw_usage_conversation;

/* Some conversations, and when the first and the last of them began. */
typedef struct mw_usage_span {
    int64_t conversations;
    int64_t first_ms;
    int64_t last_ms;
    uint32_t latest; /* The number of the conversation that was added last. */
} mw_usage_span;

struct mcpw_usage {
    mw_arena arena;
    const char *const *paths; /* The paths as they were given, or NULL. */
    const char *tokenizer;
    const char *scanner_name; /* The program that wrote the snapshot, or NULL. */
    const char *scanner_version;
    int64_t read_at_ms;
    int64_t since_ms;
    bool any_client;                     /* Each transcript counts for every client. */
    bool has_calls[MW_WRITER_COUNT];     /* The index is the format of the calls' records. */
    bool has_mcp_calls[MW_WRITER_COUNT]; /* The same, but without those made in a shell. */

    /* The index is the writer. MCPW_TRANSCRIPT_AUTO holds all writers together. */
    mcpw_usage_period periods[MW_WRITER_COUNT];
    bool shows_period[MW_WRITER_COUNT];
    /* For each writer, this counts the calls under each key. See names.h. */
    mw_map calls_by_key[MW_WRITER_COUNT];

    mw_map untraceable; /* "CLIENT\nSERVER" of each server whose use may leave no trace. */

    mw_list(mw_usage_conversation)
        conversations;                    /* The index is a conversation's number, less 1. */
    mw_map offers[MW_WRITER_COUNT];       /* The span in which each name of a tool was offered. */
    const char *damaged[MW_WRITER_COUNT]; /* A transcript with a line that could not be read. */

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

/* summary.c: when the first conversation that used a server began, or else INT64_MAX. */
int64_t mw_usage_first_use(const mcpw_usage *usage, const char *client, const char *server);

/* summary.c: map the names back, and fill the rows and `calls_by_key`. Reorders the calls. */
void mw_usage_summarize(mcpw_usage *usage, mw_call_log *log, const mcpw_usage_options *options);

/* The tokens of the largest result that a client got from a server, or 0. */
int64_t mw_usage_largest_result(const mcpw_usage *usage, const char *client, const char *server);

/* mcpw_usage_of(), for a caller that checks `scratch` itself. */
mcpw_use mw_usage_judge(const mcpw_usage *usage, mw_arena *scratch, const char *client,
                        const char *server, const char *tool, int64_t *calls);

/* spans.c */

/* Returns -1 if that is not known. */
int64_t mw_conversation_start(const mcpw_usage *usage, uint32_t number);
void mw_usage_span_add(mw_usage_span *span, int64_t start_ms);
/* A client's conversations that began at `since_ms` or later, in `project` unless that is NULL. */
mw_usage_span mw_usage_span_of(const mcpw_usage *usage, const char *client, const char *project,
                               int64_t since_ms);
/* Those in which the client says that it offered a tool, by the name that the model sees. */
mw_usage_span mw_usage_offers(const mcpw_usage *usage, const char *client, const char *name);
