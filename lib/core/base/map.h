/* A hash map from strings to pointers, in an arena. */
#pragma once

#include "core/base/arena.h"

/* Starts as {0}. */
typedef struct mw_map {
    struct mw_map_slot *slots;
    size_t count;
    size_t capacity;
} mw_map;

/* NULL if absent. */
void *mw_map_get(const mw_map *map, mw_str key);
/* `key` is borrowed, so it must live as long as the map. */
void mw_map_put(mw_arena *arena, mw_map *map, mw_str key, const void *value);
