/* The kinds of value that a parameter takes. This is all that we check of a JSON Schema. */
#pragma once

#include "core/base/map.h"
#include "core/doc/node.h"

enum {
    MW_KIND_STRING = 1 << 0,
    MW_KIND_INTEGER = 1 << 1,
    MW_KIND_FRACTION = 1 << 2,
    MW_KIND_BOOLEAN = 1 << 3,
    MW_KIND_ARRAY = 1 << 4,
    MW_KIND_OBJECT = 1 << 5,
    MW_KIND_NULL = 1 << 6,
    MW_KIND_NUMBERS = MW_KIND_INTEGER | MW_KIND_FRACTION,
    MW_KIND_ALL = (1 << 7) - 1,
};

/* `type` is a name or a list of names. Anything else, and NULL, rules nothing out. */
unsigned mw_kinds_of_type(const mw_node *type);
/* What a parameter's `type`, `schema` and `nullable` allow. `defs` has schemas by their names. */
unsigned mw_kinds_of_param(const mw_node *param, const mw_map *defs);
/* What `value` must be and is not, such as "a string or an array"; or NULL. */
const char *mw_kinds_fault(mw_arena *arena, unsigned kinds, const mw_node *value);
/* What `value` clearly means as one of `kinds`, such as 7 for "7"; or else `value` itself. */
const mw_node *mw_kinds_convert(mw_arena *arena, unsigned kinds, const mw_node *value);
