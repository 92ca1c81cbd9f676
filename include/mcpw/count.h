/**
 * @file
 * Counting the tokens of files. For text in memory, see <mcpw/tokenizer.h>.
 *
 * A tally never changes and needs no context, so any number of threads may read one.
 */
#ifndef MCPW_COUNT_H
#define MCPW_COUNT_H

#include <mcpw/context.h>
#include <mcpw/tokenizer.h>

MCPW_BEGIN_DECLS

typedef struct mcpw_tally mcpw_tally;

/** Lives as long as its tally. */
typedef struct mcpw_file_tokens {
    const char *path;
    int64_t bytes;
    int64_t tokens;
    const uint32_t *ids; /**< `tokens` of them if they were asked for, otherwise NULL. */
} mcpw_file_tokens;

/**
 * MCPW_ERR_SYNTAX if `text` is UTF-16 or UTF-32, with or without a byte order mark. A tokenizer
 * takes any bytes, so ask this first about text whose encoding you do not know.
 */
MCPW_API mcpw_status mcpw_check_encoding(const char *text, size_t len, mcpw_error **error);

/**
 * Count each of `paths`, which end in NULL, byte for byte. "-" is the standard input. Input that
 * mcpw_check_encoding() refuses is an error.
 */
MCPW_API mcpw_status mcpw_tally_files(mcpw_tally **out, mcpw_context *ctx,
                                      const mcpw_tokenizer *tokenizer, const char *const *paths,
                                      bool with_ids, mcpw_error **error);
MCPW_API void mcpw_tally_free(mcpw_tally *tally);

/** In the order of `paths`; NULL past the end. */
MCPW_API const mcpw_file_tokens *mcpw_tally_at(const mcpw_tally *tally, size_t index);

MCPW_END_DECLS

#endif
