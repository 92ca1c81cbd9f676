/* What the fuzz targets share. Each is linked with libFuzzer, or with replay.c. */
#pragma once

#include "core/base/str.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define require(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))

static inline _Noreturn void fuzz_fail(const char *condition, const char *file, int line)
{
    (void)fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
    abort();
}

static inline mw_str fuzz_text(const uint8_t *data, size_t size)
{
    return (mw_str){(const char *)data, size};
}

/* Not in an arena, so that a sanitizer sees a read past its end. The caller frees it. */
static inline char *fuzz_string(mw_str text)
{
    char *copy = calloc(text.len + 1, 1);
    require(copy);
    return memcpy(copy, text.ptr, text.len);
}

static inline bool fuzz_is_within(mw_str part, mw_str whole)
{
    return part.ptr >= whole.ptr && part.ptr + part.len <= whole.ptr + whole.len;
}

/* The same numbers on every machine. */
static inline size_t fuzz_random_below(uint64_t *state, size_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*state >> 33) % limit;
}
