/*
 * Keeps a few freed blocks for the next allocation, in a command that is built on musl.
 *
 * musl's allocator unmaps memory as soon as it is free, so each temporary arena or buffer would
 * cost two system calls and fresh page faults. The linker sends malloc() and its kin here.
 * Every block still comes from musl, and the library itself keeps no such state.
 */
#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum {
    SMALLEST_BITS = 7,
    LARGEST_BITS = 17,
    STEP_BITS = 2, /* Each doubling is divided into four sizes. */
    SIZE_COUNT = (LARGEST_BITS - SMALLEST_BITS) << STEP_BITS,
    SPARES_OF_A_SIZE = 3,
};

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);
void __wrap_free(void *block);

typedef _Atomic(void *) slot;

/* The size to which a request is rounded up, and the slots for the spares of that size. */
typedef struct shelf {
    size_t size;
    slot *slots; /* NULL if blocks of this size are not kept */
} shelf;

static shelf shelf_for(size_t size)
{
    static slot slots[SIZE_COUNT][SPARES_OF_A_SIZE];
    if (size <= 1U << SMALLEST_BITS || size > 1U << LARGEST_BITS)
        return (shelf){size, NULL};
    int top_bit = 31 - __builtin_clz((unsigned)size - 1);
    int shift = top_bit - STEP_BITS;
    size_t steps = (size - 1) >> shift;
    size_t index = ((size_t)(top_bit - SMALLEST_BITS - 1) << STEP_BITS) + steps;
    return (shelf){(steps + 1) << shift, slots[index]};
}

void *__wrap_malloc(size_t size)
{
    shelf fitting = shelf_for(size);
    for (size_t i = 0; fitting.slots && i < SPARES_OF_A_SIZE; i++) {
        void *spare = fitting.slots[i] ? atomic_exchange(&fitting.slots[i], NULL) : NULL;
        if (spare)
            return spare;
    }
    return __real_malloc(fitting.size);
}

/* musl's own calloc() would get a spare from malloc(), and might take it for fresh zeros. */
void *__wrap_calloc(size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || !shelf_for(total).slots)
        return __real_calloc(count, size);
    void *block = __wrap_malloc(total);
    return block ? memset(block, 0, total) : NULL;
}

void __wrap_free(void *block)
{
    size_t size = malloc_usable_size(block);
    shelf fitting = shelf_for(size);
    /* A block from inside musl may be smaller than its shelf promises. */
    bool is_kept = fitting.slots && fitting.size == size;
    for (size_t i = 0; is_kept && block && i < SPARES_OF_A_SIZE; i++)
        if (!fitting.slots[i])
            block = atomic_exchange(&fitting.slots[i], block);
    __real_free(block);
}

void *__wrap_realloc(void *block, size_t size)
{
    size_t old_size = malloc_usable_size(block);
    if (!shelf_for(size).slots)
        return __real_realloc(block, size);
    if (shelf_for(size).size == old_size)
        return block;
    void *moved = __wrap_malloc(size);
    if (moved && block) {
        memcpy(moved, block, old_size < size ? old_size : size);
        __wrap_free(block);
    }
    return moved;
}
/* NOLINTEND(bugprone-reserved-identifier) */
