/* Adding to a JSON, JSONC or TOML document and taking that out again, so that all other bytes stay.
 */
#pragma once

#include "core/doc/node.h"

/* Either adds `items` to the list at `keys`, or sets the member at `keys` to `value`. */
typedef struct mw_amendment {
    const char *const *keys;
    const char *const *items;
    const char *value; /* as it is written in the document */

    /* mw_amend() fills these in, and leaves in `items` only those that the list lacked. */
    const char *former; /* the value that was replaced, or NULL */
    uint32_t created;   /* how many of the last keys were missing */
} mw_amendment;

typedef struct mw_amended {
    mw_arena *arena;
    mw_str text;
    bool toml;
} mw_amended;

/* Returns false, and changes nothing, if the document has no place for the amendment. */
bool mw_amend(mw_amended *document, mw_amendment *amendment);
/* Take out what is left of an amendment. A value that has been changed since stays. */
void mw_unamend(mw_amended *document, const mw_amendment *amendment);

/* The strings as a list on one line, which JSON and TOML read alike. */
const char *mw_quoted_list(mw_arena *arena, const char *const *strings);
