/*
 * Merges sixteen pieces at a time with AVX-512. Each piece has a lane, and row r has the r-th part
 * of every piece. A step joins the best pair in each lane, and moves the parts behind it up a row.
 */
#include "text/tokenizer/avx512.h"
#include "text/tokenizer/merge.h"

#ifdef MW_AVX512
#define LANES 16
#define ROW_BITS 5
/* The most bytes in a piece. */
#define ROWS (1 << ROW_BITS)
/* Groups take turns, so that one's cache misses pass while the others work. */
#define GROUPS 4

typedef uint32_t row __attribute__((vector_size(LANES * sizeof(uint32_t))));

/* Look-ups of merges. Their keys are twice as wide, so the even lanes go first and then the odd. */
typedef struct lookups {
    mw_words keys[2], slots[2];
} lookups;

typedef struct group {
    row ids[ROWS + 1]; /* MW_NO_RANK behind the last part */
    row pairs[ROWS];   /* the rank of each part joined to the next */
    row counts;        /* of parts */
    row joined;        /* the row of the last join, or none at all in a lane that is done */
    lookups left, right;
    uint32_t rows; /* enough for the lanes that are not done */
    bool done;
} group;

MW_AVX512 static inline row all(uint32_t value)
{
    return (row)_mm512_set1_epi32((int)value);
}

MW_AVX512 static inline row choose(__mmask16 lanes, row these, row others)
{
    return (row)_mm512_mask_blend_epi32(lanes, (__m512i)others, (__m512i)these);
}

MW_AVX512 static inline __mmask16 equal(row a, row b)
{
    return _mm512_cmpeq_epu32_mask((__m512i)a, (__m512i)b);
}

MW_AVX512 static inline __mmask16 less(row a, row b)
{
    return _mm512_cmplt_epu32_mask((__m512i)a, (__m512i)b);
}

/* table[index] in these lanes, and MW_NO_RANK in the others. */
MW_AVX512 static inline row gather(__mmask16 lanes, const void *table, row index)
{
    return (row)_mm512_mask_i32gather_epi32((__m512i)all(MW_NO_RANK), lanes, (__m512i)index, table,
                                            sizeof(uint32_t));
}

/* The first piece is the longest. */
MW_AVX512 static void begin(const mw_vocab *vocab, group *g, mw_merge *const *merges, size_t count)
{
    __m256i bytes[LANES];
    g->counts = all(0);
    for (size_t lane = 0; lane < count; lane++) {
        const mw_merge *merge = merges[lane];
        bytes[lane] = _mm256_maskz_loadu_epi8(_bzhi_u32(UINT32_MAX, merge->len), merge->bytes);
        g->counts[lane] = merge->len;
    }
    const row lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    uint32_t rows = merges[0]->len;
    row four_bytes = all(0), previous = all(0);
    for (uint32_t r = 0; r < rows; r++, four_bytes >>= 8) {
        __mmask16 present = less(all(r), g->counts);
        if (r % 4 == 0)
            four_bytes = gather(present, bytes, (lanes * ROWS + r) / 4);
        row byte = four_bytes & 0xff;
        g->ids[r] = gather(present, vocab->byte_ranks, byte);
        if (r > 0)
            g->pairs[r - 1] = gather(present, vocab->byte_pair_ranks, previous << 8 | byte);
        previous = byte;
    }
    g->ids[rows] = g->pairs[rows - 1] = all(MW_NO_RANK);
    g->rows = rows;
    g->done = false;
}

MW_AVX512 static inline void ask(const mw_vocab *vocab, lookups *q, row left, row right)
{
    /* A part without a neighbour always looks up the same slot, which stays in the cache. */
    __mmask16 real = less(left, all(MW_NO_RANK)) & less(right, all(MW_NO_RANK));
    mw_words lefts = (mw_words)choose(real, left, all(MW_NO_RANK));
    mw_words rights = (mw_words)choose(real, right, all(0));
    q->keys[0] = ((lefts & UINT32_MAX) << MW_RANK_BITS | (rights & UINT32_MAX)) << MW_RANK_BITS;
    q->keys[1] = (lefts >> 32 << MW_RANK_BITS | rights >> 32) << MW_RANK_BITS;
    q->slots[0] = mw_vocab_slots(vocab, &vocab->merges, q->keys[0] * vocab->merges.seed);
    q->slots[1] = mw_vocab_slots(vocab, &vocab->merges, q->keys[1] * vocab->merges.seed);
}

MW_AVX512 static inline void prefetch(const mw_vocab *vocab, const group *g)
{
    const uint64_t *table = mw_vocab_at(vocab, vocab->merges.slots);
    for (size_t i = 0; i < LANES; i++) {
        __builtin_prefetch(table + g->left.slots[i % 2][i / 2]);
        __builtin_prefetch(table + g->right.slots[i % 2][i / 2]);
    }
}

