/* Chooses the offered lines that fit a budget, and writes them with their numbers. */
#include "text/result/shapes/lines.h"

#include "core/base/unicode.h"
#include "text/result/page.h"

enum {
    USUAL_LINE_BYTES = 240,
    GAP_TOKENS = 7,
    OFFERS_PER_TOKEN = 2, /* A line takes a token at least, but some offers repeat others. */
    MOST_MISSES = 8,      /* After so many lines that do not fit, the view counts as full. */
};

typedef struct fitter {
    mw_offers *offers;
    const mw_meter *meter;
    int64_t left;
    size_t misses;
    size_t line_count;
    size_t *last_on_line; /* For each line, the place in `taken` of its last text, from 1. */
    mw_list(mw_offered) taken;
} fitter;

mw_offers *mw_offers_new(const mw_meter *meter, mw_str text, int64_t room)
{
    mw_offers *offers = mw_new(meter->arena, mw_offers);
    if (offers)
        *offers = (mw_offers){meter, text, room, .line_bytes = USUAL_LINE_BYTES};
    return offers;
}

void mw_offer(mw_offers *offers, size_t line, mw_str text, int rank)
{
    mw_offered offer = {line, text, rank, .order = offers->all.count};
    mw_push(offers->meter->arena, &offers->all, offer);
}

void mw_offer_head(mw_offers *offers, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *line = mw_vformat(offers->meter->arena, format, args);
    va_end(args);
    mw_push(offers->meter->arena, &offers->head, line);
}

mw_str mw_folded_line(mw_arena *arena, mw_str text, size_t count)
{
    mw_auto(mw_buf) line = {0};
    mw_buf_printf(&line, "[×%zu] ", count);
    mw_buf_add(&line, text);
    return mw_buf_keep(arena, &line);
}

static int by_rank(const void *one, const void *other)
{
    const mw_offered *a = one;
    const mw_offered *b = other;
    return a->rank != b->rank ? MW_ORDER(b->rank, a->rank) : MW_ORDER(a->order, b->order);
}

/* Sort the offers that have a chance, and drop the others, since sorting all is not linear. */
static void sort_best(mw_offers *offers)
{
    mw_offered *items = offers->all.items;
    size_t room = MW_MIN((size_t)MW_MAX(offers->room, 0), offers->all.count);
    size_t most = room * OFFERS_PER_TOKEN + MOST_MISSES;
    size_t kept = 0;
    bool is_full = false;
    for (size_t i = 0; i < offers->all.count; i++) {
        if (is_full && by_rank(&items[i], &items[most - 1]) > 0)
            continue;
        items[kept++] = items[i];
        if (kept == 2 * most) {
            qsort(items, kept, sizeof *items, by_rank);
            kept = most;
            is_full = true;
        }
    }
    offers->all.count = kept;
    mw_sort(&offers->all, by_rank);
}

static int by_place(const void *one, const void *other)
{
    const mw_offered *a = one;
    const mw_offered *b = other;
    return a->line != b->line ? MW_ORDER(a->line, b->line) : MW_ORDER(a->order, b->order);
}

static void write_line(mw_buf *out, const fitter *f, const mw_offered *offer)
{
    mw_str shown = mw_utf8_prefix(offer->text, offer->shown_bytes);
    if (offer->line > 0 && !f->offers->numbers_runs)
        mw_buf_printf(out, "%zu:%s", f->offers->lines_before + offer->line,
                      shown.len > 0 ? " " : "");
    mw_buf_add(out, shown);
    mw_buf_puts(out, shown.len < offer->text.len ? "…\n" : "\n");
}

static int64_t tokens_of(const fitter *f, const mw_offered *offer, int64_t limit)
{
    mw_auto(mw_buf) line = MW_CHILD_OF(f->meter->arena);
    write_line(&line, f, offer);
    return mw_tokens(f->meter, mw_buf_str(&line), MW_MAX(limit, 0));
}

static bool is_shown(const fitter *f, size_t line)
{
    return line == 0 || line > f->line_count || f->last_on_line[line] > 0;
}

/* Showing a line splits a gap in two, shortens one, or closes one. */
static int64_t gap_tokens(const fitter *f, size_t line)
{
    if (!(f->offers->marks_gaps || f->offers->numbers_runs) || is_shown(f, line))
        return 0;
    return (int64_t)(!is_shown(f, line - 1) + !is_shown(f, line + 1) - 1) * GAP_TOKENS;
}

static bool is_repeat(const fitter *f, const mw_offered *offer)
{
    const mw_offered *taken = f->taken.items;
    for (size_t at = f->last_on_line[offer->line]; taken && at > 0; at = taken[at - 1].earlier)
        if (mw_str_equal(taken[at - 1].text, offer->text))
            return true;
    return false;
}

