/*
 * Making structuredContent smaller, so that it still matches its schema and says that it is
 * partial. An object that may gain a member says so in "_partial". Any other value loses only the
 * ends of strings, each of which then says so itself.
 */
#pragma once

#include "core/doc/schema.h"
#include "text/result/meter.h"

typedef struct mw_shrinking {
    const mw_meter *meter;
    mw_schema schema; /* may be empty */
    const mw_node *value;
    const mw_node *kept; /* from mw_keep(), or `value`; the rest goes unless it is required */
    mw_str original;     /* a string that `stand_in` replaces where that is allowed; may be empty */
    mw_str stand_in;
    const char *notice; /* says that it is partial, and where the rest is */
} mw_shrinking;

/* All give the `raw` of the value if they cut nothing. */

/* All that is kept, or an empty string if that is not within `budget`. */
mw_str mw_shrink_nothing(const mw_shrinking *how, int64_t budget);
/*
 * The value with all of `stand_in` in it: as "_partial" beside the required members, or else in
 * place of `original`. Empty if that is not within `budget`.
 */
mw_str mw_shrink_to_view(const mw_shrinking *how, int64_t budget);
/* Within `budget`, unless what the schema pins, or what cannot be marked, is larger. */
mw_str mw_shrink(const mw_shrinking *how, int64_t budget);
