/* JSON.stringify, as ECMA-262 defines it in 25.5.2 and in Number::toString. */
#include "core/doc/stringify.h"

#include "core/base/real.h"
#include "core/base/unicode.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void write_escape(mw_buf *out, int32_t code)
{
    static const char letters[] = {
        ['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n',  ['\f'] = 'f',
        ['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\',
    };
    if ((size_t)code < sizeof letters && letters[code])
        mw_buf_add(out, (mw_str){(char[]){'\\', letters[code]}, 2});
    else
        mw_buf_printf(out, "\\u%04x", (unsigned)code);
}

static bool is_plain(char c)
{
    return (int8_t)c >= ' ' && c != '"' && c != '\\';
}

/* The length of the leading ASCII that needs no escape. Eight bytes are tested at a time. */
static size_t plain_length(mw_str text)
{
    const uint64_t ones = 0x0101010101010101U;
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= text.len; at += sizeof word) {
        memcpy(&word, text.ptr + at, sizeof word);
        /* Each subtraction sets the top bit of a byte that is a control, a quote or a backslash. */
        uint64_t found = word | (word - ones * ' ') | ((word ^ ones * '"') - ones) |
                         ((word ^ ones * '\\') - ones);
        if (found & ones * 0x80)
            break;
    }
    while (at < text.len && is_plain(text.ptr[at]))
        at++;
    return at;
}

void mw_stringify_string(mw_buf *out, mw_str text)
{
    mw_buf_putc(out, '"');
    const char *unwritten = text.ptr;
    while ((text = mw_str_skip(text, plain_length(text))).len > 0) {
        const char *at = text.ptr;
        int32_t code = mw_utf8_next(&text);
        if (code >= 0x80 && (code < 0xd800 || code > 0xdfff))
            continue;
        mw_buf_add(out, mw_str_between(unwritten, at));
        unwritten = text.ptr;
        if (code == MW_NOT_UTF8)
            mw_buf_puts(out, "\ufffd");
        else
            write_escape(out, code);
    }
    mw_buf_add(out, mw_str_between(unwritten, text.ptr));
    mw_buf_putc(out, '"');
}

void mw_stringify_key(mw_buf *out, mw_str key)
{
    if (out->len > 0 && out->data[out->len - 1] != '{' && out->data[out->len - 1] != '[')
        mw_buf_putc(out, ',');
    if (key.ptr) {
        mw_stringify_string(out, key);
        mw_buf_putc(out, ':');
    }
}

/* digits * 10^exponent */
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

static decimal round_to(double value, int precision)
{
    char text[64];
    (void)snprintf(text, sizeof text, "%.*e", precision - 1, value);
    decimal rounded = {0};
    const char *at = text;
    for (; *at != 'e'; at++)
        if (mw_is_digit(*at)) /* and not the locale's decimal point */
            rounded.digits = rounded.digits * 10 + (uint64_t)(*at - '0');
    rounded.exponent = (int)strtol(at + 1, NULL, 10) - (precision - 1);
    return rounded;
}

static bool reads_back_as(decimal number, double value)
{
    char text[64];
    (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", number.digits, number.exponent);
    return mw_read_real(text) == value;
}

static decimal shortest(double value)
{
    for (int precision = 1; precision < 17; precision++) {
        decimal nearest = round_to(value, precision);
        if (reads_back_as(nearest, value))
            return nearest;
        /* A power of two has more room above it than below. */
        nearest.digits++;
        if (reads_back_as(nearest, value))
            return nearest;
    }
    return round_to(value, 17);
}

void mw_stringify_number(mw_buf *out, double value)
{
    if (!isfinite(value) || value == 0) {
        mw_buf_puts(out, value == 0 ? "0" : "null");
        return;
    }
    if (value < 0)
        mw_buf_putc(out, '-');
    decimal number = shortest(value < 0 ? -value : value);
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, number.digits);
    int point = count + number.exponent;
    if (point > 21 || point <= -6) {
        mw_buf_printf(out, "%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1, point - 1);
    } else if (point >= count) {
        mw_buf_puts(out, digits);
        mw_buf_fill(out, '0', (size_t)number.exponent);
    } else if (point > 0) {
        mw_buf_printf(out, "%.*s.%s", point, digits, digits + point);
    } else {
        mw_buf_printf(out, "0.%.*s%s", -point, "00000", digits);
    }
}

/* JavaScript keeps such keys first, in ascending order. */
static bool is_array_index(mw_str key)
{
    uint64_t index = 0;
    return key.len > 0 && mw_is_digit(*key.ptr) && mw_parse_u64(key, &index) &&
           index < UINT32_MAX && (key.len == 1 || key.ptr[0] != '0');
}

static int compare_indices(const void *a, const void *b)
{
    mw_str first = (*(const mw_node *const *)a)->key;
    mw_str second = (*(const mw_node *const *)b)->key;
    if (first.len != second.len)
        return first.len < second.len ? -1 : 1;
    return memcmp(first.ptr, second.ptr, first.len);
}

static void write_child(mw_buf *out, const mw_node *child)
{
    mw_stringify_key(out, child->key);
    mw_stringify(out, child);
}

void mw_stringify_reordered(mw_buf *out, const mw_node *object, const char *const *leading)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    mw_list(const mw_node *) indexed = {0};
    mw_each_child(member, object)
        if (is_array_index(member->key))
            mw_push(&arena, &indexed, member);
    mw_sort(&indexed, compare_indices);

    mw_buf_putc(out, '{');
    mw_each(member, &indexed)
        write_child(out, *member);
    for (const char *const *key = leading; key && *key; key++)
        if (mw_get(object, *key))
            write_child(out, mw_get(object, *key));
    mw_each_child(member, object)
        if (!is_array_index(member->key) && !(leading && mw_strv_has_str(leading, member->key)))
            write_child(out, member);
    mw_buf_putc(out, '}');
}

static void write_number(mw_buf *out, const mw_node *node)
{
    /* Schemas often give this, or its negative, as a bound. A double holds it exactly. */
    const uint64_t largest_safe_integer = 9007199254740991;
    bool is_negative = mw_starts_with(node->text, "-");
    uint64_t whole = 0;
    double value = 0;
    if (mw_parse_u64(mw_str_skip(node->text, is_negative), &whole) &&
        whole <= largest_safe_integer && !(is_negative && whole == 0))
        mw_buf_add(out, node->text);
    else if (mw_number(node, &value))
        mw_stringify_number(out, value);
}

void mw_stringify(mw_buf *out, const mw_node *node)
{
    switch (node ? node->kind : MW_NULL) {
    case MW_NULL:
        mw_buf_puts(out, "null");
        break;
    case MW_BOOL:
        mw_buf_add(out, node->text);
        break;
    case MW_NUMBER:
        write_number(out, node);
        break;
    case MW_STRING:
    case MW_DATETIME:
        mw_stringify_string(out, node->text);
        break;
    case MW_ARRAY:
        mw_buf_putc(out, '[');
        mw_each_child(item, node)
            write_child(out, item);
        mw_buf_putc(out, ']');
        break;
    case MW_OBJECT:
        mw_stringify_reordered(out, node, NULL);
        break;
    }
}
