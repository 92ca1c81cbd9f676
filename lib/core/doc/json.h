/*
 * The span scanner: JSON (RFC 8259) and JSONC, for configs and wire messages alike.
 *
 * jansson cannot do this job: it gives no positions, reads no comments, rewrites 0.1, and rejects
 * valid traffic such as big integers and lone surrogates.
 */
#pragma once

#include "core/doc/node.h"

/* A node is forty times the size of the "1," that it may stand for, so a larger tree is refused. */
#define MW_JSON_MOST_VALUES 4000000
#define MW_JSON_TOO_MANY_VALUES "larger than the limit of 4 million values"

typedef struct mw_json_options {
    /* Read comments and trailing commas, and list them in the document. */
    bool jsonc;
    /* Read what servers really send: NaN, Infinity, and strings that are not UTF-8. */
    bool wire;
    /* Make nodes only this far below the root (0: all). The rest is checked and left in `raw`. */
    unsigned depth;
    /*
     * For reading a little of much: copy nothing. Keys and texts then point into the source and do
     * not end in NUL, a string keeps its escapes until mw_json_text(), and repeated keys all stay.
     */
    bool skim;
} mw_json_options;

#define MW_JSON_FILE ((mw_json_options){.jsonc = true})
#define MW_JSON_WIRE ((mw_json_options){.wire = true})

/* MCPW_OK, MCPW_ERR_MEMORY, or MCPW_ERR_SYNTAX or MCPW_ERR_LIMIT with `doc->error`. Skips a BOM. */
mcpw_status mw_json_read(mw_doc *doc, mw_arena *arena, mw_str text, mw_json_options options);

/* The decoded text of a string that was skimmed; empty for any other kind of node. */
mw_str mw_json_text(mw_arena *arena, const mw_node *skimmed);

/* After MCPW_ERR_LIMIT: what the text is, such as "nested deeper than the limit of 512". */
const char *mw_json_excess(const mw_doc *doc);

/* A quick bound for any text: its commas and opening brackets are within the limit of values. */
bool mw_has_few_values(mw_str text);
/* Whether the whole tree of JSON from a server would pass that limit. It builds no tree. */
bool mw_json_has_too_many_values(mw_str text);

/*
 * The tree of JSON from a server, down to `depth` (0: all); NULL if it does not parse. Too many
 * values fail the arena, so that no caller takes a large list for an empty one.
 */
const mw_node *mw_json_tree(mw_arena *arena, mw_str text, unsigned depth);

/* Read a JSON or JSONC file; a syntax error names its line and column. */
mcpw_status mw_json_load(const mw_node **out, mw_arena *arena, const char *path, size_t limit,
                         mcpw_error **error);
