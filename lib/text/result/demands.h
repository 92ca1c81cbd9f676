/*
 * What a schema demands of a value that is made smaller. The value is taken to be valid, and every
 * subschema that may apply is obeyed at once, so no validator is needed.
 */
#pragma once

#include "core/doc/schema.h"

/* The member that we add to an open object to say that it is partial. */
#define MW_PARTIAL_KEY "_partial"

typedef struct mw_demands {
    mw_list(const mw_subschema *) schemas;
    bool is_frozen;    /* Any change might make the value invalid. */
    bool items_frozen; /* Items may be removed, but not changed. */
    bool is_open;      /* An object may gain a member, and a string may grow. */
    uint64_t least;    /* The fewest items, members or characters allowed. */
} mw_demands;

mw_demands mw_demands_of_root(mw_arena *arena, const mw_schema *schema, const mw_node *value);
mw_demands mw_demands_of_child(mw_arena *arena, const mw_demands *parent, const mw_node *container,
                               const mw_node *child);
/* Whether an object must keep its member `key`. */
bool mw_demands_member(const mw_demands *object, mw_str key);
