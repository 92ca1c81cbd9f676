/*
 * Memory that is released all at once. An object owns one arena, which holds all its parts.
 *
 * An arena remembers a failed allocation. Strings then come back empty and pushes do nothing, so
 * only mw_alloc() needs a check on the spot; the owner asks mw_arena_status() before it succeeds.
 */
#pragma once

#include "core/base/buf.h"

#include <stdlib.h>

/* Starts as {0} or MW_CHILD_OF(). */
typedef struct mw_arena {
    struct mw_chunk *chunks;
    char *next;
    size_t room;
    bool failed;
    bool *parent_failed;
} mw_arena;

void mw_arena_cleanup(mw_arena *arena);
/* Empty the arena, but keep a chunk for the next use. */
void mw_arena_reset(mw_arena *arena);
mcpw_status mw_arena_status(const mw_arena *arena, mcpw_error **error);

/* Zeroed memory for `count` items, or NULL. */
void *mw_alloc(mw_arena *arena, size_t count, size_t size);
#define mw_new(arena, type) ((type *)mw_alloc(arena, 1, sizeof(type)))
#define mw_new_array(arena, type, count) ((type *)mw_alloc(arena, count, sizeof(type)))
/* Bytes that are neither zeroed nor aligned, or NULL. */
char *mw_alloc_bytes(mw_arena *arena, size_t count);

/* Each copy ends in NUL. mw_strdup() and mw_strv_dup() give NULL for NULL. */
mw_str mw_str_dup(mw_arena *arena, mw_str text);
const char *mw_strdup(mw_arena *arena, const char *text);
const char *const *mw_strv_dup(mw_arena *arena, const char *const *strings);
const char *mw_format(mw_arena *arena, const char *format, ...) MW_PRINTF(2, 3);
const char *mw_vformat(mw_arena *arena, const char *format, va_list args) MW_PRINTF(2, 0);
/* A copy with its ASCII letters in lower case. */
mw_str mw_str_lower(mw_arena *arena, mw_str text);
/* Copy a buffer's contents; its failure becomes the arena's. */
mw_str mw_buf_keep(mw_arena *arena, const mw_buf *buf);

/* A growable array in an arena. Starts as {0}; a zeroed item always follows the last one. */
#define mw_list(type)    \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Append a value. Earlier items may move. */
#define mw_push(arena, list, ...)                                                            \
    do {                                                                                     \
        (list)->items = mw_list_grow(arena, (list)->items, (list)->count, &(list)->capacity, \
                                     sizeof(__typeof__(*(list)->items)));                    \
        if ((list)->count + 1 < (list)->capacity) {                                          \
            (list)->items[(list)->count] = (__VA_ARGS__);                                    \
            (list)->count++;                                                                 \
        }                                                                                    \
    } while (0)

/* Loop with `item` pointing at each item of a list. */
#define mw_each(item, list)                                \
    for (__typeof__(*(list)->items) *item = (list)->items; \
         (item) && (item) < (list)->items + (list)->count; (item)++)

typedef int (*mw_compare_fn)(const void *a, const void *b);

/* Like qsort(), but items that compare equal keep their order, unless memory has run out. */
void mw_sort_array(void *items, size_t count, size_t size, mw_compare_fn compare);

/* The same for a list. */
#define mw_sort(list, compare)                                                      \
    ((list)->count > 1 ? mw_sort_array((list)->items, (list)->count,                \
                                       sizeof(__typeof__(*(list)->items)), compare) \
                       : (void)0)

void *mw_list_grow(mw_arena *arena, void *items, size_t count, size_t *capacity, size_t size);

typedef mw_list(const char *) mw_strings;

/* The list as an array that ends in NULL; never NULL itself. */
const char *const *mw_strv(const mw_strings *strings);
