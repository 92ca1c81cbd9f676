/* The state of the TOML reader, and the calls that take blanks, keys and scalars off its text. */
#pragma once

#include "core/base/map.h"
#include "core/doc/node.h"

/* A function looks ahead by working on a copy. */
typedef struct mw_toml_scanner {
    const char *at;
    const char *end;
    mw_arena *arena;
    mw_syntax_error *error;
    mw_str source;
    mw_arena *scratch;
    mw_map members; /* The key of each is its table's address, followed by its own key. */
    size_t values;
} mw_toml_scanner;

static inline mw_str mw_toml_rest(const mw_toml_scanner *s)
{
    return mw_str_between(s->at, s->end);
}

/* NUL at the end of the text. */
static inline char mw_toml_peek(const mw_toml_scanner *s)
{
    return (char)(s->at < s->end ? *s->at : '\0');
}

static inline bool mw_toml_accept(mw_toml_scanner *s, const char *token)
{
    bool found = mw_starts_with(mw_toml_rest(s), token);
    s->at += found ? strlen(token) : 0;
    return found;
}

static inline bool mw_toml_accept_newline(mw_toml_scanner *s)
{
    return mw_toml_accept(s, "\n") || mw_toml_accept(s, "\r\n");
}

/* Each of these gives MCPW_ERR_SYNTAX, and fills `error`. */
mcpw_status mw_toml_fail(mw_toml_scanner *s, mw_str at, const char *message, const char *hint);
mcpw_status mw_toml_fail_here(mw_toml_scanner *s, const char *message, const char *hint);
mcpw_status mw_toml_fail_expecting(mw_toml_scanner *s, const char *expected);
/* The same, with a hint where quotes around the key would help. */
mcpw_status mw_toml_fail_in_key(mw_toml_scanner *s, const char *expected);

void mw_toml_skip_spaces(mw_toml_scanner *s);
/* Spaces and a comment, up to the end of the line or a character that no comment may hold. */
void mw_toml_skip_comment(mw_toml_scanner *s);
/* Spaces, comments and line ends. */
void mw_toml_skip_lines(mw_toml_scanner *s);

/* One part of a dotted key, decoded. */
mcpw_status mw_toml_scan_key(mw_toml_scanner *s, mw_str *key);
/* A string of any of the four kinds, decoded. */
mcpw_status mw_toml_scan_string(mw_toml_scanner *s, mw_str *text);
/* A boolean, number, date or time. Fills `kind` and `text`. */
mcpw_status mw_toml_scan_literal(mw_toml_scanner *s, mw_node *node);
