/* Measuring text against a budget, in time that depends on the budget and not on the text. */
#pragma once

#include "core/base/arena.h"

#include <mcpw/tokenizer.h>

/* A budget that everything fits, and that sums do not overflow. */
#define MW_NO_BUDGET ((int64_t)1 << 40)

typedef struct mw_meter {
    mw_arena *arena; /* fails if the tokenizer does */
    const mcpw_tokenizer *tokenizer;
    int64_t page_budget; /* what a shell must repeat to get a page of the same size; may be 0 */
} mw_meter;

/* Turn a budget where 0 means "off" into one that can be compared. */
static inline int64_t mw_budget_or_none(int64_t budget)
{
    return budget > 0 ? MW_MIN(budget, MW_NO_BUDGET) : MW_NO_BUDGET;
}

/* Writers give up at this many bytes, since hardly any text has so many in `budget` tokens. */
static inline size_t mw_most_bytes(int64_t budget)
{
    return (size_t)MW_MIN((uint64_t)MW_MAX(budget, 0) * 16 + 256, SIZE_MAX / 2);
}

/* The tokens of `text` if they are at most `limit`, else some larger number. */
int64_t mw_tokens(const mw_meter *meter, mw_str text, int64_t limit);
bool mw_fits(const mw_meter *meter, mw_str text, int64_t budget);
/* A buffer whose writer gave up at mw_most_bytes() does not fit. */
bool mw_buf_fits(const mw_meter *meter, const mw_buf *buf, int64_t budget);

/* The longest start of `text` that fits, in whole characters. */
mw_str mw_prefix_within(const mw_meter *meter, mw_str text, int64_t budget);

/* The largest size above `least` and up to `most` that `fits`; else `least`. */
size_t mw_largest(size_t least, size_t most, bool (*fits)(void *data, size_t size), void *data);
