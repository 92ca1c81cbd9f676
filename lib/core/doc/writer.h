/*
 * Writing compact JSON into a buffer, with the commas and brackets taken care of:
 *
 *     mw_put_object(out, NULL) {
 *         mw_put_string(out, "name", name);
 *         mw_put_json(out, "arguments", mw_raw(arguments));
 *     }
 *
 * `key` is NULL for the document itself and for an item of an array. A value that is absent, which
 * is a NULL pointer, is left out together with its key. The buffer must hold nothing but this
 * document, because its last byte tells whether a comma is due.
 */
#pragma once

#include "core/doc/node.h"

/* Each is followed by a block that writes the contents. Do not leave it by `break` or `return`. */
#define mw_put_object(out, key) MW_PUT_BETWEEN(out, key, '{', '}', __COUNTER__)
#define mw_put_array(out, key) MW_PUT_BETWEEN(out, key, '[', ']', __COUNTER__)

void mw_put_string(mw_buf *out, const char *key, const char *text);
void mw_put_text(mw_buf *out, const char *key, mw_str text);
void mw_put_integer(mw_buf *out, const char *key, int64_t value);
void mw_put_number(mw_buf *out, const char *key, double value);
void mw_put_bool(mw_buf *out, const char *key, bool value);
/* A value that is JSON already. It keeps its bytes. */
void mw_put_json(mw_buf *out, const char *key, mw_str json);
/* Copy a member of another object, with the bytes of its key and its value. */
void mw_put_member(mw_buf *out, const mw_node *member);
/* Copy each member of `object` but those in `except`, which ends in NULL and may be NULL. */
void mw_put_members(mw_buf *out, const mw_node *object, const char *const *except);

/* One item of a tool result's `content` that holds text. */
void mw_put_text_block(mw_buf *out, mw_str text);

/* For an object or array that is written across several functions. Close it with mw_buf_putc(). */
void mw_put_open(mw_buf *out, const char *key, char bracket);

/* The number gives each nested block a variable of its own. It takes two steps to expand. */
#define MW_PUT_BETWEEN(out, key, open, close, number) MW_PUT_LOOP(out, key, open, close, number)
#define MW_PUT_LOOP(out, key, open, close, number)                                \
    for (bool open_##number = (mw_put_open(out, key, open), true); open_##number; \
         open_##number = (mw_buf_putc(out, close), false))
