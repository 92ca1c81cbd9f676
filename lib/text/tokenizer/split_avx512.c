/* Splits text by windows with AVX-512, where a window is one register. */
#include "text/tokenizer/avx512.h"
#include "text/tokenizer/window.h"

#ifdef MW_AVX512
MW_AVX512 static inline uint64_t equal(__m512i bytes, char byte)
{
    return _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(byte));
}

MW_AVX512 static inline uint64_t between(__m512i bytes, char first, char last)
{
    return _mm512_cmple_epu8_mask(_mm512_sub_epi8(bytes, _mm512_set1_epi8(first)),
                                  _mm512_set1_epi8((char)(last - first)));
}

MW_AVX512 static inline window classify(mw_str text)
{
    const __m512i padding = _mm512_set1_epi8(INT8_MIN);
    __m512i bytes = __builtin_expect(text.len >= MW_WINDOW, 1)
                        ? _mm512_loadu_si512(text.ptr)
                        : _mm512_mask_loadu_epi8(padding, (UINT64_C(1) << text.len) - 1, text.ptr);
    window w = {
        .wide = _mm512_movepi8_mask(bytes),
        .letter = between(_mm512_or_si512(bytes, _mm512_set1_epi8(0x20)), 'a', 'z'),
        .upper = between(bytes, 'A', 'Z'),
        .digit = between(bytes, '0', '9'),
        .newline = equal(bytes, '\n') | equal(bytes, '\r'),
        .space = equal(bytes, ' '),
        .slash = equal(bytes, '/'),
        .apostrophe = equal(bytes, '\''),
    };
    w.blank = (between(bytes, '\t', '\r') | w.space) & ~w.newline;
    return w;
}

/* Write the cuts at the first eight offsets, and return the other offsets. */
MW_AVX512 static inline __m512i list_eight(const char **cuts, const char *text, __m512i offsets)
{
    __m512i eight = _mm512_cvtepu8_epi64(_mm512_castsi512_si128(offsets));
    _mm512_storeu_si512(cuts, _mm512_add_epi64(eight, _mm512_set1_epi64((intptr_t)text)));
    return _mm512_alignr_epi64(offsets, offsets, 1);
}

MW_AVX512 static inline size_t list_cuts(const char **cuts, const char *text, uint64_t starts)
{
    const __m512i places = _mm512_setr_epi64(
        0x0706050403020100, 0x0f0e0d0c0b0a0908, 0x1716151413121110, 0x1f1e1d1c1b1a1918,
        0x2726252423222120, 0x2f2e2d2c2b2a2928, 0x3736353433323130, 0x3f3e3d3c3b3a3938);
    __m512i offsets = _mm512_maskz_compress_epi8(starts, places);
    size_t count = (size_t)__builtin_popcountll(starts);
    /* Nearly all windows have at most 24, and writing too many costs less than a branch. */
    offsets = list_eight(cuts, text, offsets);
    offsets = list_eight(cuts + 8, text, offsets);
    offsets = list_eight(cuts + 16, text, offsets);
    for (size_t listed = 24; listed < count; listed += 8)
        offsets = list_eight(cuts + listed, text, offsets);
    return count;
}

MW_AVX512 static size_t split_pieces(mw_pattern pattern, mw_str *rest, const char **cuts,
                                     size_t room)
{
    return split_by_windows(pattern, rest, cuts, room, classify, list_cuts);
}
#endif

size_t mw_split_pieces(mw_pattern pattern, mw_str *rest, const char **cuts, size_t room)
{
#ifdef MW_AVX512
    if (mw_has_avx512())
        return split_pieces(pattern, rest, cuts, room);
#endif
    return mw_split_pieces_portable(pattern, rest, cuts, room);
}
