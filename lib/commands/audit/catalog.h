/* What a registry says of one package: an npm packument, or a page of Python's simple index. */
#pragma once

#include "commands/audit/version.h"
#include "core/base/map.h"

typedef struct mw_release {
    const char *version;
    const char *notice; /* NULL unless it is deprecated or yanked; may be "" */
    mw_str bin;         /* the JSON of npm's "bin" */
} mw_release;

typedef struct mw_catalog {
    const mw_versioning *versioning;
    mw_list(mw_release *) releases;
    mw_map by_version;
    mw_map tags; /* to a version */
    const mw_release *latest;
    char last_release[sizeof "2026-03-01"]; /* "" if the registry gives no dates */
    const char *removal;                    /* such as "was unpublished", or NULL */
    const char *retirement;                 /* "archived" or "deprecated", or NULL */
    const char *notice;                     /* the reason for either, or NULL */
} mw_catalog;

/* False if the text is no such document about `name`. */
bool mw_packument_read(mw_catalog *catalog, mw_arena *arena, const char *name, mw_str text);
bool mw_simple_index_read(mw_catalog *catalog, mw_arena *arena, const char *name, mw_str text);

/* simple_html.c: the HTML form of an index's page, rewritten as the JSON form. */
mw_str mw_simple_html_to_json(mw_arena *arena, const char *name, mw_str html);

/* The release that a launcher would pick, or NULL. */
const mw_release *mw_catalog_pick(const mw_catalog *catalog, const char *request);

/* A Python project's name as an index spells it (PEP 503). */
const char *mw_python_name(mw_arena *arena, mw_str name);
