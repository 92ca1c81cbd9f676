/*
 * The busiest loops have a second form, for x86-64 processors with AVX-512. MW_AVX512 marks such a
 * function, and is defined only where one can be compiled.
 */
#pragma once

#include "text/tokenizer/vocab.h"

#if defined(__x86_64__) && !defined(MW_NO_AVX512)
#include <immintrin.h>

#define MW_AVX512 __attribute__((target("avx512bw,avx512dq,avx512vl,avx512vbmi2,bmi,bmi2,lzcnt")))

bool mw_has_avx512(void);

typedef uint64_t mw_words __attribute__((vector_size(64)));

MW_AVX512 static inline mw_words mw_at_most(mw_words values, long long limit)
{
    return (mw_words)_mm512_min_epu64((__m512i)values, _mm512_set1_epi64(limit));
}

/* mw_vocab_slot() of each hash. */
MW_AVX512 static inline mw_words mw_vocab_slots(const mw_vocab *vocab, const mw_vocab_table *table,
                                                mw_words hashes)
{
    const uint16_t *pilots = mw_vocab_at(vocab, table->pilots);
    uint64_t shift = 64 - vocab->bits;
    mw_words buckets = (hashes >> shift) / MW_SLOTS_PER_BUCKET;
    /* The least that a gather reads is four bytes: a pilot, and what precedes it in the vocabulary.
     */
    __m256i found = _mm512_i64gather_epi32((__m512i)buckets, pilots - 1, sizeof *pilots);
    mw_words pilot = (mw_words)_mm512_cvtepu32_epi64(_mm256_srli_epi32(found, 16));
    return hashes * MW_GOLDEN_RATIO * pilot >> shift;
}
#endif
