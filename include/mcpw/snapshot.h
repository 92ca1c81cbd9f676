/**
 * @file
 * What a stack weighs: the result of a scan, and the file that stores it.
 *
 * A snapshot never changes and needs no context, so any number of threads may read one. Its
 * records live as long as it does. A text that is not known is NULL, and such a number is -1.
 */
#ifndef MCPW_SNAPSHOT_H
#define MCPW_SNAPSHOT_H

#include <mcpw/context.h>

MCPW_BEGIN_DECLS

typedef struct mcpw_snapshot mcpw_snapshot;

typedef enum mcpw_server_status {
    MCPW_SERVER_OK = 0,
    MCPW_SERVER_ERROR = 1,
    MCPW_SERVER_TIMEOUT = 2,
    MCPW_SERVER_DISABLED = 3,
    MCPW_SERVER_AUTH = 4,      /**< It wants a sign-in, or a secret that only its client has. */
    MCPW_SERVER_UNTRUSTED = 5, /**< A project's entry that the user has not agreed to. */
    MCPW_SERVER_SHADOWED = 6   /**< Its client uses another entry of the same name. */
} mcpw_server_status;

/** Characters are UTF-16 code units, as JavaScript counts them. */
typedef struct mcpw_tool_weight {
    const char *name;
    const char *hash; /**< Changes whenever the definition does. NULL with `weights_only`. */
    int64_t tokens;   /**< Name, description and input schema. */
    int64_t chars;
    int64_t estimate; /**< A quarter of `chars`, rounded up. */
    int64_t description_chars;
    int64_t schema_chars;
    bool filtered; /**< The client's tool filters keep it from the model. */
} mcpw_tool_weight;

/** One server in one client. Unless its status is ok, it has no tools and weighs 0. */
typedef struct mcpw_server_weight {
    const char *name;
    const char *client;
    const char *project; /**< For an entry that applies to one project only. */
    const char *source_path;
    const char *transport; /**< "stdio", "http" or "file". */
    bool legacy_sse;       /**< HTTP was the HTTP+SSE transport of 2024-11-05. */
    bool enabled;
    mcpw_server_status status;
    const char *error; /**< Why the status is not ok. */
    const char *hint;
    const char *stderr_tail;        /**< Of a server that failed. */
    const char *const *warnings;    /**< Misbehaviour that was tolerated. Ends in NULL. */
    const char *const *env_keys;    /**< Ends in NULL. */
    const char *const *header_keys; /**< Ends in NULL. */
    const char *server_version;     /**< "name@version" */
    const char *protocol_version;
    const mcpw_tool_weight *const *tools; /**< In the server's order. */
    size_t tool_count;
    int64_t tokens; /**< The sum over its tools. */
    int64_t chars;
    int64_t wire_tokens; /**< The whole tools array as JSON. */
    int64_t instruction_tokens;
    int64_t upfront_tokens; /**< An estimate of what this client sends before the first prompt. */
    int64_t prompts;
    int64_t resources;
    int64_t startup_ms;            /**< From launch to the end of the tool list. */
    const char *instructions_hash; /**< NULL without instructions. */
    int64_t sent_tokens;           /**< `upfront_tokens` in the tokenizer of its client's model. */
    int64_t
        later_tokens; /**< In the same, the definitions that load only when they are asked for. */
    /** Resident in its processes once it had listed its tools. Not known if remote or a container.
     */
    int64_t memory_bytes;
    /** Equal in the rows of one server, whatever clients call it, and different in all others. */
    const char *distinct_name;
    bool proxied;       /**< The entry runs the server behind `mcpw serve`. */
    const char *plugin; /**< The plugin or extension that brings it, or NULL. */
} mcpw_server_weight;

/** Sums over the servers that share one context window, or over all servers. */
typedef struct mcpw_totals {
    const char *client; /**< NULL in the sums over all servers. */
    const char *project;
    int64_t servers;
    int64_t ok;
    int64_t failed; /**< Errors and timeouts. */
    int64_t disabled;
    int64_t tools;
    int64_t tokens;
    int64_t chars;
    int64_t wire_tokens;
    int64_t instruction_tokens;
    int64_t upfront_tokens; /**< With what a client adds of its own once it has servers. */

    /* These are not known in the sums over all servers, nor if an older program made the file. */
    const char *model;           /**< The client's model, as it is set or assumed. */
    const char *assumption;      /**< Sentences that say what was assumed about the model. */
    const char *model_tokenizer; /**< The model's, unless the scan was given a tokenizer. */
    int64_t model_window;        /**< The model's, unless the scan was given a window. */
    int64_t sent_tokens;         /**< `upfront_tokens` in `model_tokenizer`. */
    int64_t later_tokens;        /**< In the same, what loads only when it is asked for. */
} mcpw_totals;

/** Sums in which a server counts once, however many clients have it. */
typedef struct mcpw_distinct_totals {
    int64_t servers;
    int64_t ok;
    int64_t tools;
    int64_t tokens;
    int64_t memory_bytes; /**< Of those servers whose memory is known. */
} mcpw_distinct_totals;

/** Read a snapshot that this library or mcp-weight wrote. */
MCPW_API mcpw_status mcpw_snapshot_load(mcpw_snapshot **out, mcpw_context *ctx, const char *path,
                                        mcpw_error **error);

/**
 * Write a file that is fit to commit: no timings, memory or stderr, and paths relative to the
 * project or the home folder. The file is left alone if only the time of the scan would change.
 */
MCPW_API mcpw_status mcpw_snapshot_save(const mcpw_snapshot *snapshot, mcpw_context *ctx,
                                        const char *path, mcpw_error **error);
MCPW_API void mcpw_snapshot_free(mcpw_snapshot *snapshot);

/** The name of the tokenizer that counted, such as "cl100k_base". */
MCPW_API const char *mcpw_snapshot_tokenizer(const mcpw_snapshot *snapshot);
/** The size in tokens of the context window that shares refer to. */
MCPW_API int64_t mcpw_snapshot_context_window(const mcpw_snapshot *snapshot);
/** The time of the scan, in milliseconds since 1970. */
MCPW_API int64_t mcpw_snapshot_scanned_at_ms(const mcpw_snapshot *snapshot);

/** `_at` is NULL past the end. */
MCPW_API size_t mcpw_snapshot_server_count(const mcpw_snapshot *snapshot);
MCPW_API const mcpw_server_weight *mcpw_snapshot_server_at(const mcpw_snapshot *snapshot,
                                                           size_t index);

/** One for each client, or for each of its projects if it has some. `_at` is NULL past the end. */
MCPW_API size_t mcpw_snapshot_client_count(const mcpw_snapshot *snapshot);
MCPW_API const mcpw_totals *mcpw_snapshot_client_at(const mcpw_snapshot *snapshot, size_t index);

MCPW_API const mcpw_totals *mcpw_snapshot_totals(const mcpw_snapshot *snapshot);
MCPW_API const mcpw_distinct_totals *mcpw_snapshot_distinct_totals(const mcpw_snapshot *snapshot);

/** Why whole config files could not be read, one text for each. Ends in NULL. */
MCPW_API const char *const *mcpw_snapshot_file_errors(const mcpw_snapshot *snapshot);

/**
 * MCPW_ERR_LIMIT if any client's tools and instructions take more than `budget` tokens; otherwise
 * MCPW_ERR_INCOMPLETE if a server that should run was not weighed.
 */
MCPW_API mcpw_status mcpw_snapshot_check_budget(const mcpw_snapshot *snapshot, int64_t budget,
                                                mcpw_error **error);

MCPW_END_DECLS

#endif
