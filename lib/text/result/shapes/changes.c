/*
 * Compares two texts by lines, in linear time. After a difference it goes on at the nearest line
 * that both have. Lines that occur once in each come first, since a repeated one may mislead.
 */
#include "text/result/shapes/changes.h"

#include "core/base/unicode.h"
#include "text/result/page.h"

enum {
    OLD,
    NEW,
    SIDES
};

enum {
    /* Texts are related if they share this much of the shorter one, and of the longer one. */
    LEAST_PERCENT_OF_SHORTER = 70,
    LEAST_PERCENT_OF_LONGER = 10,
    LEAD_BYTES = 80, /* of a long line, before its first difference */
    MOST_PERCENT_OF_ROOM = 60,
    LEAST_LINE_TOKENS = 4,
    OLD_LINE_COST = 2, /* A line that is gone matters less than one that is there. */
};

/* What equal lines have in common. */
typedef struct wording {
    uint64_t hash; /* 0 marks a free slot */
    uint32_t count[SIDES];
    uint32_t search[SIDES]; /* the last search that passed it */
    uint32_t at[SIDES];     /* where that search first did */
} wording;

typedef struct line {
    mw_str text;
    wording *wording;
    const struct line *replaces;
    uint32_t number; /* in the new text, where it is or would be */
    bool is_changed;
} line;

/* A place in both texts. */
typedef struct pair {
    size_t at[SIDES];
} pair;

typedef struct comparison {
    mw_str (*passing_id)(mw_str line);
    line *lines[SIDES];
    pair end;
    wording *wordings;
    size_t slots;
    uint32_t searches;
} comparison;

static uint64_t hash_more(uint64_t hash, mw_str text)
{
    for (size_t i = 0; i < text.len; i++)
        hash = (hash ^ (uint8_t)text.ptr[i]) * 0x100000001b3U; /* FNV-1a */
    return hash;
}

static wording *wording_of(comparison *c, mw_str text)
{
    mw_str id = c->passing_id ? c->passing_id(text) : (mw_str){text.ptr, 0};
    uint64_t hash = hash_more(0xcbf29ce484222325U, mw_str_between(text.ptr, id.ptr));
    hash = hash_more(hash, mw_str_between(id.ptr + id.len, text.ptr + text.len)) | 1;
    size_t slot = (size_t)(hash >> 16) % c->slots;
    while (c->wordings[slot].hash != 0 && c->wordings[slot].hash != hash)
        slot = (slot + 1) % c->slots;
    c->wordings[slot].hash = hash;
    return &c->wordings[slot];
}

static bool read_lines(comparison *c, mw_arena *arena, const mw_str texts[SIDES])
{
    c->end = (pair){{mw_line_count(texts[OLD]), mw_line_count(texts[NEW])}};
    c->slots = (c->end.at[OLD] + c->end.at[NEW]) * 4 / 3 + 1;
    c->wordings = mw_new_array(arena, wording, c->slots);
    for (int side = 0; side < SIDES; side++) {
        c->lines[side] = mw_new_array(arena, line, c->end.at[side] + 1);
        if (!c->wordings || !c->lines[side])
            return false;
        mw_str rest = texts[side];
        for (line *l = c->lines[side]; mw_next_line(&rest, &l->text); l++) {
            /* Where ids pass, indentation is only the depth in a tree. */
            l->text = c->passing_id ? mw_trim(l->text) : l->text;
            l->wording = wording_of(c, l->text);
            l->wording->count[side]++;
        }
    }
    return true;
}

/* The nearest place with a line that both sides have, or else `to`. */
static pair next_common(comparison *c, pair from, pair to, bool only_unique)
{
    uint32_t search = ++c->searches;
    size_t most = MW_MAX(to.at[OLD] - from.at[OLD], to.at[NEW] - from.at[NEW]);
    for (size_t distance = 0; distance < most; distance++) {
        for (int side = 0; side < SIDES; side++) {
            size_t at = from.at[side] + distance;
            wording *w = at < to.at[side] ? c->lines[side][at].wording : NULL;
            if (!w || w->search[side] == search ||
                (only_unique && (w->count[OLD] != 1 || w->count[NEW] != 1)))
                continue;
            w->search[side] = search;
            w->at[side] = (uint32_t)at;
            if (w->search[OLD] == w->search[NEW])
                return (pair){{w->at[OLD], w->at[NEW]}};
        }
    }
    return to;
}

static void mark_changed(comparison *c, pair from, pair to)
{
    bool is_one_for_one = to.at[OLD] - from.at[OLD] == to.at[NEW] - from.at[NEW];
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; from.at[side] + i < to.at[side]; i++) {
            line *l = &c->lines[side][from.at[side] + i];
            l->is_changed = true;
            l->number = (uint32_t)(from.at[NEW] + (side == NEW || is_one_for_one ? i : 0) + 1);
            l->replaces = is_one_for_one ? &c->lines[!side][from.at[!side] + i] : NULL;
        }
    }
}

static bool has_both(pair from, pair to)
{
    return from.at[OLD] < to.at[OLD] && from.at[NEW] < to.at[NEW];
}

