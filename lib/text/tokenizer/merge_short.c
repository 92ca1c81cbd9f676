/*
 * Merges short pieces. Each step of a piece waits for a look-up from the step before, so the pieces
 * take turns: the processor then always has other work, and few branches to mispredict.
 *
 * Byte i of a piece is at position i + 1, between two guards that merge with nothing. A part is
 * known by its first position: there `ids` has its rank, and `pairs` has the
 * rank of its merge with the next part, above the position, so that the minimum tells both.
 * `lengths` has a part's length at both its ends, which leads to its neighbours.
 */
#include "text/tokenizer/merge.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define POSITION_BITS 7
/* The high bit makes it a normal number when read as a float. */
#define PAIR(rank, position) (1U << 29 | (rank) << POSITION_BITS | (position))
#define NO_PAIR PAIR(MW_NO_RANK, 0)
/* `pairs` is searched in blocks of a fixed size, for vector code. */
#define BLOCK 16

/* How many positions the pieces that take turns have between them. */
#define POSITIONS 1024
#define MOST_TURNS (POSITIONS / BLOCK)

/* A look-up whose slot is on its way from memory. */
typedef struct lookup {
    uint64_t key;
    const uint64_t *slot;
    uint32_t position;
} lookup;

/* The pieces lie one behind the other, each from the start of a block. */
typedef struct board {
    _Alignas(64) uint32_t pairs[POSITIONS];
    uint32_t ids[POSITIONS];
    uint8_t lengths[POSITIONS];
} board;

typedef struct turn {
    uint16_t first, end; /* of the blocks of a piece */
    uint32_t best;
} turn;

static uint32_t positions_for(const mw_merge *merge)
{
    return (merge->len + 2 + BLOCK - 1) / BLOCK * BLOCK;
}

static turn begin(const mw_vocab *vocab, board *b, uint32_t first, const mw_merge *merge)
{
    const uint8_t *bytes = (const uint8_t *)merge->bytes;
    uint32_t len = merge->len;
    uint32_t end = first + positions_for(merge);
    for (size_t block = first; block < end; block += BLOCK) {
        memset(b->lengths + block, 1, BLOCK);
        for (size_t i = 0; i < BLOCK; i++)
            b->pairs[block + i] = NO_PAIR;
    }
    uint32_t *ids = b->ids + first;
    uint32_t *pairs = b->pairs + first;
    for (size_t at = 1; at < len; at++) {
        ids[at] = vocab->byte_ranks[bytes[at - 1]];
        pairs[at] = PAIR(vocab->byte_pair_ranks[bytes[at - 1]][bytes[at]], at);
    }
    ids[len] = vocab->byte_ranks[bytes[len - 1]];
    ids[0] = ids[len + 1] = MW_NO_RANK;
    return (turn){(uint16_t)first, (uint16_t)end, 0};
}

#ifdef __SSE2__
/* SSE2 has no minimum of 32-bit integers, but positive floats have the same order as their bits. */
static uint32_t best_pair(const board *b, turn t)
{
    __m128 best = _mm_castsi128_ps(_mm_set1_epi32(NO_PAIR));
    for (size_t at = t.first; at < t.end; at += BLOCK) {
        const float *block = (const float *)(b->pairs + at);
        __m128 low = _mm_min_ps(_mm_load_ps(block), _mm_load_ps(block + 4));
        __m128 high = _mm_min_ps(_mm_load_ps(block + 8), _mm_load_ps(block + 12));
        best = _mm_min_ps(best, _mm_min_ps(low, high));
    }
    best = _mm_min_ps(best, _mm_movehl_ps(best, best));
    best = _mm_min_ss(best, _mm_shuffle_ps(best, best, 1));
    return (uint32_t)_mm_cvtsi128_si32(_mm_castps_si128(best));
}
#else
static uint32_t best_pair(const board *b, turn t)
{
    uint32_t best = NO_PAIR;
    for (size_t at = t.first; at < t.end; at += BLOCK)
        for (size_t i = 0; i < BLOCK; i++)
            best = MW_MIN(best, b->pairs[at + i]);
    return best;
}
#endif

/* Drop the pieces that have nothing left to merge, and return how many remain. */
static size_t choose_pairs(const board *b, turn *turns, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        turn t = turns[i];
        t.best = best_pair(b, t);
        turns[kept] = t;
        kept += t.best < NO_PAIR;
    }
    return kept;
}

static lookup ask(const mw_vocab *vocab, uint32_t position, uint64_t key)
{
    const uint64_t *slot = mw_merge_slot(vocab, key);
    __builtin_prefetch(slot);
    return (lookup){key, slot, position};
}

static void take_answer(board *b, turn t, const lookup *q)
{
    uint64_t rank = *q->slot ^ q->key;
    b->pairs[q->position] = PAIR((uint32_t)MW_MIN(rank, MW_NO_RANK), q->position - t.first);
}

/* Join the best pair, and look up how the new part merges with each of its neighbours. */
static void join(const mw_vocab *restrict vocab, board *restrict b, turn t,
                 lookup *restrict lookups)
{
    uint32_t id = t.best >> POSITION_BITS & MW_NO_RANK;
    size_t part = t.first + t.best % (1U << POSITION_BITS);
    size_t previous = part - b->lengths[part - 1];
    size_t gone = part + b->lengths[part];
    size_t next = gone + b->lengths[gone];
    b->lengths[part] = b->lengths[next - 1] = (uint8_t)(next - part);
    b->ids[part] = id;
    b->pairs[gone] = NO_PAIR;
    lookups[0] = ask(vocab, previous, mw_merge_key(b->ids[previous], id));
    lookups[1] = ask(vocab, part, mw_merge_key(id, b->ids[next]));
}

static void finish(const board *b, size_t first, mw_merge *merge)
{
    uint32_t count = 0;
    for (size_t part = first + 1; part <= first + merge->len; part += b->lengths[part])
        merge->ids[count++] = b->ids[part];
    merge->count = count;
}

/* Merge pieces that fit on the board together. */
static void merge_together(const mw_vocab *vocab, mw_merge *const *merges, size_t count)
{
    board b;
    turn turns[MOST_TURNS];
    lookup lookups[MOST_TURNS][2];
    for (size_t i = 0; i < count; i++)
        turns[i] = begin(vocab, &b, i > 0 ? turns[i - 1].end : 0, merges[i]);
    for (size_t active = count; (active = choose_pairs(&b, turns, active)) > 0;) {
        for (size_t i = 0; i < active; i++)
            join(vocab, &b, turns[i], lookups[i]);
        for (size_t i = 0; i < active; i++) {
            take_answer(&b, turns[i], &lookups[i][0]);
            take_answer(&b, turns[i], &lookups[i][1]);
        }
    }
    for (size_t i = 0, first = 0; i < count; first += positions_for(merges[i++]))
        finish(&b, first, merges[i]);
}

void mw_merge_short_portable(const mw_vocab *vocab, mw_merge *merges, size_t count)
{
    mw_merge *waiting[MOST_TURNS];
    size_t waiting_count = 0, positions = 0;
    for (mw_merge *merge = merges; merge < merges + count; merge++) {
        if (merge->count > 0)
            continue;
        if (positions + positions_for(merge) > POSITIONS) {
            merge_together(vocab, waiting, waiting_count);
            waiting_count = positions = 0;
        }
        waiting[waiting_count++] = merge;
        positions += positions_for(merge);
    }
    merge_together(vocab, waiting, waiting_count);
}
