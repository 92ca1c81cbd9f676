/* A hash map with open addressing. */
#include "core/base/map.h"

struct mw_map_slot {
    mw_str key;
    uint64_t hash; /* 0 marks an empty slot */
    const void *value;
};

/* Multiplying spreads each bit upwards, and the shift brings the high bits back to the index. */
static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}

static uint64_t word_at(mw_str key, size_t at)
{
    uint64_t word = 0;
    memcpy(&word, key.ptr + at, sizeof word);
    return word;
}

/* Keys may be whole lists of tools. Four hashes of every fourth word are computed side by side. */
static uint64_t hash_of(mw_str key)
{
    uint64_t lanes[4] = {0};
    uint64_t word = 0;
    size_t at = 0;
    for (; key.len - at >= sizeof lanes; at += sizeof lanes)
        for (size_t i = 0; i < MW_COUNT(lanes); i++)
            lanes[i] = mix(lanes[i], word_at(key, at + i * sizeof word));
    uint64_t hash = mix(0, key.len);
    for (size_t i = 0; at > 0 && i < MW_COUNT(lanes); i++)
        hash = mix(hash, lanes[i]);
    for (; key.len - at >= sizeof word; at += sizeof word)
        hash = mix(hash, word_at(key, at));
    for (; at < key.len; at++)
        word = word << 8 | (uint8_t)key.ptr[at];
    return mix(mix(hash, word), 0) | 1ULL << 63;
}

static struct mw_map_slot *slot_for(const mw_map *map, mw_str key, uint64_t hash)
{
    for (size_t i = (size_t)hash;; i++) {
        struct mw_map_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (slot->hash == 0 || (slot->hash == hash && mw_str_equal(slot->key, key)))
            return slot;
    }
}

static bool grow(mw_arena *arena, mw_map *map)
{
    mw_map larger = {.count = map->count, .capacity = MW_MAX(map->capacity * 2, 16)};
    larger.slots = mw_new_array(arena, struct mw_map_slot, larger.capacity);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].hash != 0)
            *slot_for(&larger, map->slots[i].key, map->slots[i].hash) = map->slots[i];
    *map = larger;
    return true;
}

void *mw_map_get(const mw_map *map, mw_str key)
{
    return map->count > 0 ? (void *)slot_for(map, key, hash_of(key))->value : NULL;
}

void mw_map_put(mw_arena *arena, mw_map *map, mw_str key, const void *value)
{
    if (map->count * 4 >= map->capacity * 3 && !grow(arena, map))
        return;
    uint64_t hash = hash_of(key);
    struct mw_map_slot *slot = slot_for(map, key, hash);
    map->count += slot->hash == 0;
    *slot = (struct mw_map_slot){key, hash, value};
}
