/* Building JSON with jansson, for reports and for the files that we store. */
#pragma once

#include "core/base/arena.h"

#include <jansson.h>

/* A string value from any bytes, made valid UTF-8. NULL for NULL. */
json_t *mw_value_string(const char *text);
/* An array of strings, from one that ends in NULL. */
json_t *mw_value_strings(const char *const *strings);

/* Add `item` to `*array`; on any failure, release both and set `*array` to NULL. */
void mw_value_append(json_t **array, json_t *item);
/* The same for a member of `*object`. */
void mw_value_set(json_t **object, const char *key, json_t *value);
/* Adds nothing if `text` is NULL. */
void mw_value_set_text(json_t **object, const char *key, const char *text);
void mw_value_set_count(json_t **object, const char *key, uint64_t count);

/* Append `value`, indented and with a final newline, and release it. NULL fails the buffer. */
void mw_value_write(mw_buf *out, json_t *value);
