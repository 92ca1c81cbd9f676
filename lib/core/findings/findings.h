/* Makes findings. Callers pass slices of a file's text, which become lines and columns here. */
#pragma once

#include "core/base/map.h"
#include "core/findings/check_ids.h"
#include "core/secret/redact.h"

#include <mcpw/finding.h>

/* A file in memory. */
typedef struct mw_source {
    const char *path;
    mw_str text;
    mw_secrets secrets;          /* masked in excerpts and in findings about this file */
    mw_list(const char *) lines; /* where each line starts; filled on first use */
    mw_str concealed;            /* `text` with its secrets hidden, made for the first excerpt */
    /* The next column is counted from the last place, so a file of one line takes linear time. */
    const char *last_located;
    uint32_t last_column;
    bool is_kept; /* It is not ours to rewrite, so no finding in it is fixable. */
} mw_source;

/* Some bytes of a source. A NULL `span.ptr` means the whole file, and a NULL `source` no file. */
typedef struct mw_place {
    mw_source *source;
    mw_str span;
} mw_place;

/* New text for some bytes of a source. An empty span inserts. Without `text`, there is no edit. */
typedef struct mw_edit {
    mw_str span;
    const char *text;
} mw_edit;

/* All of a finding but its message. Strings are copied, except `rule` and `client`. */
typedef struct mw_issue {
    const char *rule;
    mcpw_severity severity;
    const char *client;
    const char *server;
    mw_place place;
    const char *hint;
    mw_place related;
    const char *related_message;
    const char *tool;
    int64_t tokens;
    mw_edit repair; /* This edits the source of `place`. Set it only for one right answer. */
} mw_issue;

typedef mw_list(const mcpw_finding *) mw_findings;

/* Lists the rules of a command, and returns NULL after the last. */
typedef const mcpw_rule *mw_rule_at(size_t index);

/* Returns the findings as an array that ends in NULL, even if there are none. */
const mcpw_finding *const *mw_findings_array(const mw_findings *findings);

/* Locating writes to a source, so a reader of a shared one uses a copy, which `copies` keeps. */
mw_source *mw_source_copy(mw_arena *arena, mw_map *copies, const mw_source *source);

/* Returns NULL without a source. Always pass the same arena for one source. */
const mcpw_location *mw_locate(mw_arena *arena, mw_place place);
/* This leaves out the excerpt, whose masking is most of the work. */
const mcpw_location *mw_locate_briefly(mw_arena *arena, mw_place place);

/* Make a finding with its texts masked, and add it to `findings`, if given. NULL without memory. */
const mcpw_finding *mw_report(mw_arena *arena, mw_findings *findings, const mw_issue *issue,
                              const char *format, ...) MW_PRINTF(4, 5);

/* Returns the repair of a `fixable` finding. It points into the source, and is not masked. */
mw_edit mw_finding_repair(const mcpw_finding *finding);

/* Copies a finding and its texts, but not its repair. */
mcpw_finding *mw_finding_dup(mw_arena *arena, const mcpw_finding *finding);
