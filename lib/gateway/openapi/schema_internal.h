/*
 * What the files schema*.c share. A schema takes three steps: schema_read.c reads it as far as it
 * is asked for, schema_plan.c decides how much of it one definition shows, and schema_write.c
 * writes that.
 */
#pragma once

#include "core/base/map.h"
#include "gateway/openapi/prose.h"
#include "gateway/openapi/schema.h"

struct mw_schemas {
    mw_arena *arena;
    mw_schemas_follow follow;
    void *data;
    mw_map by_node; /* the schema of each node that a reference has led to, or that is within one */
};

enum {
    MW_TYPE_STRING = 1 << 0,
    MW_TYPE_INTEGER = 1 << 1,
    MW_TYPE_NUMBER = 1 << 2,
    MW_TYPE_BOOLEAN = 1 << 3,
    MW_TYPE_ARRAY = 1 << 4,
    MW_TYPE_OBJECT = 1 << 5,
    MW_TYPE_NULL = 1 << 6,
};

/* The name of one of those bits; NULL for none or several. */
const char *mw_api_type_name(unsigned type);
/* The bits for the value of a `type`; 0 for any value. */
unsigned mw_api_types(const mw_node *type);

/* What may differ between two uses of one component. */
typedef struct mw_api_remarks {
    mw_str description;
    const mw_node *fallback; /* `default` */
    bool is_nullable;
    bool is_deprecated;
} mw_api_remarks;

typedef struct mw_api_property {
    mw_str name;
    mw_api_schema *schema;
    bool is_required;
} mw_api_property;

typedef mw_list(mw_api_schema *) mw_api_schema_list;

/* The values of an `enum` or a `const`. */
typedef struct mw_api_values {
    mw_str list;      /* as JSON with commas between them, and without null; empty if any will do */
    mw_str sample;    /* a sentence that stands in for the list */
    bool is_too_long; /* to be shown in any definition; the list is then empty */
    bool is_keyword; /* False if a client would refuse them as an `enum`, so that they are prose. */
} mw_api_values;

/* What a schema accepts, with all of its `allOf` merged. The schemas within it are not yet read. */
typedef struct mw_api_content {
    unsigned types;
    mw_api_remarks remarks;
    mw_str limits;  /* JSON members such as "minimum", with commas between them */
    mw_str pattern; /* one that a client would refuse as a keyword, so that it is prose */
    mw_api_values values;
    mw_list(mw_api_property) properties;
    size_t defined_count; /* of properties, with those that turn out to be read-only */
    mw_api_schema *items;
    mw_api_schema *others; /* `additionalProperties` */
    mw_api_schema_list tuple;
    mw_api_schema_list choices; /* `anyOf` or `oneOf` */
    bool is_closed;
    bool is_file;

    bool only_requires;  /* Its properties are only the names in its `required`. */
    bool has_read_only;  /* Some properties were taken out. */
    bool has_more_rules; /* It has rules that are never shown, such as `not`. */
    bool is_settled;     /* by mw_api_content_settle() */
} mw_api_content;

struct mw_api_schema {
    mw_schemas *schemas;
    mw_arena *arena; /* that holds it and its parts */
    const mw_node *node;
    const mw_api_schema *also; /* what an earlier part of an `allOf` says of the same property */
    /* The rest is set by mw_api_schema_load(). */
    mw_api_content *content; /* shared by all uses of a component */
    mw_api_remarks remarks;
    mw_api_description description;
    mw_str fallback;  /* as JSON; empty if there is none that can be shown */
    mw_str component; /* the name at the end of the reference that led to the content */
};

/* Read a schema if that has not been done. Never NULL: what cannot be read accepts any value. */
const mw_api_schema *mw_api_schema_load(mw_api_schema *schema);
/* Take out the properties that are read-only. */
void mw_api_content_settle(mw_api_content *content);

/* schema_keywords.c */

/* The keywords that limit a value, of which the last part of an `allOf` to have one decides. */
typedef struct mw_api_keywords {
    mw_map limits; /* the value for each keyword, as 2020-12 names it */
    const mw_node *values;
} mw_api_keywords;

/* Note those that `schema` has. */
void mw_api_keywords_add(mw_arena *arena, mw_api_keywords *keywords, const mw_node *schema);
bool mw_api_is_limit(mw_str keyword);
/* Put them into `content` in their valid form, which also settles its types. */
void mw_api_keywords_apply(mw_arena *arena, const mw_api_keywords *keywords,
                           mw_api_content *content);
/* A default as JSON; empty if it is long or not of the content's type. */
mw_str mw_api_fallback(mw_arena *arena, const mw_node *value, const mw_api_content *content);

/* schema_pattern.c */

/* Whether JavaScript and Python both compile a pattern, and providers take it. */
bool mw_api_is_portable(mw_str pattern);

/* schema_plan.c */

/* A place in a definition where a schema stands. */
typedef struct mw_api_slot {
    const mw_api_schema *schema;
    struct mw_api_view *view;
    mw_api_description description;
    mw_str shown_description;
    mw_str title;
} mw_api_slot;

/* How much of a content one definition shows. A slot that is NULL is not shown. */
typedef struct mw_api_view {
    mw_api_content *content;
    mw_api_slot *first_use;
    size_t uses;
    size_t nullable_uses;
    mw_api_slot **properties; /* one for each of the content's, or NULL if none is shown */
    size_t shown_properties;
    mw_api_slot *items;
    mw_api_slot *others;
    mw_list(mw_api_slot *) tuple;
    mw_list(mw_api_slot *) choices;
    bool is_open; /* Its content is settled. */
    bool shows_values;
    const char *name; /* in `$defs`, once it is there */
} mw_api_view;

/* One slot for each argument, or NULL if the arena has failed. */
mw_api_slot *mw_api_plan(mw_arena *arena, const mw_schemas_argument *arguments, size_t count);

/* A map's key for the address that `*holder` holds. The holder must live as long as the map. */
#define MW_ADDRESS_KEY(holder) ((mw_str){(const char *)(holder), sizeof(void *)})
