/*
 * Recognises UTF-16 and UTF-32.
 *
 * Without a byte order mark, wide text is often valid UTF-8 too, with a NUL after each letter. So
 * its start is read in each wide encoding, to see whether it makes sense there.
 */
#include "core/base/encoding.h"

#include "core/base/unicode.h"

enum {
    SAMPLE_BYTES = 4096,
    FEWEST_UNITS = 4, /* fewer say too little, unless they are all letters of an alphabet */
    END_OF_ALPHABETS =
        0x1000, /* Latin, Greek, Cyrillic, Hebrew, Arabic, Indic and Thai are below */
};

typedef struct encoding {
    const char *name;
    const char *mark; /* as wide as one unit */
    size_t width;
    bool is_big_endian;
} encoding;

/* The mark of UTF-32 starts with that of UTF-16, so it comes first. */
static const encoding encodings[] = {
    {"UTF-32", "\xff\xfe\0\0", 4, false},
    {"UTF-32", "\0\0\xfe\xff", 4, true},
    {"UTF-16", "\xff\xfe", 2, false},
    {"UTF-16", "\xfe\xff", 2, true},
};

/* Text has white space, and a log has the escapes and backspaces of a terminal. */
static bool is_stray_control(uint32_t code)
{
    return code < ' ' && code != '\x1b' && (code < '\b' || code > '\r');
}

static bool is_east_asian(uint32_t code)
{
    return (code >= 0x3000 && code <= 0x9fff) || (code >= 0xac00 && code <= 0xd7a3) ||
           (code >= 0xff00 && code <= 0xffef);
}

static uint32_t unit_at(mw_str text, size_t index, const encoding *as)
{
    const uint8_t *bytes = (const uint8_t *)text.ptr + index * as->width;
    uint32_t code = 0;
    for (size_t i = 0; i < as->width; i++)
        code = code << 8 | bytes[as->is_big_endian ? i : as->width - 1 - i];
    return code;
}

static bool makes_sense(mw_str sample, const encoding *as, bool is_utf8)
{
    size_t count = sample.len / as->width, alphabetic = 0, spaces = 0, east_asian = 0;
    if (count == 0 || (count < FEWEST_UNITS && sample.len % as->width != 0))
        return false;
    bool is_pair_open = false;
    for (size_t i = 0; i < count; i++) {
        uint32_t code = unit_at(sample, i, as);
        bool closes_pair = code >= 0xdc00 && code <= 0xdfff;
        if (code > 0x10ffff || is_stray_control(code) || closes_pair != is_pair_open)
            return false;
        is_pair_open = code >= 0xd800 && code <= 0xdbff;
        alphabetic += code < END_OF_ALPHABETS;
        spaces += code == ' ' || code == '\n';
        east_asian += is_east_asian(code);
    }
    if (as->width == 4 || alphabetic == count)
        return true;
    if (count < FEWEST_UNITS)
        return false;
    return alphabetic > count / 2 || (!is_utf8 && (spaces > 0 || alphabetic + east_asian == count));
}

const char *mw_wide_encoding(mw_str text)
{
    for (const encoding *as = encodings; as < encodings + MW_COUNT(encodings); as++)
        if (text.len >= as->width && memcmp(text.ptr, as->mark, as->width) == 0)
            return as->name;
    mw_str sample = mw_utf8_prefix(text, SAMPLE_BYTES);
    bool is_utf8 = !mw_utf8_find_invalid(sample), has_controls = false;
    for (size_t i = 0; i < sample.len; i++)
        has_controls |= is_stray_control((uint8_t)sample.ptr[i]);
    if (is_utf8 && !has_controls)
        return NULL;
    for (const encoding *as = encodings; as < encodings + MW_COUNT(encodings); as++)
        if (makes_sense(sample, as, is_utf8))
            return as->name;
    return NULL;
}

mcpw_status mw_refuse_wide(mw_str text, const char *name, mcpw_error **error)
{
    const char *found = mw_wide_encoding(text);
    if (!found)
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_SYNTAX, "%s is %s, not UTF-8", name, found);
    mw_error_hint(error, "save it as UTF-8");
    return MCPW_ERR_SYNTAX;
}
