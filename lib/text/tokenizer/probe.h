/* Looks up many pieces at once, so that their cache misses overlap. */
#pragma once

#include "text/tokenizer/vocab.h"

/* The most pieces that are looked up in one call. */
#define MW_BATCH 1024

typedef struct mw_batch {
    size_t count;
    const char *cuts[MW_BATCH + 1]; /* piece i runs from cuts[i] to cuts[i + 1] */
    /* What mw_probe() finds. */
    uint32_t ranks[MW_BATCH + MW_SPARE_IDS]; /* of the pieces that are a short token */
    uint16_t missed[MW_BATCH];               /* the numbers of the others, in order */
    size_t misses;
} mw_batch;

static inline mw_str mw_batch_piece(const mw_batch *batch, size_t number)
{
    return mw_str_between(batch->cuts[number], batch->cuts[number + 1]);
}

/* `end` is that of the text. */
void mw_probe(const mw_vocab *vocab, mw_batch *batch, const char *end);

/* mw_probe() without AVX-512, for the pieces from `first` on. It adds to `misses`. */
void mw_probe_portable(const mw_vocab *vocab, mw_batch *batch, size_t first, const char *end);
