/* Finds the pilots of a perfect hash table: for the fullest buckets first, while there is room. */
#include "text/tokenizer/perfect_hash.h"

typedef struct entry {
    uint64_t hash;
    const struct entry *next; /* in its bucket */
} entry;

typedef struct bucket {
    const entry *entries;
    size_t size;
} bucket;

typedef struct table {
    uint16_t *pilots;
    unsigned bits;
    bool *taken;
} table;

unsigned mw_perfect_bits(size_t count)
{
    /* With a fifth of the slots free, the search for pilots stays short. */
    unsigned bits = 0;
    while ((size_t)1 << bits < count + count / 4 + MW_SLOTS_PER_BUCKET)
        bits++;
    return bits;
}

/* Take the slots of all these entries, or of none. */
static bool take_slots(const table *t, const entry *entries)
{
    for (const entry *e = entries; e; e = e->next) {
        bool *taken = &t->taken[mw_perfect_slot(t->pilots, t->bits, e->hash)];
        if (*taken) {
            for (const entry *placed = entries; placed != e; placed = placed->next)
                t->taken[mw_perfect_slot(t->pilots, t->bits, placed->hash)] = false;
            return false;
        }
        *taken = true;
    }
    return true;
}

static bool find_pilot(const table *t, const entry *entries, uint16_t *pilot)
{
    for (*pilot = 1; *pilot < UINT16_MAX; ++*pilot)
        if (take_slots(t, entries))
            return true;
    return false;
}

bool mw_perfect_solve(mw_arena *arena, uint16_t *pilots, unsigned bits, const uint64_t *hashes,
                      size_t count)
{
    size_t slot_count = (size_t)1 << bits;
    size_t bucket_count = slot_count / MW_SLOTS_PER_BUCKET;
    table t = {pilots, bits, mw_new_array(arena, bool, slot_count)};
    entry *entries = mw_new_array(arena, entry, count + 1);
    bucket *buckets = mw_new_array(arena, bucket, bucket_count);
    if (!t.taken || !entries || !buckets)
        return false;

    size_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        bucket *b = &buckets[mw_perfect_bucket(bits, hashes[i])];
        entries[i] = (entry){hashes[i], b->entries};
        *b = (bucket){&entries[i], b->size + 1};
        largest = MW_MAX(largest, b->size);
    }
    for (size_t size = largest; size > 0; size--)
        for (size_t i = 0; i < bucket_count; i++)
            if (buckets[i].size == size && !find_pilot(&t, buckets[i].entries, &pilots[i]))
                return false;
    return true;
}
