/* The order of an ecosystem's versions, and which of them a request allows. */
#pragma once

#include "core/base/str.h"

typedef enum mw_match {
    MW_MATCH_NO,
    MW_MATCH_YES,
    MW_MATCH_IF_NO_OTHER, /* a Python pre-release that was not asked for */
    MW_MATCH_BAD_REQUEST,
} mw_match;

/* `compare` and `match` take only versions that are valid. */
typedef struct mw_versioning {
    bool (*is_valid)(const char *version);
    int (*compare)(const char *a, const char *b);
    mw_match (*match)(const char *version, const char *request);
} mw_versioning;

extern const mw_versioning mw_semver, mw_pep440;

#define MW_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline bool mw_accept(const char **at, const char *token)
{
    size_t len = 0;
    while (token[len] && mw_to_lower((*at)[len]) == token[len])
        len++;
    *at += token[len] ? 0 : len;
    return !token[len];
}

/* Leaves room to add 1. */
static inline bool mw_accept_number(const char **at, uint64_t *value)
{
    size_t len = strspn(*at, "0123456789");
    bool fits = len > 0 && len < 19 && mw_parse_u64((mw_str){*at, len}, value);
    *at += fits ? len : 0;
    return fits;
}
