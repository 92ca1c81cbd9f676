/*
 * Perfect hashing by "hash and displace". The high bits of a hash choose a bucket, and the bucket's
 * pilot, a small number found by trial, sends each of its hashes to a slot of its own.
 */
#pragma once

#include "core/base/arena.h"

#define MW_GOLDEN_RATIO 0x9e3779b97f4a7c15U
#define MW_SLOTS_PER_BUCKET 8

static inline size_t mw_perfect_bucket(unsigned bits, uint64_t hash)
{
    return (size_t)(hash >> (64 - bits)) / MW_SLOTS_PER_BUCKET;
}

/* The slot, out of 2^bits, of a hash whose high bits are well mixed. */
static inline size_t mw_perfect_slot(const uint16_t *pilots, unsigned bits, uint64_t hash)
{
    return (size_t)(hash * MW_GOLDEN_RATIO * pilots[mw_perfect_bucket(bits, hash)] >> (64 - bits));
}

/* The `bits` of a table for `count` hashes. */
unsigned mw_perfect_bits(size_t count);

/* Fill in the pilots. False if `arena` fails, or by rare bad luck, which other hashes will mend. */
bool mw_perfect_solve(mw_arena *arena, uint16_t *pilots, unsigned bits, const uint64_t *hashes,
                      size_t count);
