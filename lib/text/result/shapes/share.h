/* Divides a view among kinds of lines, so that a thousand links do not crowd out one form. */
#pragma once

#include "text/result/shapes/lines.h"

typedef struct mw_share {
    unsigned weight; /* A kind gets room in proportion to this, for as long as it has lines. */
    size_t bytes;    /* offered so far */
} mw_share;

/* False once the kind could fill the view alone, so that no more of it need be written. */
static inline bool mw_share_is_open(const mw_share *share, const mw_offers *offers)
{
    return share->bytes < mw_most_bytes(offers->room) / 2;
}

/* Offer a copy of `text` as the next line of its kind. */
static inline void mw_share_offer(mw_share *share, mw_offers *offers, size_t line, mw_str text)
{
    enum {
        LINE_NUMBER_BYTES = 12
    };
    if (text.len == 0 || !mw_share_is_open(share, offers))
        return;
    share->bytes += MW_MIN(text.len, offers->line_bytes) + LINE_NUMBER_BYTES;
    mw_offer(offers, line, mw_str_dup(offers->meter->arena, text),
             -(int)MW_MIN(share->bytes / share->weight, INT32_MAX));
}
