/* Naming the real cause of a syntax error, where JSON and TOML have the same ones. */
#pragma once

#include "core/doc/node.h"

/* True, with `error` filled, if the text is UTF-16 or is otherwise not UTF-8. */
bool mw_syntax_bad_encoding(mw_syntax_error *error, mw_arena *arena, mw_str text);

/*
 * The error for finding the start of `rest` (empty at the end of the text) in place of `expected`,
 * such as "a value". It recognises curly quotes and invisible characters.
 */
mw_syntax_error mw_syntax_unexpected(mw_arena *arena, mw_str rest, const char *expected);

bool mw_is_curly_quote(int32_t code);
bool mw_is_curly_double_quote(int32_t code);
/* Controls, format characters, and spaces other than the four of JSON. */
bool mw_is_invisible(int32_t code);
