/* Splits text by windows, on any processor. */
#include "text/tokenizer/window.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Sixteen bytes. The compiler uses vector registers where the processor has them. */
typedef signed char block __attribute__((vector_size(16)));
typedef unsigned char unsigned_block __attribute__((vector_size(16)));

/* Bit i is the sign of byte i. */
static uint64_t signs(block bytes)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)bytes);
#else
    /* Each byte keeps the bit of its place, and a multiplication adds up eight of them. */
    const unsigned_block places = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const uint64_t ones = UINT64_MAX / 0xff;
    unsigned_block bits = (unsigned_block)(bytes < 0) & places;
    uint64_t halves[2];
    memcpy(halves, &bits, sizeof halves);
    return (halves[0] * ones >> 56) | (halves[1] * ones >> 56) << 8;
#endif
}

/* Moves the range to the lowest values, so that one comparison tests both ends. */
static block between(block bytes, int first, int last)
{
    block moved = (block)((unsigned_block)bytes + (unsigned char)(0x80 - first));
    return (signed char)(INT8_MIN + last - first + 1) > moved;
}

static window classify(mw_str text)
{
    char padded[MW_WINDOW];
    if (text.len < MW_WINDOW)
        text.ptr = memcpy(memset(padded, 0x80, sizeof padded), text.ptr, text.len);
    window w = {0};
#pragma GCC unroll 4
    for (size_t at = 0; at < MW_WINDOW; at += sizeof(block)) {
        block bytes;
        memcpy(&bytes, text.ptr + at, sizeof bytes);
        w.wide |= signs(bytes) << at;
        w.letter |= signs(between(bytes | 0x20, 'a', 'z')) << at;
        w.upper |= signs(between(bytes, 'A', 'Z')) << at;
        w.digit |= signs(between(bytes, '0', '9')) << at;
        w.newline |= signs((bytes == '\n') | (bytes == '\r')) << at;
        w.blank |= signs(between(bytes, '\t', '\r')) << at;
        w.space |= signs(bytes == ' ') << at;
        w.slash |= signs(bytes == '/') << at;
        w.apostrophe |= signs(bytes == '\'') << at;
    }
    w.blank = (w.blank | w.space) & ~w.newline;
    return w;
}

static size_t list_cuts(const char **cuts, const char *text, uint64_t starts)
{
    size_t count = 0;
    for (; starts; starts &= starts - 1)
        cuts[count++] = text + (unsigned)__builtin_ctzll(starts);
    return count;
}

size_t mw_split_pieces_portable(mw_pattern pattern, mw_str *rest, const char **cuts, size_t room)
{
    return split_by_windows(pattern, rest, cuts, room, classify, list_cuts);
}
