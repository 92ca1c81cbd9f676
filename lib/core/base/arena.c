/* Memory that is released all at once. */
#include "core/base/arena.h"

#include "core/base/error.h"

#include <stdalign.h>
#include <stdlib.h>

enum {
    FIRST_CHUNK = 4096,
    LARGEST_CHUNK = 1 << 20,
};

struct mw_chunk {
    struct mw_chunk *older;
    size_t size;
    alignas(max_align_t) char bytes[];
};

static void free_chunks(struct mw_chunk *chunk)
{
    while (chunk) {
        struct mw_chunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

static void pass_failure_up(const mw_arena *arena)
{
    if (arena->failed && arena->parent_failed)
        *arena->parent_failed = true;
}

void mw_arena_cleanup(mw_arena *arena)
{
    /* The failure may be that of a child, which has told only this arena. */
    pass_failure_up(arena);
    /* The arena may itself live in one of its chunks. */
    struct mw_chunk *chunks = arena->chunks;
    *arena = (mw_arena){.parent_failed = arena->parent_failed};
    free_chunks(chunks);
}

void mw_arena_reset(mw_arena *arena)
{
    struct mw_chunk *newest = arena->chunks;
    if (!newest || newest->size > LARGEST_CHUNK) {
        mw_arena_cleanup(arena);
        return;
    }
    free_chunks(newest->older);
    newest->older = NULL;
    pass_failure_up(arena);
    *arena = (mw_arena){newest, newest->bytes, newest->size, .parent_failed = arena->parent_failed};
}

mcpw_status mw_arena_status(const mw_arena *arena, mcpw_error **error)
{
    return arena->failed ? mw_fail_memory(error) : MCPW_OK;
}

static char *take_from_new_chunk(mw_arena *arena, size_t count)
{
    struct mw_chunk *newest = arena->chunks;
    size_t usual = newest ? MW_MIN(newest->size * 2, LARGEST_CHUNK) : FIRST_CHUNK;
    size_t size = MW_MAX(count, usual);
    struct mw_chunk *chunk = size < SIZE_MAX / 4 ? malloc(sizeof *chunk + size) : NULL;
    if (!chunk) {
        arena->failed = true;
        pass_failure_up(arena);
        return NULL;
    }
    chunk->size = size;
    if (newest && size - count < arena->room) {
        /* A big block gets a chunk to itself, and the newest one goes on filling. */
        chunk->older = newest->older;
        newest->older = chunk;
    } else {
        chunk->older = newest;
        arena->chunks = chunk;
        arena->next = chunk->bytes + count;
        arena->room = size - count;
    }
    return chunk->bytes;
}

static inline char *take(mw_arena *arena, size_t count, size_t alignment)
{
    size_t padding = -(uintptr_t)arena->next & (alignment - 1);
    if (!arena->next || count > arena->room || padding > arena->room - count)
        return take_from_new_chunk(arena, count);
    char *bytes = arena->next + padding;
    arena->next = bytes + count;
    arena->room -= padding + count;
    return bytes;
}

char *mw_alloc_bytes(mw_arena *arena, size_t count)
{
    return take(arena, count, 1);
}

void *mw_alloc(mw_arena *arena, size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total))
        total = SIZE_MAX;
    /* A type's size is a multiple of its alignment, so an odd number of words needs no more. */
    bool is_odd_words = size % alignof(max_align_t) == sizeof(uint64_t);
    char *bytes = take(arena, total, is_odd_words ? sizeof(uint64_t) : alignof(max_align_t));
    return bytes ? memset(bytes, 0, total) : NULL;
}

mw_str mw_str_dup(mw_arena *arena, mw_str text)
{
    char *copy = text.len > 0 ? mw_alloc_bytes(arena, text.len + 1) : NULL;
    if (!copy)
        return MW_STR("");
    memcpy(copy, text.ptr, text.len);
    copy[text.len] = '\0';
    return (mw_str){copy, text.len};
}

mw_str mw_str_lower(mw_arena *arena, mw_str text)
{
    mw_auto(mw_buf) lower = {0};
    for (size_t i = 0; i < text.len; i++)
        mw_buf_putc(&lower, mw_to_lower(text.ptr[i]));
    return mw_buf_keep(arena, &lower);
}

const char *mw_strdup(mw_arena *arena, const char *text)
{
    return text ? mw_str_dup(arena, mw_cstr(text)).ptr : NULL;
}

const char *const *mw_strv_dup(mw_arena *arena, const char *const *strings)
{
    if (!strings)
        return NULL;
    mw_strings copy = {0};
    for (; *strings; strings++)
        mw_push(arena, &copy, mw_strdup(arena, *strings));
    return mw_strv(&copy);
}

const char *mw_vformat(mw_arena *arena, const char *format, va_list args)
{
    mw_auto(mw_buf) text = {0};
    mw_buf_vprintf(&text, format, args);
    return mw_buf_keep(arena, &text).ptr;
}

const char *mw_format(mw_arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = mw_vformat(arena, format, args);
    va_end(args);
    return text;
}

mw_str mw_buf_keep(mw_arena *arena, const mw_buf *buf)
{
    arena->failed |= buf->failed;
    pass_failure_up(arena);
    return buf->failed ? MW_STR("") : mw_str_dup(arena, mw_buf_str(buf));
}

void *mw_list_grow(mw_arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count + 1 < *capacity)
        return items;
    size_t larger = MW_MAX(*capacity * 2, 4);
    void *moved = mw_alloc(arena, larger, size);
    if (!moved)
        return items;
    if (count > 0)
        memcpy(moved, items, count * size);
    *capacity = larger;
    return moved;
}

const char *const *mw_strv(const mw_strings *strings)
{
    static const char *const none[] = {NULL};
    return strings->items ? strings->items : none;
}
