/* Writing JSON byte for byte as JavaScript's JSON.stringify does; token counts depend on it. */
#pragma once

#include "core/doc/node.h"

void mw_stringify(mw_buf *out, const mw_node *node);
/* An object whose members named in `leading` (ends in NULL) are moved to the front, in order. */
void mw_stringify_reordered(mw_buf *out, const mw_node *object, const char *const *leading);
void mw_stringify_string(mw_buf *out, mw_str text);
/* Start a member, or an item if `key.ptr` is NULL: a comma unless it is the first, and the key. */
void mw_stringify_key(mw_buf *out, mw_str key);
void mw_stringify_number(mw_buf *out, double value);
