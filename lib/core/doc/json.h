/*
 * The span scanner: JSON (RFC 8259) and JSONC, for configs and wire messages alike.
 *
 * jansson cannot do this job: it gives no positions, reads no comments, rewrites 0.1, and rejects
 * valid traffic such as big integers and lone surrogates.
 */
#pragma once

#include "core/doc/node.h"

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

/* The tree of JSON from a server, down to `depth` (0: all); NULL if it does not parse. */
const mw_node *mw_json_tree(mw_arena *arena, mw_str text, unsigned depth);

/* Read a JSON or JSONC file; a syntax error names its line and column. */
mcpw_status mw_json_load(const mw_node **out, mw_arena *arena, const char *path, size_t limit,
                         mcpw_error **error);
