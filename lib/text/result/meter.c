/* Counts tokens up to a limit, and searches for the largest size that fits. */
#include "text/result/meter.h"

#include "core/base/unicode.h"

/* A text that is cut in the middle of a word may count a few tokens more than the whole. */
enum {
    CUT_SLACK = 16
};

int64_t mw_tokens(const mw_meter *meter, mw_str text, int64_t limit)
{
    for (size_t most = mw_most_bytes(limit) / 3;; most *= 2) {
        mw_str start = mw_utf8_clean(meter->arena, mw_utf8_prefix(text, most));
        uint64_t tokens = 0;
        if (mcpw_tokenizer_count(meter->tokenizer, start.ptr, start.len, &tokens, NULL) != MCPW_OK)
            meter->arena->failed = true;
        if (meter->arena->failed || tokens > MW_NO_BUDGET)
            return MW_NO_BUDGET + 1;
        if (text.len <= most || (int64_t)tokens > limit + CUT_SLACK)
            return (int64_t)tokens;
    }
}

bool mw_fits(const mw_meter *meter, mw_str text, int64_t budget)
{
    return budget > MW_NO_BUDGET / 64 || mw_tokens(meter, text, budget) <= budget;
}

bool mw_buf_fits(const mw_meter *meter, const mw_buf *buf, int64_t budget)
{
    return buf->len <= mw_most_bytes(budget) && mw_fits(meter, mw_buf_str(buf), budget);
}

size_t mw_largest(size_t least, size_t most, bool (*fits)(void *data, size_t size), void *data)
{
    /* The search goes upwards first, so that no attempt is much larger than the answer. */
    size_t step = 1;
    bool rising = true;
    while (least < most) {
        size_t size = least + (rising ? MW_MIN(step, most - least) : (most - least + 1) / 2);
        if (fits(data, size)) {
            least = size;
            step *= 4;
        } else {
            most = size - 1;
            rising = false;
        }
    }
    return least;
}

typedef struct prefix_search {
    const mw_meter *meter;
    mw_str text;
    int64_t budget;
} prefix_search;

static bool prefix_fits(void *data, size_t length)
{
    const prefix_search *s = data;
    return mw_fits(s->meter, mw_utf8_prefix(s->text, length), s->budget);
}

mw_str mw_prefix_within(const mw_meter *meter, mw_str text, int64_t budget)
{
    prefix_search search = {meter, text, budget};
    return mw_utf8_prefix(text, mw_largest(0, text.len, prefix_fits, &search));
}
