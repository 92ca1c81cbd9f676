/*
 * Runs the matchers of hooks, which are JavaScript regular expressions. regcomp() will not do: it
 * has no lookahead and no \w, depends on the locale, and lets a project's file take any time.
 */
#pragma once

#include "core/base/str.h"

typedef enum mw_regex_result {
    MW_REGEX_NO,
    MW_REGEX_YES,
    MW_REGEX_UNKNOWN, /* The pattern is malformed, too costly or not supported. */
} mw_regex_result;

/* Whether `pattern` matches anywhere in `name`. */
mw_regex_result mw_regex_search(const char *pattern, mw_str name);
