/* Reads numbers as people write them, whatever the host's locale. */
#include "text/result/rows/cell.h"

#include "core/doc/node.h"

enum {
    MOST_NUMBER_BYTES = 48,
    MOST_EXACT_DIGITS = 15, /* A double holds this many. */
    GROUP_DIGITS = 3,
    LEAST_PHONE_DIGITS = 8,
    YEAR_DIGITS = 4,
};

/* A number in the form of JSON, while it is taken off some text. */
typedef struct numeral {
    mw_str rest;
    char plain[MOST_NUMBER_BYTES + 2];
    size_t len;
    uint64_t digits_value; /* It wraps if there are many digits, and is then not used. */
    size_t digits;
} numeral;

static bool take(numeral *n, char c)
{
    bool is_next = n->rest.len > 0 && n->rest.ptr[0] == c;
    n->rest = mw_str_skip(n->rest, is_next);
    return is_next;
}

/* Digits are the common case, and none of these signs starts with one. */
static bool take_sign(numeral *n, const char *const *signs)
{
    size_t length =
        n->rest.len > 0 && !mw_is_digit(n->rest.ptr[0]) ? mw_prefix_length(n->rest, signs) : 0;
    n->rest = mw_str_skip(n->rest, length);
    return length > 0;
}

static const char *const minuses[] = {"-", "\u2212", NULL};
static const char *const currencies[] = {"$", "€", "£", "¥", NULL};
/* A plain space would join two numbers, so only those that typesetters put within one count. */
static const char *const number_spaces[] = {"\u00a0", "\u202f", "\u2009", NULL};

static bool take_group_mark(numeral *n, char mark)
{
    if (n->rest.len == 0 || (unsigned char)n->rest.ptr[0] < 0x80)
        return take(n, mark);
    /* Such a space may also stand before a unit. */
    mw_str next = mw_str_skip(n->rest, mw_prefix_length(n->rest, number_spaces));
    return next.len > 0 && mw_is_digit(next.ptr[0]) && take_sign(n, number_spaces);
}

static bool take_unit(numeral *n)
{
    if (!take(n, ' '))
        take_sign(n, number_spaces);
    return take(n, '%') || take_sign(n, currencies);
}

static size_t take_digits(numeral *n)
{
    size_t count = 0;
    for (; count < n->rest.len && mw_is_digit(n->rest.ptr[count]); count++) {
        n->plain[n->len++] = n->rest.ptr[count];
        n->digits_value = n->digits_value * 10 + (uint64_t)(n->rest.ptr[count] - '0');
    }
    n->rest = mw_str_skip(n->rest, count);
    n->digits += count;
    return count;
}

/* The digits before the point, which may stand in groups of three. */
static bool take_whole_part(numeral *n, char group_mark)
{
    bool starts_with_zero = mw_starts_with(n->rest, "0");
    size_t first = take_digits(n);
    while (first > 0 && take_group_mark(n, group_mark))
        if (starts_with_zero || first > GROUP_DIGITS || take_digits(n) != GROUP_DIGITS)
            return false;
    return !starts_with_zero || first == 1;
}

/* Without a point or a sign, "12e345" is more likely the start of a hash. */
static bool take_exponent(numeral *n, bool has_point)
{
    n->plain[n->len++] = 'e';
    bool is_negative = take(n, '-');
    n->plain[n->len++] = is_negative ? '-' : '+';
    bool has_sign = is_negative || take(n, '+');
    size_t digits = take_digits(n);
    return digits > 0 && (has_sign || (has_point && digits <= GROUP_DIGITS));
}

static double real_of(const numeral *n, size_t decimals, bool has_exponent)
{
    static const double powers[MOST_EXACT_DIGITS + 1] = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    /* Both sides of this division are exact, so it rounds as the slower parser does. */
    if (!has_exponent && n->digits <= MOST_EXACT_DIGITS)
        return (double)n->digits_value / powers[decimals];
    double real = 0;
    mw_number(&(mw_node){.kind = MW_NUMBER, .text = {n->plain, n->len}}, &real);
    return real;
}

mw_row_cell mw_cell_of(mw_str text, char point)
{
    mw_row_cell as_text = {.kind = MW_CELL_TEXT, .text = text};
    if (text.len == 0 || text.len > MOST_NUMBER_BYTES || mw_is_alpha(text.ptr[0]))
        return as_text;
    numeral n = {.rest = text};
    /* Accountants put a loss in brackets. */
    bool is_bracketed = text.ptr[0] == '(' && text.ptr[text.len - 1] == ')';
    if (is_bracketed)
        n.rest = (mw_str){text.ptr + 1, text.len - 2};
    bool is_negative = is_bracketed || take_sign(&n, minuses);
    bool has_plus = !is_negative && take(&n, '+');
    if (take_sign(&n, currencies) && !is_negative && !has_plus)
        is_negative = take_sign(&n, minuses);
    if (!take_whole_part(&n, point == '.' ? ',' : '.'))
        return as_text;
    bool has_point = take(&n, point);
    if (has_point)
        n.plain[n.len++] = '.';
    size_t decimals = take_digits(&n);
    if (n.digits == 0 || (has_point && decimals == 0))
        return as_text;
    bool has_exponent = take(&n, 'e') || take(&n, 'E');
    if (has_exponent && !take_exponent(&n, has_point))
        return as_text;
    bool is_year = is_bracketed && n.digits == YEAR_DIGITS && text.len == YEAR_DIGITS + 2;
    if (is_year || (n.rest.len > 0 && (!take_unit(&n) || n.rest.len > 0)))
        return as_text;

    int sign = is_negative ? -1 : 1;
    if (has_point || has_exponent)
        return (mw_row_cell){MW_CELL_REAL, text, 0, sign * real_of(&n, decimals, has_exponent)};
    uint64_t whole = n.digits_value;
    if ((n.digits > MOST_EXACT_DIGITS && !mw_parse_u64((mw_str){n.plain, n.len}, &whole)) ||
        whole > INT64_MAX || (has_plus && n.digits >= LEAST_PHONE_DIGITS))
        return as_text;
    return (mw_row_cell){MW_CELL_INTEGER, text, sign * (int64_t)whole, sign * (double)whole};
}

bool mw_is_code(mw_str text)
{
    mw_str digits = mw_str_skip(text, mw_starts_with(text, "+"));
    return digits.len > 0 && mw_span(digits, mw_is_digit, "").len == digits.len &&
           mw_cell_of(text, '.').kind == MW_CELL_TEXT;
}

bool mw_is_missing(mw_str text)
{
    return text.len == 0 || (text.len <= strlen("null") &&
                             mw_is_listed_nocase(text, "na n/a #n/a nan null none nil - . ? \\n"));
}

bool mw_is_date(mw_str text)
{
    static const char form[] = "0000-00-00";
    for (size_t i = 0; form[i]; i++)
        if (i == text.len || (form[i] == '0' ? !mw_is_digit(text.ptr[i]) : text.ptr[i] != '-'))
            return false;
    return true;
}
