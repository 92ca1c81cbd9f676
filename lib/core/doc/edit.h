/* Changing a text by spans, so that all other bytes stay as they are. */
#pragma once

#include "core/doc/node.h"
#include "core/findings/findings.h"

typedef mw_list(mw_edit) mw_edits;

/* `text` with the edits made. Where edits overlap, only the first in the text is made. */
mw_str mw_edits_apply(mw_arena *arena, mw_str text, mw_edits *edits);

/* `text` as a string in double quotes, which JSON and TOML read alike. */
const char *mw_quoted(mw_arena *arena, mw_str text);
