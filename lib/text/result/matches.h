/* What a `match` finds in a text or in JSON, and where. */
#pragma once

#include "core/doc/node.h"
#include "text/result/excerpt.h"
#include "text/result/range.h"

/* Of a longer line, only the part around a match is shown, and so each such part counts. */
#define MW_SHORT_LINE_BYTES 400

/* A JSON value, with the way to it from the selection. */
typedef struct mw_trail {
    const struct mw_trail *parent; /* NULL at the selection */
    const mw_node *node;
    size_t index; /* among the children of `parent` */
} mw_trail;

/* A text that is searched line by line: the selection, a string in it, or a decoded blob. */
typedef struct mw_passage {
    mw_str text;
    bool is_decoded;
} mw_passage;

typedef struct mw_occurrence {
    const mw_trail *value;     /* NULL outside JSON */
    const mw_trail *item;      /* the row or record that holds `value`, or is it; or NULL */
    const mw_passage *passage; /* NULL if `value` is short, or matches by its key */
    size_t line_number;        /* These four are within `passage`. */
    mw_str line;
    const char *hit;    /* where the match starts */
    mw_str part;        /* of `line`, around `hit` */
    bool is_whole_item; /* The item is small, so all that it holds counts as one match. */
} mw_occurrence;

typedef struct mw_matches {
    const mw_meter *meter;
    mw_ref_query query;
    mw_str text;         /* the selection */
    const mw_node *node; /* the same as JSON, or NULL */
    bool is_gathered;    /* `node` is not in the source, so no path leads into it */

    /* mw_matches_find() sets the rest. */
    mw_list(mw_occurrence) all;
    bool is_by_regex;
    const char *regex_problem; /* why the match, which is nowhere, is no regular expression */
    size_t from;               /* the matches that are within the range */
    size_t to;
} mw_matches;

/* Find `query.match` itself or, if that is nowhere in the selection, as a regular expression. */
mcpw_status mw_matches_find(mw_matches *matches, const mw_range *range, mcpw_error **error);

/* The text behind a blob, which is searched in its place; empty for any other text. */
mw_str mw_decoded_text(const mw_meter *meter, mw_str text);

/* matches_view.c */

/* An mw_excerpt_fn on an mw_matches: each match with its place and a little context. */
mw_excerpt mw_matches_view(void *matches, int64_t room);
/* For a program: each line or item that matches, once and whole. The note has their places. */
mw_excerpt mw_matches_exact(const mw_matches *matches);
