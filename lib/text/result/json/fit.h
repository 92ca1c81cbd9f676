/* Choosing what to show of JSON that is too large, so that a model can still act on it. */
#pragma once

#include "text/result/json/layout.h"
#include "text/result/meter.h"

/* How many items of an array are worth outlining for a budget. */
size_t mw_most_rows(int64_t budget);

/* The text of `layout` in at most `room` tokens. Its tables then say what is shown. */
mw_str mw_fit(const mw_meter *meter, mw_layout *layout, int64_t room);

/* What a fitted layout lacks. */
typedef struct mw_gap {
    const mw_json_table *unfinished; /* the first list with rows to come, or NULL */
    const char *path;                /* a whole item or value, to read next; or NULL */
} mw_gap;

mw_gap mw_fit_gap(mw_arena *arena, const mw_layout *layout);
