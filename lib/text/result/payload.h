/* The JSON in a result's text, and trees that are made from parts of it. */
#pragma once

#include "core/doc/node.h"

typedef struct mw_payload {
    mw_str text;
    /* NULL for plain text. JSON Lines become an array, and JSON inside a string is parsed. */
    const mw_node *root;
    mw_str before; /* a few words around the JSON */
    mw_str after;
} mw_payload;

mw_payload mw_payload_read(mw_arena *arena, mw_str text);
/* NULL unless `text` is one JSON value, with few enough parts to hold in memory. */
const mw_node *mw_bounded_tree(mw_arena *arena, mw_str text);

static inline bool mw_is_container(const mw_node *node)
{
    return mw_is(node, MW_ARRAY) || mw_is(node, MW_OBJECT);
}

/* Whether a container was parsed from a string. Its `text` still holds that string. */
static inline bool mw_is_opened(const mw_node *node)
{
    return mw_is_container(node) && node->text.len > 0;
}

/* An array, or an object whose keys are data, such as ids. */
bool mw_has_items(const mw_node *node);
/* {"name": "Subject", "value": "Hello"} stands for a member. Gives its value, or else NULL. */
const mw_node *mw_pair_value(const mw_node *item, mw_str *name);
/* The child that has over half of the bytes of `node`, or NULL. */
const mw_node *mw_bulk_of(const mw_node *node);

/* Without spaces; keys and scalars keep their bytes. Gives up once `out` has over `most` bytes. */
void mw_write_compact(mw_buf *out, const mw_node *node, size_t most);

/* A container while it is being made. */
typedef struct mw_builder {
    mw_node node;
    mw_node *last;
} mw_builder;

/* Empty, with the kind, key and source of `model`. */
mw_builder mw_builder_like(const mw_node *model);
/* Append a shallow copy. */
void mw_builder_add(mw_arena *arena, mw_builder *builder, const mw_node *child);
/* NULL only if the arena has failed. */
mw_node *mw_builder_finish(mw_arena *arena, const mw_builder *builder);
