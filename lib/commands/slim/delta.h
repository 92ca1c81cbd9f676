/*
 * Describes an entry's former text by its present one. Whatever the entry still holds, such as a
 * secret, is only pointed to, so a record of it holds no value.
 */
#pragma once

#include "core/doc/edit.h"

/* `after` is `before` with the edits made. They must be in order, as mw_edits_apply() leaves them.
 */
const char *mw_delta_write(mw_arena *arena, mw_str before, mw_str after, const mw_edits *edits);
/* The length of the text that the delta was written for, or 0 if it is no delta. */
size_t mw_delta_length(mw_arena *arena, const char *delta);
/* Returns the former text, or NULL if the delta does not fit `after`. */
const char *mw_delta_apply(mw_arena *arena, const char *delta, mw_str after);
