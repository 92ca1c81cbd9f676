/* Looking into a tree. */
#include "core/doc/node.h"

#include "core/base/real.h"

#include <stdio.h>

const mw_node *mw_get_str(const mw_node *object, mw_str key)
{
    if (mw_is(object, MW_OBJECT))
        mw_each_child(member, object)
            if (mw_str_equal(member->key, key))
                return member;
    return NULL;
}

const mw_node *mw_get(const mw_node *object, const char *key)
{
    return mw_get_str(object, mw_cstr(key));
}

const mw_node *mw_get_path(const mw_node *object, const char *path)
{
    mw_str rest = mw_cstr(path);
    for (mw_str key; object && mw_split(&rest, '.', &key);)
        object = mw_get_str(object, key);
    return object;
}

bool mw_has_string(const mw_node *array, mw_str wanted)
{
    mw_each_child(item, array)
        if (mw_is(item, MW_STRING) && mw_str_equal(item->text, wanted))
            return true;
    return false;
}

const char *mw_string(const mw_node *node)
{
    return mw_is(node, MW_STRING) ? node->text.ptr : NULL;
}

mw_str mw_string_bytes(const mw_node *node)
{
    return mw_is(node, MW_STRING) ? node->text : MW_STR("");
}

bool mw_is_true(const mw_node *node)
{
    return mw_is(node, MW_BOOL) && mw_str_is(node->text, "true");
}

bool mw_is_false(const mw_node *node)
{
    return mw_is(node, MW_BOOL) && !mw_is_true(node);
}

/* The C library wants the locale's decimal point, so it is given none: 1.25 becomes 125e-2. */
static double parse_decimal(const char *text)
{
    enum {
        DECIDING_DIGITS = 780,
        FAR_OUT_OF_RANGE = 1000000000
    };
    if (!strchr(text, '.'))
        return mw_read_real(text);
    char plain[DECIDING_DIGITS + 32] = {*text == '-' ? '-' : '+', '0'};
    size_t len = 2;
    long long exponent = 0;
    for (bool in_fraction = false; *text && mw_to_lower(*text) != 'e'; text++) {
        in_fraction |= *text == '.';
        if (!mw_is_digit(*text))
            continue;
        exponent -= in_fraction;
        if (len == DECIDING_DIGITS)
            exponent++;
        else if (len > 2 || *text != '0')
            plain[len++] = *text;
    }
    long long stated = *text ? strtoll(text + 1, NULL, 10) : 0;
    exponent += MW_MAX(MW_MIN(stated, FAR_OUT_OF_RANGE), -FAR_OUT_OF_RANGE);
    (void)snprintf(plain + len, sizeof plain - len, "e%lld", exponent);
    return mw_read_real(plain);
}

bool mw_number(const mw_node *node, double *value)
{
    if (!mw_is(node, MW_NUMBER))
        return false;
    *value = parse_decimal(node->text.ptr);
    return true;
}

bool mw_integer(const mw_node *node, int64_t *value)
{
    if (!mw_is(node, MW_NUMBER))
        return false;
    bool negative = mw_starts_with(node->text, "-");
    uint64_t magnitude = 0;
    if (mw_parse_u64(mw_str_skip(node->text, negative), &magnitude)) {
        if (magnitude > (uint64_t)INT64_MAX + negative)
            return false;
        *value = (int64_t)(negative ? 0 - magnitude : magnitude);
        return true;
    }
    double real = parse_decimal(node->text.ptr);
    if (!(real >= -0x1p53 && real <= 0x1p53) || real != (double)(int64_t)real)
        return false;
    *value = (int64_t)real;
    return true;
}

const char *mw_kind_name(const mw_node *node)
{
    static const char *const names[] = {
        [MW_NULL] = "null",       [MW_BOOL] = "a boolean", [MW_NUMBER] = "a number",
        [MW_STRING] = "a string", [MW_ARRAY] = "an array", [MW_OBJECT] = "an object",
        [MW_DATETIME] = "a date",
    };
    return node ? names[node->kind] : "nothing";
}
