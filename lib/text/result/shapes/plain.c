/* Text of no known shape: its start and its end. */
#include "text/result/page.h"
#include "text/result/shapes/shape.h"

enum {
    START_LINES_PER_END_LINE = 3,
    PARAGRAPH_BYTES = 1200,
    LEAST_REPEATS = 3,
    LEAST_LINE_TOKENS = 2,
};

/* Lines far longer than a paragraph are better cut by bytes. */
static bool detect_unbroken(const mw_subject *subject)
{
    return subject->text.len / PARAGRAPH_BYTES >= mw_line_count(subject->text);
}

static mw_excerpt view_unbroken(mw_subject *subject, int64_t room)
{
    mw_pager pager = {.meter = subject->meter,
                      .text = subject->text,
                      .to = subject->text.len,
                      .query = subject->query,
                      .by_lines = true};
    return mw_page_ends(&pager, room);
}

const mw_shape mw_unbroken_shape = {
    .name = "text", .detect = detect_unbroken, .view = view_unbroken};

static bool detect_plain(const mw_subject *subject MW_UNUSED)
{
    return true;
}

/* Take the lines that equal `line` off `rest`, if they are enough to fold. Returns how many. */
static size_t take_repeats(mw_str *rest, mw_str line)
{
    size_t repeats = 0;
    mw_str after = *rest;
    for (mw_str ahead = after, next; mw_next_line(&ahead, &next) && mw_str_equal(next, line);) {
        after = ahead;
        repeats++;
    }
    if (repeats + 1 < LEAST_REPEATS)
        return 0;
    *rest = after;
    return repeats;
}

static void offer_plain(mw_offers *offers, const mw_subject *subject)
{
    offers->line_bytes = MW_MIN(PARAGRAPH_BYTES, (size_t)offers->room / 2 + 1);
    offers->numbers_runs = true;
    mw_str rest = subject->text;
    mw_str text;
    for (size_t line = 1; mw_next_line(&rest, &text); line++) {
        size_t repeats = take_repeats(&rest, text);
        if (repeats > 0 && text.len > 0)
            text = mw_folded_line(offers->meter->arena, text, repeats + 1);
        mw_offer(offers, line, text, 0);
        line += repeats;
    }
    /* Only now is it known how far each is from the end. */
    size_t count = offers->all.count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        size_t distance = MW_MIN(i, (count - 1 - i) * START_LINES_PER_END_LINE);
        offers->all.items[i].rank = -(int)MW_MIN(distance, INT32_MAX);
        if (distance <= (size_t)offers->room / LEAST_LINE_TOKENS)
            offers->all.items[kept++] = offers->all.items[i];
    }
    offers->all.count = kept;
}

const mw_shape mw_plain_shape = {.name = "text", .detect = detect_plain, .offer = offer_plain};
