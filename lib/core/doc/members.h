/* Writing JSON from parts that keep their bytes. Each part ends in a comma. */
#pragma once

#include "core/doc/node.h"

/* Each member of `object` but those named in `except`, which ends in NULL and may be NULL. */
void mw_write_members(mw_buf *out, const mw_node *object, const char *const *except);
/* One member. Nothing is written if `json.ptr` or `text.ptr` is NULL. */
void mw_write_member(mw_buf *out, const char *key, mw_str json);
void mw_write_text_member(mw_buf *out, const char *key, mw_str text);
/* One item of an array. */
void mw_write_item(mw_buf *out, mw_str json);
/* Close an object or an array, in place of the last comma. */
void mw_write_end(mw_buf *out, char bracket);
