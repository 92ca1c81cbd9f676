/* The `range` of a query: "10-20", "10-", "10", or "-20" for the last 20. */
#pragma once

#include "core/base/str.h"

typedef enum mw_range_unit {
    MW_RANGE_ITEMS = 0, /* or lines, where there are no items */
    MW_RANGE_BYTES = 'b',
    MW_RANGE_MATCHES = 'm',
} mw_range_unit;

typedef struct mw_range {
    mw_range_unit unit;
    uint64_t first;
    uint64_t last;     /* included; UINT64_MAX if it is open */
    uint64_t from_end; /* Unless 0, the range is that many at the end. */
} mw_range;

/* NULL gives the range of everything. */
mcpw_status mw_range_parse(mw_range *out, const char *text, mcpw_error **error);
/* Where the range starts among `count` things that are numbered from `base`. */
uint64_t mw_range_first(const mw_range *range, size_t count, size_t base);
