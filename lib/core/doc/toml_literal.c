/* TOML's values without quotes: booleans, numbers, dates and times. */
#include "core/doc/toml_scanner.h"

#include "core/base/unicode.h"

#include <errno.h>

static bool accept_one_of(mw_toml_scanner *s, const char *set)
{
    bool found = mw_is_one_of(mw_toml_peek(s), set);
    s->at += found;
    return found;
}

/* A field of exactly `width` digits, or -1. */
static int scan_field(mw_toml_scanner *s, size_t width)
{
    int value = mw_parse_code(mw_toml_rest(s), width, 10);
    s->at += value < 0 ? 0 : width;
    return value;
}

static bool in_range(int value, int least, int most)
{
    return value >= least && value <= most;
}

static int days_in_month(int year, int month)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days[month - 1] + (month == 2 && is_leap);
}

static bool scan_date(mw_toml_scanner *s)
{
    int year = scan_field(s, 4);
    if (year < 0 || !mw_toml_accept(s, "-"))
        return false;
    int month = scan_field(s, 2);
    return in_range(month, 1, 12) && mw_toml_accept(s, "-") &&
           in_range(scan_field(s, 2), 1, days_in_month(year, month));
}

static bool scan_hour_and_minute(mw_toml_scanner *s)
{
    return in_range(scan_field(s, 2), 0, 23) && mw_toml_accept(s, ":") &&
           in_range(scan_field(s, 2), 0, 59);
}

static bool scan_time(mw_toml_scanner *s)
{
    if (!scan_hour_and_minute(s))
        return false;
    if (!mw_toml_accept(s, ":"))
        return true;
    if (!in_range(scan_field(s, 2), 0, 60))
        return false;
    if (!mw_toml_accept(s, "."))
        return true;
    size_t fraction = mw_span(mw_toml_rest(s), mw_is_digit, "").len;
    s->at += fraction;
    return fraction > 0;
}

/* Here and below, a scanner that is passed by value holds one word, and all of it must match. */
static bool is_time(mw_toml_scanner word)
{
    return scan_time(&word) && word.at == word.end;
}

static bool is_date(mw_toml_scanner word)
{
    return scan_date(&word) && word.at == word.end;
}

static bool is_date_and_time(mw_toml_scanner word)
{
    if (!scan_date(&word) || !accept_one_of(&word, "Tt ") || !scan_time(&word))
        return false;
    if (!accept_one_of(&word, "Zz") && accept_one_of(&word, "+-") && !scan_hour_and_minute(&word))
        return false;
    return word.at == word.end;
}

/* Digits, with single underscores between them. */
static bool scan_digits(mw_toml_scanner *s, int base, mw_buf *plain)
{
    do {
        if (!in_range(mw_hex_value(mw_toml_peek(s)), 0, base - 1))
            return false;
        mw_buf_putc(plain, *s->at++);
    } while (mw_toml_accept(s, "_") || in_range(mw_hex_value(mw_toml_peek(s)), 0, base - 1));
    return true;
}

static void scan_sign(mw_toml_scanner *s, mw_buf *plain)
{
    if (!mw_toml_accept(s, "+") && mw_toml_accept(s, "-"))
        mw_buf_putc(plain, '-');
}

static bool scan_whole_part(mw_toml_scanner *s, mw_buf *plain)
{
    scan_sign(s, plain);
    const char *first = s->at;
    return scan_digits(s, 10, plain) && (*first != '0' || s->at == first + 1);
}

/* The base of an integer, whose sign and digits go to `plain`; 0 for any other word. */
static int integer_base(mw_toml_scanner word, mw_buf *plain)
{
    int base = mw_toml_accept(&word, "0x")   ? 16
               : mw_toml_accept(&word, "0o") ? 8
               : mw_toml_accept(&word, "0b") ? 2
                                             : 10;
    bool ok = base == 10 ? scan_whole_part(&word, plain) : scan_digits(&word, base, plain);
    return ok && word.at == word.end ? base : 0;
}

static bool is_float(mw_toml_scanner word, mw_buf *plain)
{
    mw_buf_resize(plain, 0);
    if (!scan_whole_part(&word, plain))
        return false;
    if (mw_toml_accept(&word, ".")) {
        mw_buf_putc(plain, '.');
        if (!scan_digits(&word, 10, plain))
            return false;
    }
    if (accept_one_of(&word, "eE")) {
        mw_buf_putc(plain, 'e');
        scan_sign(&word, plain);
        if (!scan_digits(&word, 10, plain))
            return false;
    }
    return word.at == word.end;
}

static mcpw_status fail_word(mw_toml_scanner *s, mw_str word)
{
    if (mw_str_is(word, "null"))
        return mw_toml_fail(s, word, "TOML has no null", "leave the key out");
    if (mw_is_digit(word.ptr[0]))
        return mw_toml_fail(s, word, "this value is not in quotes, and is no valid number or date",
                            "put text in quotes");
    return mw_toml_fail(s, word, "this value is not in quotes",
                        "put text in quotes; write true and false in lower case");
}

static mcpw_status read_number(mw_toml_scanner *s, mw_toml_scanner word, mw_str *text)
{
    mw_auto(mw_buf) plain = {0};
    int base = integer_base(word, &plain);
    if (base != 0) {
        errno = 0;
        long long value = strtoll(mw_buf_str(&plain).ptr, NULL, base);
        if (errno == ERANGE)
            return mw_toml_fail(s, mw_toml_rest(&word), "this integer does not fit in 64 bits",
                                "put it in quotes");
        mw_buf_resize(&plain, 0);
        mw_buf_printf(&plain, "%lld", value);
    } else if (!is_float(word, &plain)) {
        return fail_word(s, mw_toml_rest(&word));
    }
    *text = mw_buf_keep(s->arena, &plain);
    return MCPW_OK;
}

static void skip_word(mw_toml_scanner *s)
{
    for (char c; (c = mw_toml_peek(s)) > ' ' && c < '\x7f' && !mw_is_one_of(c, ",]}#;");)
        s->at++;
}

/* A scanner over the next word. A date and its time are one, even with a space between them. */
static mw_toml_scanner take_word(mw_toml_scanner *s)
{
    mw_toml_scanner word = *s;
    skip_word(s);
    word.end = s->at;
    mw_toml_scanner ahead = *s;
    if (is_date(word) && mw_toml_accept(&ahead, " ") && mw_is_digit(mw_toml_peek(&ahead))) {
        skip_word(&ahead);
        word.end = s->at = ahead.at;
    }
    return word;
}

mcpw_status mw_toml_scan_literal(mw_toml_scanner *s, mw_node *node)
{
    mw_toml_scanner word = take_word(s);
    if (word.at == word.end)
        return mw_toml_fail_expecting(s, "a value");
    mw_str text = mw_toml_rest(&word);
    node->kind = MW_NUMBER;
    if (mw_is_listed(text, "true false"))
        node->kind = MW_BOOL;
    else if (is_date(word) || is_time(word) || is_date_and_time(word))
        node->kind = MW_DATETIME;
    else if (mw_is_listed(text, "+inf +nan -nan")) /* These signs mean nothing. */
        text = mw_str_skip(text, 1);
    else if (!mw_is_listed(text, "inf -inf nan"))
        return read_number(s, word, &node->text);
    node->text = mw_str_dup(s->arena, text);
    return MCPW_OK;
}
