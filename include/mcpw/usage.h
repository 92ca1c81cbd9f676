/**
 * @file
 * Which tools were really called, according to the transcripts of AI clients.
 *
 * A usage holds names and numbers, and no other text of a transcript. It borrows nothing and never
 * changes, so any number of threads may read one. Its records live as long as it does. A text that
 * is not known is NULL, and such a number is -1. Times are milliseconds since 1970.
 */
#ifndef MCPW_USAGE_H
#define MCPW_USAGE_H

#include <mcpw/config.h>
#include <mcpw/snapshot.h>
#include <mcpw/tokenizer.h>

MCPW_BEGIN_DECLS

typedef struct mcpw_usage mcpw_usage;

typedef struct mcpw_usage_options {
    size_t size;
    /** Files, folders, or "-" for standard input; ends in NULL. Default: the clients' folders. */
    const char *const *paths;
    /** An age such as "12h", "30d" or "2w", or an ISO 8601 date or time. Default: no limit. */
    const char *since;
    /**
     * The tools to look for, and their weights. Transcripts that `paths` names then speak for every
     * client, whichever one wrote them.
     */
    const mcpw_snapshot *snapshot;
    const mcpw_config *config;       /**< More servers to look for. */
    const mcpw_tokenizer *tokenizer; /**< For results. Default: cl100k_base. */
    mcpw_transcript_format format;
    /** Only the rows of these clients and servers; each ends in NULL. Default: all. */
    const char *const *clients;
    const char *const *servers;
} mcpw_usage_options;

typedef enum mcpw_use {
    MCPW_USE_UNKNOWN = 0, /**< No call was seen, but the client's transcripts are not all there. */
    MCPW_USE_UNUSED = 1,
    MCPW_USE_USED = 2
} mcpw_use;

/** One tool, or one whole server, in one client. */
typedef struct mcpw_usage_row {
    const char *client; /**< "other" for messages that name no client. */
    const char *server; /**< NULL for a function that matches no server. */
    const char *tool;   /**< NULL for a whole server. */
    mcpw_use use;
    int64_t calls;
    int64_t conversations;
    int64_t errors;  /**< Calls that ran and failed. */
    int64_t refused; /**< Calls that the user, a rule, a hook or our proxy did not let run. */
    int64_t result_tokens;
    int64_t last_used_ms;
    int64_t tokens; /**< The weight of the definition, or of all of a server's. */
    /** Calls whose result is not in the transcript, and so adds nothing to `result_tokens`. */
    int64_t calls_without_result;
} mcpw_usage_row;

/** What was read of one client. */
typedef struct mcpw_usage_period {
    const char *client; /**< NULL where the transcripts of all clients count together. */
    int64_t conversations;
    int64_t first_ms;
    int64_t last_ms;
    bool complete;    /**< False if some of its transcripts were not read or not understood. */
    const char *note; /**< What its transcripts cannot show, as a clause; or NULL. */
} mcpw_usage_period;

/**
 * Read transcripts. A malformed line, or an unreadable file inside a folder, does not fail the
 * call; a named path that cannot be read does. Call it on the thread of `ctx`.
 */
MCPW_API mcpw_status mcpw_usage_run(mcpw_usage **out, mcpw_context *ctx,
                                    const mcpw_usage_options *options, mcpw_error **error);
MCPW_API void mcpw_usage_free(mcpw_usage *usage);

/**
 * Whether `client` called `tool` of `server`, or with NULL any of its tools. Give the names as the
 * config and the server have them; no snapshot needs to have listed them. `calls` may be NULL.
 * Takes constant time. If memory runs out, the answer is unknown.
 */
MCPW_API mcpw_use mcpw_usage_of(const mcpw_usage *usage, const char *client, const char *server,
                                const char *tool, int64_t *calls);

/** The transcripts that speak for `client`; NULL if there are none. */
MCPW_API const mcpw_usage_period *mcpw_usage_period_of(const mcpw_usage *usage, const char *client);

/** The tools that were called, most calls first. NULL past the end. */
MCPW_API const mcpw_usage_row *mcpw_usage_row_at(const mcpw_usage *usage, size_t index);
MCPW_API size_t mcpw_usage_row_count(const mcpw_usage *usage);

/** The tools that were listed or offered and never called, heaviest first. NULL past the end. */
MCPW_API const mcpw_usage_row *mcpw_usage_unused_at(const mcpw_usage *usage, size_t index);
MCPW_API size_t mcpw_usage_unused_count(const mcpw_usage *usage);

/** Each server that is known or was called, most calls first. NULL past the end. */
MCPW_API const mcpw_usage_row *mcpw_usage_server_at(const mcpw_usage *usage, size_t index);
MCPW_API size_t mcpw_usage_server_count(const mcpw_usage *usage);

/** Malformed lines, as "FILE:LINE: why". Ends in NULL. */
MCPW_API const char *const *mcpw_usage_errors(const mcpw_usage *usage);

/** Files that were not read, each with the reason. Ends in NULL. */
MCPW_API const char *const *mcpw_usage_unread(const mcpw_usage *usage);

/** MCPW_ERR_IO if the system refused to read a file or a folder. */
MCPW_API mcpw_status mcpw_usage_check_readable(const mcpw_usage *usage, mcpw_error **error);

MCPW_END_DECLS

#endif
