/* How a client rewrites the input schema of a tool before it sends it. */
#pragma once

#include "core/doc/node.h"

/* A list of keywords has spaces between them. All zero leaves a schema as it is. */
typedef struct mw_schema_rules {
    const char *kept;      /* it sends only these keywords, in this order; NULL for all */
    const char *described; /* it moves these keywords into the description */
    bool sorts_keywords;
    bool drops_unused_definitions;
    /* It makes `const` an `enum`, infers a missing `type`, and adds `properties` and `items`. */
    bool completes;
    bool closes_root;           /* it sets `additionalProperties` to false there */
    const char *added_property; /* a member of the root's `properties`, as JSON */

    /*
     * A larger schema loses parts until it fits: descriptions, then definitions, then what is
     * nested deeply, and then anyOf, oneOf and allOf.
     */
    unsigned byte_limit;
    const char *byte_limit_key; /* the key of an entry that sets another limit */
} mw_schema_rules;

/* Append `schema`, which may be NULL. `byte_limit` is the one in force, or 0 for none. */
void mw_rewrite_schema(mw_buf *out, const mw_node *schema, const mw_schema_rules *rules,
                       size_t byte_limit);
