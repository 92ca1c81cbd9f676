/* Mending the syntax errors of JSON and TOML that have one right repair, all in one pass. */
#pragma once

#include "core/doc/node.h"

typedef struct mw_mended {
    mw_str text;      /* `ptr` is NULL unless it parses */
    mw_strings rules; /* of the errors that were mended */
} mw_mended;

/* For a text that does not parse. A string or comment that is well formed keeps its bytes. */
mw_mended mw_mend_syntax(mw_arena *arena, mw_str text, bool toml);
