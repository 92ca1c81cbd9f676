/**
 * @file
 * Repairing the mistakes in configs that have only one right answer.
 *
 * A fix must not outlive its context, and belongs to the same thread. It does not need its config.
 */
#ifndef MCPW_FIX_H
#define MCPW_FIX_H

#include <mcpw/check.h>

MCPW_BEGIN_DECLS

typedef struct mcpw_fix mcpw_fix;

/** The repairs to one file. Lives as long as its fix. */
typedef struct mcpw_file_fix {
    const char *path;
    const char *const *rules; /**< Those of the findings that are repaired. Ends in NULL. */
    const char *diff;         /**< Unified, with secrets masked. */
    const char *backup;       /**< Where the old contents are; NULL until it is applied. */
} mcpw_file_fix;

/**
 * Work out the repairs, also of mistakes that only show once others are mended. Writes nothing.
 * None grants a permission or alters a value that might be meant, and a file is left out unless it
 * parses afterwards.
 */
MCPW_API mcpw_status mcpw_fix_plan(mcpw_fix **out, const mcpw_config *config,
                                   const mcpw_check_options *options, mcpw_error **error);

/**
 * Back up each file in the private state folder, and replace it atomically. Stops at the first
 * that cannot be written, or that has changed since it was read.
 */
MCPW_API mcpw_status mcpw_fix_apply(mcpw_fix *fix, mcpw_error **error);
MCPW_API void mcpw_fix_free(mcpw_fix *fix);

MCPW_API size_t mcpw_fix_count(const mcpw_fix *fix);
/** NULL past the end. */
MCPW_API const mcpw_file_fix *mcpw_fix_at(const mcpw_fix *fix, size_t index);

MCPW_END_DECLS

#endif
