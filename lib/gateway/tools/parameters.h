/* A tool's parameters, as far as a signature or a command line needs to know them. */
#pragma once

#include "core/doc/schema.h"

typedef enum mw_value_type {
    MW_TYPE_STRING = 1 << 0,
    MW_TYPE_NUMBER = 1 << 1,
    MW_TYPE_INTEGER = 1 << 2,
    MW_TYPE_BOOLEAN = 1 << 3,
    MW_TYPE_ARRAY = 1 << 4,
    MW_TYPE_OBJECT = 1 << 5,
    MW_TYPE_NULL = 1 << 6,
} mw_value_type;

/* What a schema takes, with its references followed and its alternatives joined. */
typedef struct mw_accepted {
    unsigned types;                   /* a set of mw_value_type; 0 takes anything */
    mw_list(const mw_node *) choices; /* if there are any, it takes nothing else */
    const mw_subschema *items;        /* NULL unless one schema holds for all items */
    mw_str description;
} mw_accepted;

typedef struct mw_parameter {
    mw_str name;
    bool required;
    mw_accepted value;
    const mw_subschema *schema; /* NULL if several schemas declare it */
} mw_parameter;

typedef struct mw_parameters {
    mw_list(mw_parameter) all;
    mw_map by_name;
    bool open; /* it takes other names too */
} mw_parameters;

mw_parameters mw_parameters_of(mw_arena *arena, const mw_node *tool);
/* The members of an object that `schema` describes. */
mw_parameters mw_parameters_in(mw_arena *arena, const mw_subschema *schema);
/* A NULL schema accepts anything. */
mw_accepted mw_accepted_by(mw_arena *arena, const mw_subschema *schema);
/* Whether a value has one of the types and choices. Its parts are not looked at. */
bool mw_accepts(const mw_accepted *accepted, const mw_node *value);

/* Its name in JSON Schema. */
const char *mw_type_name(mw_value_type type);
/* Such as "string[]" or "asc|desc". */
const char *mw_type_text(mw_arena *arena, const mw_accepted *accepted);
/* Such as "(path: string, head?: number)". */
const char *mw_signature(mw_arena *arena, const mw_parameters *parameters);
/* The same in about `most` bytes. If some must go, the required ones come first, and "..." last. */
const char *mw_short_signature(mw_arena *arena, const mw_parameters *parameters, size_t most);
/* The first sentence of its description. */
const char *mw_summary(mw_arena *arena, const mw_node *tool);
