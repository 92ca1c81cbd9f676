/*
 * UTF-8 text. Strings decoded from JSON may also hold lone surrogates, in three bytes each, as
 * JavaScript strings can; mw_utf8_clean() turns such text into valid UTF-8.
 */
#pragma once

#include "core/base/arena.h"

#define MW_NOT_UTF8 (-1)

/* Take a code point or a lone surrogate off non-empty `text`; a bad byte gives MW_NOT_UTF8. */
int32_t mw_utf8_next(mw_str *text);
/* Write up to four bytes, and return how many. */
size_t mw_utf8_encode(int32_t code, char *out);
/* The first byte that is not valid UTF-8, or NULL. */
const char *mw_utf8_find_invalid(mw_str text);
/* `text` itself if it is valid, else a copy with U+FFFD in place of what is not. */
mw_str mw_utf8_clean(mw_arena *arena, mw_str text);
/* The longest start of `text` that has at most `most` bytes and splits no character. */
mw_str mw_utf8_prefix(mw_str text, size_t most);
mw_str mw_skip_bom(mw_str text);

/* The number that the first `digits` bytes spell; -1 if they do not, or if it is past U+10FFFF. */
int32_t mw_parse_code(mw_str text, size_t digits, int base);
/* Take a \uXXXX off `text`, or two that form a surrogate pair. Returns -1 if there is none. */
int32_t mw_take_utf16_escape(mw_str *text);

size_t mw_utf8_length(mw_str text);
/* The length that JavaScript would report. */
size_t mw_utf16_length(mw_str text);
/* How many columns `text` takes in a terminal. */
size_t mw_utf8_width(mw_str text);

/* Whether a character shows as nothing, or can make a terminal hide others. */
bool mw_is_unseen(int32_t code);
/* Append text with controls, line ends and direction overrides written as escapes. */
void mw_buf_add_printable(mw_buf *buf, mw_str text);
