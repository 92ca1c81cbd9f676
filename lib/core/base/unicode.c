/* UTF-8 text, on utf8proc. */
#include "core/base/unicode.h"

#include <utf8proc.h>

static bool is_surrogate(int32_t code)
{
    return code >= 0xd800 && code <= 0xdfff;
}

int32_t mw_utf8_next(mw_str *text)
{
    const uint8_t *bytes = (const uint8_t *)text->ptr;
    int32_t code = bytes[0];
    utf8proc_ssize_t len = 1;
    if (code == 0xed && text->len >= 3 && (bytes[1] & 0xe0) == 0xa0 && (bytes[2] & 0xc0) == 0x80) {
        code = 0xd000 | (bytes[1] & 0x3f) << 6 | (bytes[2] & 0x3f);
        len = 3;
    } else if (code >= 0x80) {
        len = utf8proc_iterate(bytes, (utf8proc_ssize_t)MW_MIN(text->len, 4), &code);
    }
    *text = mw_str_skip(*text, len > 0 ? (size_t)len : 1);
    return len > 0 ? code : MW_NOT_UTF8;
}

size_t mw_utf8_encode(int32_t code, char *out)
{
    return (size_t)utf8proc_encode_char(code, (uint8_t *)out);
}

static mw_str skip_ascii(mw_str text)
{
    size_t i = 0;
    for (uint64_t word = 0; i + sizeof word <= text.len; i += sizeof word) {
        memcpy(&word, text.ptr + i, sizeof word);
        if (word & 0x8080808080808080U)
            break;
    }
    while (i < text.len && (uint8_t)text.ptr[i] < 0x80)
        i++;
    return mw_str_skip(text, i);
}

const char *mw_utf8_find_invalid(mw_str text)
{
    while (text.len > 0 && (text = skip_ascii(text)).len > 0) {
        const char *start = text.ptr;
        int32_t code = mw_utf8_next(&text);
        if (code == MW_NOT_UTF8 || is_surrogate(code))
            return start;
    }
    return NULL;
}

mw_str mw_utf8_clean(mw_arena *arena, mw_str text)
{
    const char *invalid = mw_utf8_find_invalid(text);
    if (!invalid)
        return text;
    mw_auto(mw_buf) clean = {0};
    for (; invalid; invalid = mw_utf8_find_invalid(text)) {
        mw_buf_add(&clean, mw_str_between(text.ptr, invalid));
        mw_buf_puts(&clean, "\ufffd");
        text = mw_str_between(invalid, text.ptr + text.len);
        mw_utf8_next(&text);
    }
    mw_buf_add(&clean, text);
    return mw_buf_keep(arena, &clean);
}

static bool is_continuation(char byte)
{
    return ((uint8_t)byte & 0xc0) == 0x80;
}

mw_str mw_utf8_prefix(mw_str text, size_t most)
{
    if (text.len <= most)
        return text;
    size_t len = most;
    while (len > 0 && most - len < 3 && is_continuation(text.ptr[len]))
        len--;
    /* A stray byte is part of no character, so it must not move the cut into the one before it. */
    mw_str rest = mw_str_skip(text, len);
    bool splits = len < most && mw_utf8_next(&rest) != MW_NOT_UTF8 && rest.ptr > text.ptr + most;
    return (mw_str){text.ptr, splits ? len : most};
}

mw_str mw_skip_bom(mw_str text)
{
    return mw_starts_with(text, "\ufeff") ? mw_str_skip(text, 3) : text;
}

int32_t mw_parse_code(mw_str text, size_t digits, int base)
{
    int32_t code = digits > 0 && digits <= text.len ? 0 : -1;
    for (size_t i = 0; i < digits && code >= 0; i++) {
        int digit = mw_hex_value(text.ptr[i]);
        code = code * base + digit;
        if (digit < 0 || digit >= base || code > 0x10ffff)
            return -1;
    }
    return code;
}

static int32_t take_code_unit(mw_str *text)
{
    int32_t code = mw_starts_with(*text, "\\u") ? mw_parse_code(mw_str_skip(*text, 2), 4, 16) : -1;
    *text = mw_str_skip(*text, code < 0 ? 0 : strlen("\\u0000"));
    return code;
}

int32_t mw_take_utf16_escape(mw_str *text)
{
    int32_t code = take_code_unit(text);
    mw_str rest = *text;
    int32_t low = code >= 0xd800 && code <= 0xdbff ? take_code_unit(&rest) : -1;
    if (low < 0xdc00 || low > 0xdfff)
        return code;
    *text = rest;
    return 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
}

size_t mw_utf8_length(mw_str text)
{
    size_t length = 0;
    for (size_t i = 0; i < text.len; i++)
        length += !is_continuation(text.ptr[i]);
    return length;
}

size_t mw_utf16_length(mw_str text)
{
    size_t length = 0;
    while (text.len > 0) {
        mw_str rest = skip_ascii(text);
        length += text.len - rest.len;
        if (rest.len > 0)
            length += mw_utf8_next(&rest) > 0xffff ? 2 : 1;
        text = rest;
    }
    return length;
}

size_t mw_utf8_width(mw_str text)
{
    size_t width = 0;
    while (text.len > 0) {
        int32_t code = mw_utf8_next(&text);
        width += code == MW_NOT_UTF8 ? 1 : (size_t)utf8proc_charwidth(code);
    }
    return width;
}

static bool is_printable(int32_t code)
{
    /* The two joiners are part of emoji, and of Persian and Indic words. */
    if (code == 0x200c || code == 0x200d)
        return true;
    switch (utf8proc_category(code)) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_CS:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
        return false;
    default:
        return true;
    }
}

void mw_buf_add_printable(mw_buf *buf, mw_str text)
{
    while (text.len > 0) {
        const char *start = text.ptr;
        int32_t code = mw_utf8_next(&text);
        if (code == '\n' || code == '\r' || code == '\t')
            mw_buf_puts(buf, code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t");
        else if (code == MW_NOT_UTF8)
            mw_buf_printf(buf, "\\x%02x", (unsigned)(uint8_t)*start);
        else if (is_printable(code))
            mw_buf_add(buf, mw_str_between(start, text.ptr));
        else
            mw_buf_printf(buf, "\\u{%x}", (unsigned)code);
    }
}

bool mw_is_unseen(int32_t code)
{
    return code == '\x1b' || code == '\b' || (code >= 0xe0000 && code <= 0xe0fff) ||
           (code > 0x7f && utf8proc_get_property(code)->ignorable);
}