static void compare(comparison *c, pair from, pair to, bool only_unique)
{
    const line *old = c->lines[OLD];
    const line *new = c->lines[NEW];
    while (from.at[OLD] < to.at[OLD] || from.at[NEW] < to.at[NEW]) {
        if (has_both(from, to) && old[from.at[OLD]].wording == new[from.at[NEW]].wording) {
            from = (pair){{from.at[OLD] + 1, from.at[NEW] + 1}};
            continue;
        }
        pair common = next_common(c, from, to, only_unique);
        pair end = common;
        while (has_both(from, end) && old[end.at[OLD] - 1].wording == new[end.at[NEW] - 1].wording)
            end = (pair){{end.at[OLD] - 1, end.at[NEW] - 1}};
        if (only_unique)
            compare(c, from, end, false);
        else
            mark_changed(c, from, end);
        from = common;
    }
}

/* Count the changed lines of each side. Returns whether the texts are related. */
static bool measure(const comparison *c, size_t changed[SIDES])
{
    uint64_t bytes[SIDES] = {0};
    uint64_t shared = 0;
    for (int side = 0; side < SIDES; side++) {
        for (const line *l = c->lines[side]; l->wording; l++) {
            changed[side] += l->is_changed;
            bytes[side] += l->text.len;
            shared += side == NEW && !l->is_changed ? l->text.len : 0;
        }
    }
    return shared * 100 >= MW_MIN(bytes[OLD], bytes[NEW]) * LEAST_PERCENT_OF_SHORTER &&
           shared * 100 >= MW_MAX(bytes[OLD], bytes[NEW]) * LEAST_PERCENT_OF_LONGER;
}

/* How much of a line's start to leave out, so that its first difference is shown. */
static size_t same_start(const line *l)
{
    size_t same = 0;
    while (l->replaces && same < MW_MIN(l->text.len, l->replaces->text.len) &&
           l->text.ptr[same] == l->replaces->text.ptr[same])
        same++;
    return same > (size_t)2 * LEAD_BYTES ? mw_utf8_prefix(l->text, same - LEAD_BYTES).len : 0;
}

/* If there are too many, the first and the last are shown. */
static void offer_side(mw_offers *offers, const comparison *c, int side, size_t changed)
{
    size_t index = 0;
    for (const line *l = c->lines[side]; l->wording; l++) {
        if (!l->is_changed)
            continue;
        size_t cost = MW_MIN(index, changed - 1 - index) * (side == OLD ? OLD_LINE_COST : 1);
        index++;
        if (cost > (size_t)offers->room / LEAST_LINE_TOKENS)
            continue;
        size_t skipped = same_start(l);
        mw_str text = mw_utf8_prefix(mw_str_skip(l->text, skipped), mw_most_bytes(offers->room));
        const char *shown =
            mw_format(offers->meter->arena, "%s %s%.*s", side == OLD ? "was" : "now",
                      skipped > 0 ? "…" : "", MW_STR_ARG(text));
        mw_offer(offers, l->number, mw_cstr(shown), -(int)cost);
    }
}

/* NULL if the texts are unrelated. */
static mw_offers *offer_changes(const mw_subject *subject, int64_t room)
{
    mw_offers *offers = mw_offers_new(subject->meter, subject->text, room);
    if (!offers)
        return NULL;
    offers->lines_before = subject->lines_before;
    if (mw_str_equal(subject->previous, subject->text)) {
        mw_offer_head(offers, "Since this tool's last result, nothing changed.");
        return offers;
    }
    /* The ranges of JSON count items, so line numbers would mislead. */
    if (subject->payload.root || MW_MAX(subject->previous.len, subject->text.len) > INT32_MAX)
        return NULL;

    mw_auto(mw_arena) scratch = MW_CHILD_OF(subject->meter->arena);
    comparison c = {.passing_id = subject->shape->passing_id};
    size_t changed[SIDES] = {0};
    if (!read_lines(&c, &scratch, (const mw_str[]){subject->previous, subject->text}))
        return NULL;
    compare(&c, (pair){{0, 0}}, c.end, true);
    if (!measure(&c, changed))
        return NULL;
    if (changed[OLD] + changed[NEW] == 0)
        mw_offer_head(offers, "Since this tool's last result, nothing changed but %s.",
                      c.passing_id ? "ids or nesting; use the ids below" : "line ends");
    else
        mw_offer_head(offers, "Since this tool's last result, lines new: %zu, gone: %zu",
                      changed[NEW], changed[OLD]);
    offer_side(offers, &c, OLD, changed[OLD]);
    offer_side(offers, &c, NEW, changed[NEW]);
    return offers;
}

mw_str mw_changes_view(mw_subject *subject, int64_t room)
{
    if (!subject->changes && subject->previous.len > 0)
        subject->changes = offer_changes(subject, room);
    /* Texts are compared once. JSON that differs may still compare the strings within it. */
    if (subject->changes || !subject->payload.root)
        subject->previous.len = 0;
    if (!subject->changes)
        return MW_STR("");
    mw_excerpt changes =
        mw_offers_fit(subject->changes, &subject->query, room * MOST_PERCENT_OF_ROOM / 100);
    mw_auto(mw_buf) text = {0};
    mw_buf_add(&text, changes.text);
    mw_buf_puts(&text, subject->changes->all.count > 0 ? "Of the whole result:\n" : "");
    return mw_buf_keep(subject->meter->arena, &text);
}
