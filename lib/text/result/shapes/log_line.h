/* What one line of a log says, and which other lines it is like. */
#pragma once

#include "core/base/arena.h"

typedef enum mw_log_level {
    MW_LOG_ORDINARY,
    MW_LOG_PASSED, /* a test that passed, whatever its name says */
    MW_LOG_WARNING,
    MW_LOG_ERROR,
    MW_LOG_FATAL,
} mw_log_level;

typedef struct mw_log_hashes {
    uint64_t kind;   /* equal for lines that differ only in numbers, times and ids */
    uint64_t family; /* equal for lines with the same first word and the same punctuation */
} mw_log_hashes;

/* The line as a terminal would leave it: without colours, and without what "\r" overwrote. */
mw_str mw_log_clean(mw_arena *arena, mw_str line);
mw_log_hashes mw_log_hash(mw_str line);
/* Lines of one kind have one level. */
mw_log_level mw_log_level_of(mw_str line);
/* Whether a line looks as if a logger, a test runner or a build tool wrote it. */
bool mw_log_has_sign(mw_str line);
