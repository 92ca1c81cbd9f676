/*
 * The structure of JSON Schema, drafts 7 to 2020-12: where subschemas are, where references lead,
 * and which definitions are in use.
 *
 * Position decides what a key means. A property may be named "type" or "$ref", and the contents of
 * `default`, `enum`, `const`, `examples` and unknown keywords are data.
 */
#pragma once

#include "core/base/map.h"
#include "core/doc/node.h"

/* What the value of a keyword must be in 2020-12. */
typedef enum mw_schema_shape {
    MW_SHAPE_STRING,
    MW_SHAPE_BOOL,
    MW_SHAPE_NUMBER,
    MW_SHAPE_POSITIVE,
    MW_SHAPE_COUNT,
    MW_SHAPE_ARRAY,
    MW_SHAPE_ID,
    MW_SHAPE_NAMES, /* an array of different strings */
    MW_SHAPE_NAMES_MAP,
    MW_SHAPE_TYPES, /* a type's name, or an array of them */
    MW_SHAPE_SCHEMA,
    MW_SHAPE_SCHEMA_LIST,
    MW_SHAPE_SCHEMA_MAP,
} mw_schema_shape;

typedef enum mw_keyword_role {
    MW_KEYWORD_CONSTRAINS, /* the value, or its parts */
    MW_KEYWORD_ANNOTATES,  /* validators skip it */
    MW_KEYWORD_COMBINES,   /* its subschemas apply to the same value as their parent */
    MW_KEYWORD_DEFINES,    /* its subschemas apply only where they are referred to */
} mw_keyword_role;

typedef struct mw_keyword {
    const char *name;
    mw_schema_shape shape;
    mw_keyword_role role;
} mw_keyword;

/* NULL for an unknown keyword, and for one that takes any value. */
const mw_keyword *mw_schema_keyword(mw_str name);

/* Whether the `type` of a schema is `name`, or a list that holds it. */
bool mw_schema_has_type(const mw_node *schema, const char *name);

/* Whatever stands where a schema should, so `node` may be of any kind. */
typedef struct mw_subschema {
    const mw_node *node;
    const mw_keyword *keyword; /* that holds it; NULL for the root and under an unknown keyword */
    struct mw_subschema *parent;
    struct mw_subschema *first; /* children, in the order of the document */
    struct mw_subschema *last;
    struct mw_subschema *next;
    struct mw_subschema *resource; /* what "#" means here */
    const mw_node *ref;            /* its `$ref`, if that is a string */
    struct mw_subschema *target;   /* where `ref` leads; NULL if nowhere in this document */
    size_t index;                  /* in `all` */
    bool used;                     /* false within a definition that nothing in use refers to */
} mw_subschema;

/* Borrows the tree that it was made from. */
typedef struct mw_schema {
    mw_list(mw_subschema *) all; /* the root first, and each parent before its children */
    size_t unused_definitions;
} mw_schema;

/* Takes linear time. Empty if `root` is NULL; incomplete if the arena has failed. */
mw_schema mw_schema_index(mw_arena *arena, const mw_node *root);

static inline bool mw_subschema_has_role(const mw_subschema *sub, mw_keyword_role role)
{
    return sub->keyword && sub->keyword->role == role;
}

/* A `$ref` in use through which the schema contains itself, or NULL. */
const mw_node *mw_schema_find_recursion(mw_arena *arena, const mw_schema *schema);
/* A `$ref` in use that leads back to itself through nothing but references, or NULL. */
const mw_node *mw_schema_find_ref_loop(mw_arena *arena, const mw_schema *schema);

/* Append the schema on one line, without unused definitions. Keys and scalars keep their bytes. */
void mw_schema_write_pruned(mw_buf *out, const mw_schema *schema);

/* Whether a value is of the type "integer", as 2.0 and a number past 64 bits also are. */
static inline bool mw_schema_is_integer(const mw_node *value)
{
    int64_t whole = 0;
    return value->kind == MW_NUMBER &&
           (!strpbrk(value->text.ptr, ".eE") || mw_integer(value, &whole));
}
