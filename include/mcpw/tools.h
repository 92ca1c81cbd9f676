/**
 * @file
 * Listing, searching and calling the tools of a config's servers, by names such as "notes.find".
 *
 * The longest server name that fits is taken, and only that server is started. Two different
 * entries of that name are MCPW_ERR_ARGUMENT. Tools that a client's filters hide are left out, and
 * cannot be called. An entry that is wrapped in `mcpw serve` gives its server's own tools, under
 * its policy. Both calls wait until their child processes have ended.
 *
 * A catalog and an answer never change and need no context, so any number of threads may read one.
 */
#ifndef MCPW_TOOLS_H
#define MCPW_TOOLS_H

#include <mcpw/config.h>
#include <mcpw/policy.h>
#include <mcpw/survey.h>

MCPW_BEGIN_DECLS

typedef struct mcpw_catalog mcpw_catalog;

/** Lives as long as its catalog. */
typedef struct mcpw_tool {
    const char *name; /**< "server.tool" */
    const char *server;
    const char *client;
    const char *signature;  /**< Such as "(path: string, head?: number)". */
    const char *summary;    /**< The first sentence of its description. */
    const char *definition; /**< JSON, as the server wrote it unless it holds a secret. */
} mcpw_tool;

typedef struct mcpw_catalog_options {
    size_t size;
    const char *name;              /**< "SERVER" or "SERVER.TOOL". Default: all. */
    const char *query;             /**< Keep the tools that match it, best first. */
    const mcpw_scan_options *scan; /**< How to connect; may be NULL. */
    uint32_t limit;                /**< The most tools to keep. Default: 10 with a query. */
} mcpw_catalog_options;

/** Fails if the named server cannot be listed. Without a name, only if none can. */
MCPW_API mcpw_status mcpw_catalog_load(mcpw_catalog **out, mcpw_context *ctx,
                                       const mcpw_config *config,
                                       const mcpw_catalog_options *options, mcpw_error **error);
MCPW_API void mcpw_catalog_free(mcpw_catalog *catalog);

/** `_at` is NULL past the end. */
MCPW_API size_t mcpw_catalog_count(const mcpw_catalog *catalog);
MCPW_API const mcpw_tool *mcpw_catalog_at(const mcpw_catalog *catalog, size_t index);

/** The instructions of the server, if the name was only a server's and it has any; else NULL. */
MCPW_API const char *mcpw_catalog_instructions(const mcpw_catalog *catalog);

/** Why each server that should run was not listed; NULL past the end. */
MCPW_API const mcpw_error *mcpw_catalog_problem_at(const mcpw_catalog *catalog, size_t index);

/** What a tool returned. It is not masked. */
typedef struct mcpw_answer {
    bool is_error;    /**< The tool ran, and says that it failed. */
    const char *text; /**< Its content, with a line "file: PATH" for each binary part. */
    size_t text_len;
    const char *json; /**< The whole result, as the server wrote it unless it was trimmed. */
    const char *const *files; /**< Ends in NULL. */
    /** For the user: that it was trimmed, why it could not be, or how to get the next page; or
     * NULL. */
    const char *note;
} mcpw_answer;

typedef struct mcpw_call_options {
    size_t size;
    const char *arguments; /**< A JSON object. */
    /**
     * More arguments, as on a command line, typed by the tool's schema: "--key=value", "--key"
     * and "value", or "--key@=PATH" for a file's text, where "-" is the standard input. Such a
     * text is refused if it is a partial result. Ends in NULL.
     */
    const char *const *words;
    const char *folder;  /**< For binary content. Default: a private one in the XDG cache. */
    uint32_t timeout_ms; /**< For each request. Default 60,000. */
    mcpw_protocol protocol;
    /**
     * Trim the result to this many tokens, after storing it whole; MCPW_BUDGET_ZERO forbids all
     * trimming. Default: only under a `keep` rule, also behind a running proxy.
     */
    int64_t result_budget;
    const mcpw_tokenizer *tokenizer; /**< For that. Default: cl100k_base. */
} mcpw_call_options;

/** A wrong name is MCPW_ERR_NOT_FOUND and a wrong argument MCPW_ERR_ARGUMENT; no tool runs then. */
MCPW_API mcpw_status mcpw_call_tool(mcpw_answer **out, mcpw_context *ctx, const mcpw_config *config,
                                    const char *name, const mcpw_call_options *options,
                                    mcpw_error **error);
MCPW_API void mcpw_answer_free(mcpw_answer *answer);

MCPW_END_DECLS

#endif
