/* Looks up eight pieces at a time with AVX-512. This must match key.h. */
#include "text/tokenizer/avx512.h"
#include "text/tokenizer/probe.h"

#ifdef MW_AVX512
#define LANES 8

/* An mw_token_entry in each lane. */
typedef struct slots {
    mw_words head, rest;
} slots;

MW_AVX512 static inline __m512i load_alternate(const char *const *from)
{
    __m512i four = _mm512_castsi128_si512(_mm_loadu_si128((const void *)from[0]));
    four = _mm512_inserti32x4(four, _mm_loadu_si128((const void *)from[2]), 1);
    four = _mm512_inserti32x4(four, _mm_loadu_si128((const void *)from[4]), 2);
    return _mm512_inserti32x4(four, _mm_loadu_si128((const void *)from[6]), 3);
}

/* Sixteen bytes from each of eight addresses. This is faster than the gather instructions. */
MW_AVX512 static inline slots load_slots(const char *const *from)
{
    __m512i even = load_alternate(from), odd = load_alternate(from + 1);
    return (slots){(mw_words)_mm512_unpacklo_epi64(even, odd),
                   (mw_words)_mm512_unpackhi_epi64(even, odd)};
}

MW_AVX512 static inline mw_words load(const char *const *addresses)
{
    return (mw_words)_mm512_loadu_si512(addresses);
}

MW_AVX512 static inline mw_words first_bytes(mw_words words, mw_words count)
{
    return words & ~(mw_words)_mm512_sllv_epi64(_mm512_set1_epi64(-1), (__m512i)(count * 8));
}

MW_AVX512 static inline slots read_keys(const char *const *cuts)
{
    mw_words len = mw_at_most(load(cuts + 1) - load(cuts), MW_SHORT_TOKEN + 1);
    slots text = load_slots(cuts);
    mw_words tail = first_bytes(text.rest, len - mw_at_most(len, 8)) & UINT32_MAX;
    return (slots){first_bytes(text.head, len), len << MW_LENGTH_SHIFT | tail};
}

/* Look up the first pieces of a batch, and return how many. */
MW_AVX512 static size_t probe_most(const mw_vocab *restrict vocab, mw_batch *restrict batch,
                                   const char *end)
{
    size_t count = batch->count / LANES * LANES;
    while (count > 0 && end - batch->cuts[count - 1] < (ptrdiff_t)sizeof(mw_token_entry))
        count -= LANES;

    slots keys[MW_BATCH / LANES];
    _Alignas(mw_words) const char *places[MW_BATCH];
    uintptr_t table = (uintptr_t)mw_vocab_at(vocab, vocab->tokens.slots);
    for (size_t i = 0; i < count; i += LANES) {
        slots key = keys[i / LANES] = read_keys(batch->cuts + i);
        mw_words hashes = key.head * MW_GOLDEN_RATIO + key.rest * vocab->tokens.seed;
        mw_words numbers = mw_vocab_slots(vocab, &vocab->tokens, hashes);
        _mm512_store_si512(places + i, (__m512i)(table + numbers * sizeof(mw_token_entry)));
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(places[i]);

    size_t misses = 0;
    __m128i numbers = _mm_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7);
    for (size_t i = 0; i < count; i += LANES) {
        slots key = keys[i / LANES], slot = load_slots(places + i);
        mw_words difference = (slot.head ^ key.head) | (slot.rest ^ key.rest)
                                                           << (64 - MW_RANK_SHIFT);
        __mmask8 absent = _mm512_test_epi64_mask((__m512i)difference, (__m512i)difference);
        __m256i ranks = _mm512_cvtepi64_epi32((__m512i)(slot.rest >> MW_RANK_SHIFT));
        _mm256_storeu_si256((void *)(batch->ranks + i), ranks);
        _mm_storeu_si128((void *)(batch->missed + misses),
                         _mm_maskz_compress_epi16(absent, numbers));
        misses += (size_t)__builtin_popcount(absent);
        numbers = _mm_add_epi16(numbers, _mm_set1_epi16(LANES));
    }
    batch->misses = misses;
    return count;
}
#endif

void mw_probe(const mw_vocab *vocab, mw_batch *batch, const char *end)
{
    size_t done = 0;
    batch->misses = 0;
#ifdef MW_AVX512
    if (mw_has_avx512())
        done = probe_most(vocab, batch, end);
#endif
    mw_probe_portable(vocab, batch, done, end);
}
