/* Writing a YAML scalar without quotes as null, a boolean, a number or a string. */
#include "core/doc/yaml_scalar.h"

#include "core/doc/stringify.h"

#include <inttypes.h>

static bool put_word(mw_buf *out, mw_str text)
{
    static const struct {
        const char *spellings;
        const char *json;
    } words[] = {
        {"~ null Null NULL", "null"},
        {"true True TRUE", "true"},
        {"false False FALSE", "false"},
    };
    for (size_t i = 0; text.len <= strlen("false") && i < MW_COUNT(words); i++) {
        if (text.len == 0 || mw_is_listed(text, words[i].spellings)) {
            mw_buf_puts(out, words[i].json);
            return true;
        }
    }
    return false;
}

static bool put_in_base(mw_buf *out, mw_str text, const char *prefix, unsigned base)
{
    if (!mw_starts_with(text, prefix) || text.len == strlen(prefix))
        return false;
    uint64_t value = 0;
    for (size_t i = strlen(prefix); i < text.len; i++) {
        unsigned digit = (unsigned)mw_hex_value(text.ptr[i]);
        if (digit >= base || value > (UINT64_MAX - digit) / base)
            return false;
        value = value * base + digit;
    }
    mw_buf_printf(out, "%" PRIu64, value);
    return true;
}

static bool take_one_of(mw_str *rest, const char *set)
{
    bool is_there = rest->len > 0 && mw_is_one_of(*rest->ptr, set);
    *rest = mw_str_skip(*rest, is_there);
    return is_there;
}

static mw_str take_digits(mw_str *rest)
{
    mw_str digits = mw_span(*rest, mw_is_digit, "");
    *rest = mw_str_skip(*rest, digits.len);
    return digits;
}

static bool put_decimal(mw_buf *out, mw_str text)
{
    mw_str rest = text;
    take_one_of(&rest, "+-");
    mw_str whole = take_digits(&rest);
    mw_str fraction = take_one_of(&rest, ".") ? take_digits(&rest) : MW_STR("");
    mw_str exponent = rest;
    if (take_one_of(&rest, "eE")) {
        take_one_of(&rest, "+-");
        if (take_digits(&rest).len == 0)
            return false;
    }
    /* A leading zero marks a code, such as a month or a postcode, which a number would spoil. */
    if (rest.len > 0 || whole.len + fraction.len == 0 || (whole.len > 1 && *whole.ptr == '0'))
        return false;
    mw_buf_puts(out, *text.ptr == '-' ? "-" : "");
    mw_buf_add(out, whole.len > 0 ? whole : MW_STR("0"));
    mw_buf_puts(out, fraction.len > 0 ? "." : "");
    mw_buf_add(out, fraction);
    mw_buf_add(out, exponent);
    return true;
}

void mw_yaml_put_plain(mw_buf *out, mw_str text)
{
    if (!put_word(out, text) && !put_decimal(out, text) && !put_in_base(out, text, "0x", 16) &&
        !put_in_base(out, text, "0o", 8))
        mw_stringify_string(out, text);
}