MW_AVX512 static inline mw_words half_answer(const mw_vocab *vocab, const lookups *q, size_t half)
{
    const uint64_t *table = mw_vocab_at(vocab, vocab->merges.slots);
    __m512i found = _mm512_i64gather_epi64((__m512i)q->slots[half], table, sizeof *table);
    return mw_at_most((mw_words)found ^ q->keys[half], MW_NO_RANK);
}

MW_AVX512 static inline row answer(const mw_vocab *vocab, const lookups *q)
{
    return (row)(half_answer(vocab, q, 0) | half_answer(vocab, q, 1) << 32);
}

/* Join the best pair in each lane, and look up how the new part merges with each of its neighbours.
 */
MW_AVX512 static inline void join(const mw_vocab *vocab, group *g)
{
    /* The rank is in the high bits and the row in the low bits, so the minimum gives both. */
    row best = all(MW_NO_RANK << ROW_BITS);
    uint32_t rows = g->rows - 1;
    for (uint32_t r = 0; r < rows; r++)
        best = (row)_mm512_min_epu32((__m512i)best, (__m512i)(g->pairs[r] << ROW_BITS | r));
    row id = best >> ROW_BITS;
    __mmask16 active = less(id, all(MW_NO_RANK));
    g->done = !active;
    if (g->done)
        return;

    row joined = choose(active, best % ROWS, all(UINT32_MAX));
    row left = all(MW_NO_RANK), right = left;
    for (uint32_t r = 0; r < rows; r++) {
        __mmask16 at = equal(joined, all(r)), behind = less(joined, all(r));
        left = choose(at | behind, left, g->ids[r]);
        right = choose(at, g->ids[r + 2], right);
        g->ids[r] = choose(at, id, choose(behind, g->ids[r + 1], g->ids[r]));
        g->pairs[r] = choose(behind, g->pairs[r + 1], g->pairs[r]);
    }
    g->ids[rows] = choose(active, all(MW_NO_RANK), g->ids[rows]);
    g->counts = choose(active, g->counts - 1, g->counts);
    g->joined = joined;
    g->rows = rows;
    ask(vocab, &g->left, left, id);
    ask(vocab, &g->right, id, right);
}

MW_AVX512 static inline void take_answers(const mw_vocab *vocab, group *g)
{
    row left = answer(vocab, &g->left), right = answer(vocab, &g->right);
    row joined = g->joined;
    for (uint32_t r = 0, rows = g->rows; r < rows; r++) {
        row pairs = choose(equal(joined, all(r)), right, g->pairs[r]);
        g->pairs[r] = choose(equal(joined, all(r + 1)), left, pairs);
    }
}

MW_AVX512 static void merge_groups(const mw_vocab *vocab, mw_merge *const *merges, size_t count)
{
    group groups[GROUPS];
    group *end = groups;
    for (size_t first = 0; first < count; first += LANES)
        begin(vocab, end++, merges + first, MW_MIN(count - first, LANES));

    for (size_t busy = (size_t)(end - groups); busy > 0;) {
        for (group *g = groups; g < end; g++) {
            if (g->done)
                continue;
            join(vocab, g);
            if (g->done)
                busy--;
            else if (busy > 1)
                prefetch(vocab, g);
        }
        for (group *g = groups; g < end; g++)
            if (!g->done)
                take_answers(vocab, g);
    }

    for (size_t i = 0; i < count; i++) {
        const group *g = &groups[i / LANES];
        uint32_t parts = merges[i]->count = g->counts[i % LANES];
        for (size_t r = 0; r < parts; r++)
            merges[i]->ids[r] = g->ids[r][i % LANES];
    }
}

static bool fits_a_lane(const mw_merge *merge)
{
    return merge->count == 0 && merge->len <= ROWS;
}

/* A group takes as many steps as its longest piece needs, so the pieces are sorted by length. */
static void merge_in_lanes(const mw_vocab *vocab, mw_merge *merges, size_t count)
{
    uint16_t places[ROWS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        if (fits_a_lane(&merges[i]))
            places[merges[i].len]++;
    size_t total = 0;
    for (size_t len = ROWS; len > 0; len--)
        places[len] = (uint16_t)(total += places[len]);
    mw_merge *sorted[MW_MOST_MERGES];
    for (size_t i = 0; i < count; i++)
        if (fits_a_lane(&merges[i]))
            sorted[--places[merges[i].len]] = &merges[i];

    for (size_t first = 0; first < total; first += GROUPS * LANES)
        merge_groups(vocab, sorted + first, MW_MIN(total - first, GROUPS * LANES));
}
#endif

void mw_merge_short(const mw_vocab *vocab, mw_merge *merges, size_t count)
{
#ifdef MW_AVX512
    if (mw_has_avx512())
        merge_in_lanes(vocab, merges, count);
#endif
    mw_merge_short_portable(vocab, merges, count);
}
