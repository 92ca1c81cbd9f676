/*
 * The pieces of one text that are not a short token. A text repeats its rare words and names, so
 * each is merged only once. Merging is put off, because it is faster for many pieces together.
 */
#pragma once

#include "text/tokenizer/merge.h"
#include "text/tokenizer/probe.h"

#define MW_MEMO_PIECES MW_MOST_MERGES
#define MW_MEMO_IDS 4096
#define MW_MEMO_INDEX_BITS 11

typedef struct mw_memo {
    const mw_vocab *vocab;
    const char *end; /* of the text */
    size_t piece_count, merged_count, id_count;
    uint16_t index[1 << MW_MEMO_INDEX_BITS]; /* from a hash to the last piece that had it */
    mw_token_entry keys[MW_MEMO_PIECES];
    size_t uses[MW_MEMO_PIECES];
    mw_merge pieces[MW_MEMO_PIECES]; /* the first is empty, for unused hashes to lead to */
    uint32_t ids[MW_MEMO_IDS + MW_SPARE_IDS];
} mw_memo;

void mw_memo_init(mw_memo *memo, const mw_vocab *vocab, const char *end);
void mw_memo_clear(mw_memo *memo);

static inline bool mw_memo_is_full(const mw_memo *memo)
{
    return memo->piece_count == MW_MEMO_PIECES || memo->id_count + MW_SHORT_PIECE > MW_MEMO_IDS;
}

/*
 * Note the pieces that `batch` has missed, from the `first` on, until the memo is full; and return
 * where that was. Each gets its place in `pieces`, or 0 if it is longer than MW_SHORT_PIECE.
 */
size_t mw_memo_note(mw_memo *memo, const mw_batch *batch, size_t first, uint16_t *places);

/* Give all the pieces their ids. */
void mw_memo_merge(mw_memo *memo);

/* Merge all noted pieces, and return how many tokens they make. */
uint64_t mw_memo_count(mw_memo *memo);
