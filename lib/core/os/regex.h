/*
 * Regular expressions in bounded time, by PCRE2, which is loaded at first use. regcomp() will not
 * do: it has no lookahead and no \w, depends on the locale, and lets a pattern take any time.
 */
#pragma once

#include "core/base/str.h"

/* All searches with one mw_regex take about this long at most. */
#define MW_REGEX_SECONDS 2

typedef struct mw_regex mw_regex;

typedef enum mw_regex_result {
    MW_REGEX_NO,
    MW_REGEX_YES,
    MW_REGEX_UNKNOWN, /* The pattern is malformed or too costly, or PCRE2 is missing. */
} mw_regex_result;

/* If not, the pattern stands only for itself, and needs no library. */
static inline bool mw_regex_has_syntax(const char *pattern)
{
    return strpbrk(pattern, "\\^$.|?*+()[{") != NULL;
}

/* A pattern that ignores case, for text that may not be valid UTF-8. It may be MCPW_ERR_SYNTAX. */
mcpw_status mw_regex_new(mw_regex **out, const char *pattern, mcpw_error **error);
void mw_regex_free(mw_regex *regex);
MW_DEFINE_AUTO(mw_regex, mw_regex_free)

/* The first match from the offset `from` on. It is empty only if the pattern starts with ^. */
mw_regex_result mw_regex_find(mw_regex *regex, mw_str text, size_t from, mw_str *match);

/* Whether a pattern in JavaScript's syntax, such as a hook's matcher, matches in `name`. */
mw_regex_result mw_regex_search(const char *pattern, mw_str name);