static void take(fitter *f, mw_offered offer)
{
    offer.line = MW_MIN(offer.line, f->line_count);
    if (is_repeat(f, &offer))
        return;
    offer.shown_bytes = MW_MIN(offer.text.len, f->offers->line_bytes);
    int64_t tokens = tokens_of(f, &offer, f->left) + gap_tokens(f, offer.line);
    if (tokens > f->left) {
        f->misses++;
        return;
    }
    f->left -= tokens;
    offer.earlier = f->last_on_line[offer.line];
    mw_push(f->meter->arena, &f->taken, offer);
    f->last_on_line[offer.line] = f->taken.count;
}

typedef struct longer_try {
    const fitter *fitter;
    mw_offered offer;
    int64_t room;
} longer_try;

static bool longer_fits(void *data, size_t bytes)
{
    longer_try *t = data;
    t->offer.shown_bytes = bytes;
    return tokens_of(t->fitter, &t->offer, t->room) <= t->room;
}

/* Give the room that is left to the lines that were cut, the best first. */
static void lengthen(fitter *f)
{
    mw_each(offer, &f->taken) {
        if (offer->shown_bytes == offer->text.len || f->left <= 0)
            continue;
        longer_try t = {f, *offer, f->left + tokens_of(f, offer, f->offers->room)};
        offer->shown_bytes = mw_largest(offer->shown_bytes, offer->text.len, longer_fits, &t);
        f->left = offer->shown_bytes < offer->text.len ? 0 : t.room - tokens_of(f, offer, t.room);
    }
}

static void fill(fitter *f)
{
    mw_str rest = f->offers->text;
    mw_str text;
    f->misses = 0;
    for (size_t line = 1; f->misses == 0 && mw_next_line(&rest, &text); line++)
        if (!is_shown(f, line))
            take(f, (mw_offered){.line = line, .text = text});
}

static void write_head(mw_buf *out, fitter *f)
{
    int64_t others = f->left / 2;
    mw_each(line, &f->offers->head) {
        longer_try t = {f, {.text = mw_cstr(*line)}, f->left - others};
        size_t bytes = t.offer.text.len;
        t.offer.shown_bytes =
            longer_fits(&t, bytes) ? bytes : mw_largest(0, bytes, longer_fits, &t);
        if (t.offer.shown_bytes > 0)
            write_line(out, f, &t.offer);
        f->left -= tokens_of(f, &t.offer, f->left);
        if (t.offer.shown_bytes < bytes)
            return;
    }
}

static void write_gap(mw_buf *out, const fitter *f, size_t after, size_t before)
{
    if (f->offers->numbers_runs && before > after + 1 && before <= f->line_count)
        mw_buf_printf(out, "[… line %zu:]\n", f->offers->lines_before + before);
    else if (f->offers->marks_gaps && before > after + 1)
        mw_buf_printf(out, "… %zu line%s\n", before - after - 1, before > after + 2 ? "s" : "");
}

/* The range of the first lines that are left out. If none are, the exact bytes are all the rest. */
static const char *first_gap(const fitter *f)
{
    for (size_t line = 1; line <= f->line_count; line++)
        if (!is_shown(f, line))
            return mw_format(f->meter->arena, "%zu-", f->offers->lines_before + line);
    return "b0-";
}

mw_excerpt mw_offers_fit(mw_offers *offers, const mw_ref_query *query, int64_t room)
{
    mw_arena *arena = offers->meter->arena;
    fitter f = {offers, offers->meter, room, .line_count = mw_line_count(offers->text)};
    f.last_on_line = mw_new_array(arena, size_t, f.line_count + 1);
    if (!f.last_on_line)
        return (mw_excerpt){.text = MW_STR("")};

    mw_auto(mw_buf) out = {0};
    write_head(&out, &f);
    sort_best(offers);
    for (size_t i = 0; i < offers->all.count && f.misses < MOST_MISSES; i++)
        take(&f, offers->all.items[i]);
    lengthen(&f);
    if (offers->fills) {
        fill(&f);
        lengthen(&f);
    }

    mw_sort(&f.taken, by_place);
    size_t last = 0;
    size_t shown = 0;
    mw_each(offer, &f.taken) {
        write_gap(&out, &f, last, offer->line);
        write_line(&out, &f, offer);
        shown += offer->line > last;
        last = offer->line;
    }
    write_gap(&out, &f, last, f.line_count + 1);
    return (mw_excerpt){
        .text = mw_buf_keep(arena, &out),
        .note = mw_format(arena, "%zu of %zu lines, abridged", shown, f.line_count),
        .next = {.path = query->path, .range = first_gap(&f), .reader = query->reader},
    };
}
