/* Describes a package's releases, and how each ecosystem orders and matches their versions. */
#pragma once

#include "core/base/map.h"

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

static inline int mw_compare_numbers(const uint64_t *a, const uint64_t *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return MW_ORDER(a[i], b[i]);
    return 0;
}

/* Moves `*at` past `token`, which is in lower case, if the text starts with it in any case. */
static inline bool mw_accept(const char **at, const char *token)
{
    size_t len = 0;
    while (token[len] && mw_to_lower((*at)[len]) == token[len])
        len++;
    *at += token[len] ? 0 : len;
    return !token[len];
}

/* Takes at most 18 digits, so that adding 1 cannot overflow. */
static inline bool mw_accept_number(const char **at, uint64_t *value)
{
    size_t len = strspn(*at, "0123456789");
    bool fits = len > 0 && len < 19 && mw_parse_u64((mw_str){*at, len}, value);
    *at += fits ? len : 0;
    return fits;
}

typedef struct mw_release {
    const char *version;
    const char *notice; /* NULL unless it is deprecated or yanked; may be "" */
    mw_str bin;         /* the JSON of npm's "bin" */
} mw_release;

typedef struct mw_catalog {
    const mw_versioning *versioning;
    mw_list(mw_release *) releases;
    mw_map by_version;
    mw_map tags; /* from a tag to its version */
    const mw_release *latest;
    char last_release[sizeof "2026-03-01"]; /* "" if the registry gives no dates */
    const char *removal;                    /* such as "was unpublished", or NULL */
    const char *retirement;                 /* "archived" or "deprecated", or NULL */
    const char *notice;                     /* the reason for either, or NULL */
} mw_catalog;

/* These return false if the text is not such a document about `name`. */
bool mw_packument_read(mw_catalog *catalog, mw_arena *arena, const char *name, mw_str text);
bool mw_simple_index_read(mw_catalog *catalog, mw_arena *arena, const char *name, mw_str text);

/* Rewrites the HTML form of an index's page as the JSON form. */
mw_str mw_simple_html_to_json(mw_arena *arena, const char *name, mw_str html);

/* Returns the release that a launcher would pick, or NULL. */
const mw_release *mw_catalog_pick(const mw_catalog *catalog, const char *request);

/* Spells a Python project's name as an index does (PEP 503). */
const char *mw_python_name(mw_arena *arena, mw_str name);
