/* Encodes and decodes base64. */
#include "core/base/base64.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void mw_base64_encode(mw_buf *out, mw_str bytes)
{
    for (; bytes.len > 0; bytes = mw_str_skip(bytes, 3)) {
        unsigned char in[3] = {0};
        memcpy(in, bytes.ptr, MW_MIN(bytes.len, sizeof in));
        unsigned group = (unsigned)in[0] << 16 | (unsigned)in[1] << 8 | in[2];
        for (size_t i = 0; i < 4; i++)
            mw_buf_putc(out, (char)(i <= bytes.len ? digits[group >> (18 - 6 * i) & 63] : '='));
    }
}

bool mw_base64_decode(mw_str *bytes, mw_arena *arena, mw_str text)
{
    text = mw_trim(text);
    text.len -= mw_ends_with(text, "==") ? 2 : mw_ends_with(text, "=");
    char *out = mw_alloc_bytes(arena, text.len / 4 * 3 + 3);
    if (!out)
        return false;
    size_t len = 0;
    uint32_t bits = 0;
    unsigned bit_count = 0;
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == '\n' || text.ptr[i] == '\r')
            continue;
        const char *digit = memchr(digits, text.ptr[i], sizeof digits - 1);
        if (!digit)
            return false;
        bits = bits << 6 | (uint32_t)(digit - digits);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            out[len++] = (char)(bits >> bit_count);
        }
    }
    *bytes = (mw_str){out, len};
    return bit_count < 6;
}

mw_str mw_basic_authorization(mw_arena *arena, mw_str login)
{
    mw_auto(mw_buf) value = {0};
    mw_buf_puts(&value, "Basic ");
    mw_base64_encode(&value, login);
    return mw_buf_keep(arena, &value);
}

mw_str mw_base64_text(mw_arena *arena, mw_str bytes)
{
    mw_auto(mw_buf) text = {0};
    mw_base64_encode(&text, bytes);
    return mw_buf_keep(arena, &text);
}
