/*
 * SHA-256 (FIPS 180-4), from libmd or from the processor. A scan hashes every tool definition, and
 * libmd does not use the x86 instructions that do this several times faster.
 */
#include "core/base/digest.h"

#include <sha2.h>

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#include <stdatomic.h>
#include <stdio.h>

enum {
    BLOCK_BYTES = 64,
    LENGTH_BYTES = 8,
};

static const uint32_t round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

/* The answer is remembered, because asking is slow in a virtual machine. */
static bool has_sha_instructions(void)
{
    static atomic_int answer = -1;
    if (answer < 0) {
        unsigned a, b, c, d;
        answer = __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_SHA);
    }
    return answer;
}

/* The instructions keep the state in two halves: the words F, E, B, A and the words H, G, D, C. */
__attribute__((target("sha,ssse3"))) static void add_block(__m128i state[2], const char *block)
{
    const __m128i big_endian = _mm_set_epi64x(0x0c0d0e0f08090a0b, 0x0405060700010203);
    __m128i first = state[0];
    __m128i second = state[1];
    __m128i words[16];
    for (size_t i = 0; i < MW_COUNT(words); i++) {
        if (i < 4) {
            words[i] = _mm_shuffle_epi8(_mm_loadu_si128((const void *)&block[16 * i]), big_endian);
        } else {
            __m128i sum = _mm_sha256msg1_epu32(words[i - 4], words[i - 3]);
            sum = _mm_add_epi32(sum, _mm_alignr_epi8(words[i - 1], words[i - 2], 4));
            words[i] = _mm_sha256msg2_epu32(sum, words[i - 1]);
        }
        __m128i constants = _mm_loadu_si128((const void *)&round_constants[4 * i]);
        __m128i input = _mm_add_epi32(words[i], constants);
        second = _mm_sha256rnds2_epu32(second, first, input);
        first = _mm_sha256rnds2_epu32(first, second, _mm_srli_si128(input, 8));
    }
    state[0] = _mm_add_epi32(state[0], first);
    state[1] = _mm_add_epi32(state[1], second);
}

static mw_digest hash_with_instructions(mw_str bytes)
{
    union {
        uint32_t words[8];
        __m128i halves[2];
    } state = {{0x9b05688c, 0x510e527f, 0xbb67ae85, 0x6a09e667, 0x5be0cd19, 0x1f83d9ab, 0xa54ff53a,
                0x3c6ef372}};
    uint64_t bit_count = __builtin_bswap64((uint64_t)bytes.len * 8);
    for (; bytes.len >= BLOCK_BYTES; bytes = mw_str_skip(bytes, BLOCK_BYTES))
        add_block(state.halves, bytes.ptr);

    /* The rest is padded with a set bit, zeros and the length, to one block or two. */
    char tail[2 * BLOCK_BYTES] = {0};
    size_t end = bytes.len < BLOCK_BYTES - LENGTH_BYTES ? BLOCK_BYTES : sizeof tail;
    if (bytes.len > 0)
        memcpy(tail, bytes.ptr, bytes.len);
    tail[bytes.len] = '\x80';
    memcpy(tail + end - LENGTH_BYTES, &bit_count, LENGTH_BYTES);
    for (size_t at = 0; at < end; at += BLOCK_BYTES)
        add_block(state.halves, tail + at);

    mw_digest digest;
    const uint32_t *w = state.words;
    (void)snprintf(digest.hex, sizeof digest.hex, "%08x%08x%08x%08x%08x%08x%08x%08x", w[3], w[2],
                   w[7], w[6], w[1], w[0], w[5], w[4]);
    return digest;
}
#endif

mw_digest mw_sha256(mw_str bytes)
{
#ifdef __x86_64__
    if (has_sha_instructions())
        return hash_with_instructions(bytes);
#endif
    mw_digest digest;
    SHA256Data((const uint8_t *)bytes.ptr, bytes.len, digest.hex);
    return digest;
}
