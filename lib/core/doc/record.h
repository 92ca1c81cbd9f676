/* A struct and its JSON object, described once by a table of fields for both directions. */
#pragma once

#include "core/doc/node.h"
#include "core/doc/value.h"

typedef enum mw_field_type {
    MW_FIELD_TEXT,   /* const char *; left out when NULL */
    MW_FIELD_TEXTS,  /* const char *const *; left out when empty */
    MW_FIELD_COUNT,  /* int64_t; left out when -1 */
    MW_FIELD_DELTA,  /* int64_t of either sign */
    MW_FIELD_SMALL,  /* uint32_t; left out when 0 */
    MW_FIELD_BOOL,   /* bool */
    MW_FIELD_FLAG,   /* bool; left out when false */
    MW_FIELD_CHOICE, /* an enum, written as one of `choices` */
} mw_field_type;

/* A table ends with {0}. */
typedef struct mw_field {
    const char *key;
    size_t offset;
    mw_field_type type;
    bool required;              /* when reading */
    const char *const *choices; /* by the enum's values; ends in NULL */
} mw_field;

#define MW_FIELD(json_key, field_type, record, member) \
    .key = (json_key), .type = MW_FIELD_##field_type, .offset = offsetof(record, member)

/* A new object, or NULL. */
json_t *mw_record_value(const mw_field *fields, const void *record);
/* Add the fields to `*object`, as mw_value_set() does. */
void mw_record_add(json_t **object, const mw_field *fields, const void *record);

/* Fill `record` with copies in `arena`. Returns the first missing or wrong field, or NULL. */
const mw_field *mw_record_read(void *record, mw_arena *arena, const mw_field *fields,
                               const mw_node *object);
