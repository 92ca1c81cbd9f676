/**
 * @file
 * Trimming a tool's result to a budget of tokens, and reading the rest from its ref.
 */
#ifndef MCPW_RESULT_H
#define MCPW_RESULT_H

#include <mcpw/context.h>
#include <mcpw/tokenizer.h>

MCPW_BEGIN_DECLS

/** Unless you give a budget, a result of more tokens than this is trimmed. */
#define MCPW_DEFAULT_RESULT_BUDGET 8000
/** The tokens that such a result is then trimmed to. */
#define MCPW_DEFAULT_VIEW_BUDGET 2000

typedef struct mcpw_trim_options {
    size_t size;
    const mcpw_tokenizer *tokenizer; /**< NULL for cl100k_base. */
    int64_t budget;                  /**< Tokens; 0 is the default, and -1 is off. */
    const char *const *keep;         /**< Dotted paths that pass through arrays; ends in NULL. */
    const char *output_schema;       /**< The JSON that the client was shown for the tool. */
    const char *reader; /**< What the model is told to read more with; NULL for "mcpw ref". */
    /** Unless NULL, gets NULL or why the result could not be stored. Release with mcpw_free(). */
    char **note;
    /** NULL, or the same tool's last result, untrimmed. What changed since then is shown first. */
    const char *previous;
} mcpw_trim_options;

/**
 * Store `result`, the JSON object that a tools/call gave, and trim it. It comes back byte for byte
 * if it is within the budget and nothing is to be kept, if it cannot be marked as partial, or if it
 * cannot be stored. Release `*out` with mcpw_free().
 */
MCPW_API mcpw_status mcpw_result_trim(char **out, const mcpw_context *ctx, const char *result,
                                      const mcpw_trim_options *options, mcpw_error **error);

typedef struct mcpw_ref_options {
    size_t size;
    const mcpw_tokenizer *tokenizer; /**< NULL for cl100k_base. */
    int64_t budget;                  /**< Tokens; 0 and -1 give all that is selected. */
    const char *path;   /**< Such as "items[3].body", or "user.login" through arrays. */
    const char *range;  /**< "10-20": items from 0, else lines from 1; "-20"; "b0-999": bytes. */
    const char *match;  /**< Only the items or lines that hold this text, or else this regex. */
    const char *reader; /**< NULL or "mcpw ref" writes the next query as flags. */
    bool json;          /**< Give an object with `text`, and perhaps `note` and `next`. */
    /**
     * Unless NULL, gets NULL or a line for the user, which says that the text was trimmed or else
     * where it stands in the ref. Release it with mcpw_free().
     */
    char **note;
    /** A read-only SQLite query. The table `t` has the rows at `path`, or of the largest list. */
    const char *sql;
} mcpw_ref_options;

/**
 * Read the stored result at `ref`, or a part. The text is exact, unless it is over the budget: then
 * its last line says what is left, and gives the next query.
 *
 * `*out` ends in NUL but may hold others, so `length`, unless it is NULL, gets its size.
 * Release it with mcpw_free().
 */
MCPW_API mcpw_status mcpw_ref_read(char **out, size_t *length, const mcpw_context *ctx,
                                   const char *ref, const mcpw_ref_options *options,
                                   mcpw_error **error);

MCPW_END_DECLS

#endif
