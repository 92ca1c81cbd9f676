/* The small text formats of OAuth: forms and queries, lists of scopes, and base64url. */
#pragma once

#include "core/doc/node.h"

/* Append `text` with %XX for each byte other than letters, digits and those in `kept`. */
void mw_percent_encode(mw_buf *out, const char *text, const char *kept);
void mw_form_escape(mw_buf *out, const char *text);
/* Append "name=value", after a & unless it is the first. Adds nothing if `value` is NULL. */
void mw_form_add(mw_buf *form, const char *name, const char *value);
/* A name or a value, with its + and %XX decoded. */
const char *mw_form_decode(mw_arena *arena, mw_str text);
/* The first value of that name, decoded; or NULL. */
const char *mw_form_get(mw_arena *arena, mw_str form, const char *name);

/* The strings of a JSON array as a list of scopes. */
const char *mw_scope_join(mw_arena *arena, const mw_node *array);
/* The scopes of both lists, each once, without those that RFC 6749 forbids. NULL for none. */
const char *mw_scope_union(mw_arena *arena, const char *a, const char *b);

const char *mw_base64url(mw_arena *arena, mw_str bytes);
/* Whether `text` is one word of visible ASCII. */
bool mw_is_visible(mw_str text);
