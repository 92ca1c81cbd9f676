/*
 * Hook matchers, which are JavaScript regular expressions. regcomp() has no lookahead and no \w,
 * depends on the locale, and lets a project's file take any time and memory.
 */
#pragma once

#include "core/base/str.h"

typedef enum mw_match {
    MW_MATCH_NO,
    MW_MATCH_YES,
    MW_MATCH_UNKNOWN, /* the pattern is malformed, too costly, or uses what is not supported */
} mw_match;

/* Whether `pattern` matches anywhere in `name`. */
mw_match mw_regex_search(const char *pattern, mw_str name);
