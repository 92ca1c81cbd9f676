/* Reading source code by its layout and a table of languages, with no parser for any of them. */
#pragma once

#include "text/result/shapes/sections.h"

enum {
    MW_BLOCK_COMMENTS = 1 << 0,
    MW_TRIPLE_QUOTES = 1 << 1,
    MW_BACKTICKS = 1 << 2,       /* They quote strings of many lines. */
    MW_LONG_STRINGS = 1 << 3,    /* A string in double quotes may have many lines. */
    MW_HEREDOCS = 1 << 4,        /* <<END */
    MW_REGEXES = 1 << 5,         /* /pattern/ */
    MW_BARE_FUNCTIONS = 1 << 6,  /* No keyword starts a function: name(...) { */
    MW_PROTOTYPES = 1 << 7,      /* type name(...); */
    MW_FUNCTION_VALUES = 1 << 8, /* name = (...) => */
    MW_ANY_CASE = 1 << 9,
    MW_POD = 1 << 10, /* A manual stands between "=head1" or the like, and "=cut". */
};

/* Each list has spaces between its words. */
typedef struct mw_language {
    const char *comment; /* starts one that ends with its line */
    unsigned traits;
    const char *functions; /* keywords that define a function */
    const char *types;     /* keywords that define anything else */
    const char *modifiers; /* words that may stand before those */
    /* Starts of lines that are typical of it. A "*" stands between a start and an end. */
    const char *const *signs;
} mw_language;

/* The language with the most signs in `sample`, or NULL if none has enough. */
const mw_language *mw_language_of(mw_str sample);
bool mw_has_sign(const mw_language *language, mw_str line);

/* Reads the lines of code, and passes over comments and the insides of long strings. */
typedef struct mw_code_reader {
    const mw_language *language;
    mw_numbered_text in;
    mw_str code;   /* the last line read, without its indentation and its closing comment */
    size_t indent; /* in columns */
    mw_str closer; /* what ends the string or comment that is open */
    bool is_in_heredoc;
    bool is_in_pod;
    bool has_escapes;
} mw_code_reader;

bool mw_next_code(mw_code_reader *reader);

/* The classes, functions and other definitions. Each name is a part of its title. */
mw_sections mw_definitions(mw_arena *arena, const mw_language *language, mw_str text);

static inline bool mw_is_name_byte(char c)
{
    return mw_is_alnum(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}
