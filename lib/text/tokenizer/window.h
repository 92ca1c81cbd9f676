/*
 * Finds the pieces in 64 bytes of ASCII at once. Each kind of byte becomes a mask, in which bit i
 * stands for byte i, so `mask << 1` reads "after one of these" and `mask >> 1` "before one". What
 * the masks cannot settle is left to split.c, which is the definition that this file must match.
 */
#pragma once

#include "text/tokenizer/split.h"

/* Each window waits for the one before, so the processor does not read far ahead by itself. */
#define READ_AHEAD 512

typedef struct window {
    uint64_t wide; /* not ASCII, or past the end of the text */
    uint64_t letter, upper, digit, newline, blank, space, slash, apostrophe;
} window;

static inline uint64_t run_starts(uint64_t mask)
{
    return mask & ~(mask << 1);
}

/* All bits below the lowest one that is set. */
static inline uint64_t before_first(uint64_t mask)
{
    return ~mask & (mask - 1);
}

/* Digits go in threes. */
static inline uint64_t digit_starts(uint64_t digit)
{
    uint64_t after_three = digit & digit << 1 & digit << 2 & digit << 3;
    uint64_t starts = run_starts(digit);
    for (uint64_t group = starts << 3 & after_three; group; group = group << 3 & after_three)
        starts |= group;
    return starts;
}

/* White space that no symbol has `taken` is cut after its last line end, and before its last blank.
 */
static inline uint64_t space_starts(const window *w, uint64_t taken, uint64_t visible)
{
    uint64_t before_newline = 0;
    for (uint64_t edge = w->newline >> 1 & w->blank; edge; edge = edge >> 1 & w->blank)
        before_newline |= edge;
    return run_starts((w->blank | w->newline) & ~taken) |
           (w->blank & w->newline << 1 & ~before_newline) | (w->blank & visible >> 1);
}

/* The starts of the pieces that follow the first, as far as they are certain. */
static inline uint64_t piece_starts(mw_pattern pattern, window w)
{
    bool o200k = pattern == MW_PATTERN_O200K;

    /* Symbols take the line ends behind them. A carry runs from the first to the last. */
    uint64_t visible = ~(w.blank | w.newline);
    uint64_t symbol = visible & ~(w.letter | w.digit);
    uint64_t trailer = o200k ? w.newline | w.slash : w.newline;
    uint64_t first_taken = symbol << 1 & w.newline;
    uint64_t taken = (trailer & ~(trailer + first_taken)) | first_taken;

    uint64_t symbol_starts = run_starts(symbol & ~taken) & ~(w.space << 1);
    uint64_t word_starts = run_starts(w.letter) & ~((w.blank | symbol_starts) << 1);
    if (o200k)
        word_starts |= w.upper & (w.letter & ~w.upper) << 1;
    uint64_t starts =
        symbol_starts | word_starts | digit_starts(w.digit) | space_starts(&w, taken, visible);

    /* What may be a contraction. Its letter can be wide (the long s), or lie past the window. */
    uint64_t before_no_letter = ~(w.letter | w.wide) >> 1;
    uint64_t contraction = o200k ? w.apostrophe & w.letter << 1 & ~before_no_letter
                                 : (w.apostrophe & symbol_starts) << 1 & w.letter;
    /* A start is certain up to the last visible byte before anything that needs a closer look. */
    uint64_t settled = visible & before_first(w.wide | contraction);
    return starts & ~UINT64_C(1) & UINT64_MAX >> __builtin_clzll(settled | 1);
}

/*
 * mw_split_pieces(), with the two steps that depend on the processor as arguments. `classify` reads
 * up to a window of text. `list_cuts` writes where each of `starts` is, and may fill a window's
 * worth.
 */
__attribute__((always_inline)) static inline size_t
split_by_windows(mw_pattern pattern, mw_str *rest, const char **cuts, size_t room,
                 window (*classify)(mw_str text),
                 size_t (*list_cuts)(const char **cuts, const char *text, uint64_t starts))
{
    const char *at = rest->ptr;
    const char *end = at + rest->len;
    const char **cut = cuts;
    *cut = at;
    while (at < end && cut <= cuts + room - MW_WINDOW) {
        mw_str text = mw_str_between(at, end);
        __builtin_prefetch(at + MW_MIN(text.len, READ_AHEAD));
        /* In most other scripts, a window would only be wasted. */
        bool promising = pattern != MW_PATTERN_R50K && !((at[0] | at[text.len > 1]) & 0x80);
        uint64_t starts = promising ? piece_starts(pattern, classify(text)) : 0;
        if (starts == 0) {
            at += mw_split_piece(pattern, text);
            *++cut = at;
            continue;
        }
        at += 63 - __builtin_clzll(starts);
        cut += list_cuts(cut + 1, text.ptr, starts);
    }
    *rest = mw_str_between(at, end);
    return (size_t)(cut - cuts);
}
