/* Small macros that every folder uses. */
#pragma once

#include <mcpw/core.h>

#define MW_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MW_MAX(a, b) ((a) > (b) ? (a) : (b))
/* Compares two values as qsort() wants: -1, 0 or 1. */
#define MW_ORDER(a, b) (((a) > (b)) - ((a) < (b)))
#define MW_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define MW_QUOTE(text) #text
#define MW_TEXT_OF(macro) MW_QUOTE(macro)
#define MW_UNUSED __attribute__((unused))

/* The struct that holds `member` at `pointer`. */
#define MW_CONTAINER(pointer, type, member) \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* Return from the calling function unless `call` gives MCPW_OK. */
#define MW_TRY(call)                 \
    do {                             \
        mcpw_status tried_ = (call); \
        if (tried_ != MCPW_OK)       \
            return tried_;           \
    } while (0)

/* A variable that is released when its scope ends: `mw_auto(mw_buf) text = {0};`. */
#define mw_auto(type) __attribute__((cleanup(type##_cleanup))) type

/* Allow `mw_auto(type) *p = NULL;` for a type that `release` frees. */
#define MW_DEFINE_AUTO(type, release)                           \
    MW_UNUSED static inline void type##_cleanup(type **pointer) \
    {                                                           \
        release(*pointer);                                      \
    }

/* Hand over an mw_auto pointer, so that it outlives its scope. */
#define mw_take(slot)                         \
    __extension__({                           \
        __typeof__(*(slot)) taken_ = *(slot); \
        *(slot) = NULL;                       \
        taken_;                               \
    })

MW_DEFINE_AUTO(char, mcpw_free)
