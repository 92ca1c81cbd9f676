/**
 * @file
 * Counting tokens, with a built-in encoding, a rank file or your own functions.
 *
 * A tokenizer needs no context. Built-in and loaded ones never change, so any number of threads
 * may use one at once; a plugged-in one is as thread-safe as its functions are.
 */
#ifndef MCPW_TOKENIZER_H
#define MCPW_TOKENIZER_H

#include <mcpw/core.h>

MCPW_BEGIN_DECLS

typedef struct mcpw_tokenizer mcpw_tokenizer;

/** Receives the next `count` token ids. Any status but MCPW_OK must end the encoding. */
typedef mcpw_status (*mcpw_token_sink)(void *sink_data, const uint32_t *ids, size_t count);

/** The functions behind a tokenizer. The built-in ones are made of this table too. */
typedef struct mcpw_tokenizer_ops {
    size_t size;
    mcpw_status (*count)(void *self, const char *text, size_t len, uint64_t *tokens);
    /** Optional: pass the ids of `text` to `sink`, in order. */
    mcpw_status (*encode)(void *self, const char *text, size_t len, mcpw_token_sink sink,
                          void *sink_data);
    /** Optional: called once, by mcpw_tokenizer_free(). */
    void (*destroy)(void *self);
} mcpw_tokenizer_ops;

/**
 * Open "cl100k_base" (also for NULL), "o200k_base", "chars4", or a tiktoken rank file written as
 * "PATH:PATTERN", where PATTERN names the encoding whose split pattern the file was trained with.
 *
 * "claude" (Claude 4.7 and later), "claude-3" (3 to 4.6) and "gemini" are estimates, without ids.
 */
MCPW_API mcpw_status mcpw_tokenizer_open(mcpw_tokenizer **out, const char *name,
                                         mcpw_error **error);

/** Plug in your own. `name` goes into snapshots. On failure, `self` is still yours. */
MCPW_API mcpw_status mcpw_tokenizer_new(mcpw_tokenizer **out, const char *name,
                                        const mcpw_tokenizer_ops *ops, void *self,
                                        mcpw_error **error);
MCPW_API void mcpw_tokenizer_free(mcpw_tokenizer *tokenizer);

/** Two tokenizers of one name count alike. */
MCPW_API const char *mcpw_tokenizer_name(const mcpw_tokenizer *tokenizer);

/** Count `text` byte for byte. Special tokens such as <|endoftext|> are ordinary text. */
MCPW_API mcpw_status mcpw_tokenizer_count(const mcpw_tokenizer *tokenizer, const char *text,
                                          size_t len, uint64_t *tokens, mcpw_error **error);

/** The same as a plain number, or -1 on failure. Bindings pay for each out parameter. */
MCPW_API int64_t mcpw_tokenizer_tokens(const mcpw_tokenizer *tokenizer, const char *text,
                                       size_t len);

/** Release `*ids` with mcpw_free(). MCPW_ERR_UNSUPPORTED if the tokenizer has no ids. */
MCPW_API mcpw_status mcpw_tokenizer_encode(const mcpw_tokenizer *tokenizer, const char *text,
                                           size_t len, uint32_t **ids, size_t *count,
                                           mcpw_error **error);

MCPW_END_DECLS

#endif
