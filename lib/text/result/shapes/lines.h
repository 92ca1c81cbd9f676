/* A view that is a choice of lines. A shape offers them, and the best that fit are shown. */
#pragma once

#include "core/base/unicode.h"
#include "text/result/excerpt.h"

typedef struct mw_offered {
    size_t line; /* where it stands in the text, from 1; 0 is shown first and without a number */
    mw_str text; /* that line, or what the shape makes of it; it must outlast the view */
    int rank;    /* The highest is taken first. Among equals, it is the one offered first. */

    /* These are the fitter's own. */
    size_t order;
    size_t shown_bytes;
    size_t earlier; /* the text that was taken before it on the same line */
} mw_offered;

typedef struct mw_offers {
    const mw_meter *meter;
    mw_str text;
    int64_t room; /* The view has about this many tokens, so a shape can stop offering early. */
    size_t lines_before; /* It is added to each line number that is shown. */
    mw_list(mw_offered) all;
    mw_strings head;

    /* A shape may change these. */
    size_t line_bytes; /* A longer line is cut, unless room is left at the end. */
    bool marks_gaps;   /* Say "… 12 lines" wherever lines are left out. An outline would not. */
    /* Keep lines as they are, and put "[… line 12:]" wherever some were left out. */
    bool numbers_runs;
    bool fills; /* Spend room that is left on the other lines of the text, from its start. */
} mw_offers;

/* NULL only if the arena has failed. */
mw_offers *mw_offers_new(const mw_meter *meter, mw_str text, int64_t room);

/* A line may be offered many times. Equal texts on one line are shown once, and others in turn. */
void mw_offer(mw_offers *offers, size_t line, mw_str text, int rank);
/* Add a line above all others, such as a title or counts. These get half of the room at most. */
void mw_offer_head(mw_offers *offers, const char *format, ...) MW_PRINTF(2, 3);

/* A line that stands for `count` like it: "[×12] text". */
mw_str mw_folded_line(mw_arena *arena, mw_str text, size_t count);

/* The head, and then the best lines in their order, as "12: text". `query` selects the text. */
mw_excerpt mw_offers_fit(mw_offers *offers, const mw_ref_query *query, int64_t room);

/* Take the next line off `rest`, without its line end or a byte order mark. False at the end. */
static inline bool mw_next_line(mw_str *rest, mw_str *line)
{
    if (rest->len == 0)
        return false;
    const char *end = memchr(rest->ptr, '\n', rest->len);
    *line = end ? mw_str_between(rest->ptr, end) : *rest;
    *rest = mw_str_skip(*rest, line->len + 1);
    line->len -= line->len > 0 && line->ptr[line->len - 1] == '\r';
    if (line->len > 0 && line->ptr[0] == '\xEF')
        *line = mw_skip_bom(*line);
    return true;
}
