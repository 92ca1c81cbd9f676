/*
 * Byte-pair merging, for a piece that is not one token. The piece starts as single bytes. Again
 * and again, the two neighbours that make the token of lowest rank are joined; the leftmost win.
 */
#pragma once

#include "text/tokenizer/vocab.h"

#include <mcpw/tokenizer.h>

#define MW_SHORT_PIECE 126
/* The most short pieces that are merged in one call. */
#define MW_MOST_MERGES 512

typedef struct mw_merge {
    const char *bytes;
    uint32_t *ids; /* with room for one for each byte */
    uint32_t len;
    uint32_t count; /* of ids; 0 until they are known */
} mw_merge;

/* Find the ids that are not yet known, of pieces of up to MW_SHORT_PIECE bytes. */
void mw_merge_short(const mw_vocab *vocab, mw_merge *merges, size_t count);
/* mw_merge_short() without AVX-512. */
void mw_merge_short_portable(const mw_vocab *vocab, mw_merge *merges, size_t count);

/* Pass the ids of a piece of any length to `sink`, in O(n log n) time. */
mcpw_status mw_merge_long(const mw_vocab *vocab, mw_str piece, mcpw_token_sink sink,
                          void *sink_data);

/*
 * The two tokens that merge into `token`: the same in any text, since no merge inside a token
 * depends on what is around it. False if merging never makes this token, or `arena` fails.
 * Unlike mw_merge_short(), this works before the vocabulary has its table of merges.
 */
bool mw_merge_halves(const mw_vocab *vocab, mw_arena *arena, mw_str token, uint32_t halves[2]);
