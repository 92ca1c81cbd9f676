/* Cutting text into the pieces that are encoded one by one, as tiktoken's patterns do. */
#pragma once

#include "core/base/str.h"

typedef enum mw_pattern {
    MW_PATTERN_R50K,
    MW_PATTERN_CL100K,
    MW_PATTERN_O200K,
} mw_pattern;

/* How many bytes are split at once. */
#define MW_WINDOW 64

/*
 * Take pieces off non-empty `rest`, and return how many: piece i runs from cuts[i] to cuts[i + 1].
 * `room` is the most to take, and at least MW_WINDOW.
 */
size_t mw_split_pieces(mw_pattern pattern, mw_str *rest, const char **cuts, size_t room);
/* mw_split_pieces() without AVX-512. */
size_t mw_split_pieces_portable(mw_pattern pattern, mw_str *rest, const char **cuts, size_t room);

/* The length of the first piece of non-empty `text`. It is the slow definition of the above. */
size_t mw_split_piece(mw_pattern pattern, mw_str text);
