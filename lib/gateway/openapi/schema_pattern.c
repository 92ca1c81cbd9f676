/* Telling the regular expressions that JavaScript, Python and all model providers accept. */
#include "core/base/unicode.h"
#include "gateway/openapi/schema_internal.h"

/* Take an escape off `rest`, which follows a backslash. JavaScript's `u` flag allows only these. */
static bool take_escape(mw_str *rest, bool in_class)
{
    if (rest->len == 0)
        return false;
    char c = *rest->ptr;
    *rest = mw_str_skip(*rest, 1);
    size_t digits = c == 'x' ? 2 : c == 'u' ? 4 : 0;
    if (digits > 0) {
        bool is_code = mw_parse_code(*rest, digits, 16) >= 0;
        *rest = mw_str_skip(*rest, digits);
        return is_code;
    }
    return mw_is_one_of(c, "dDsSwWfnrtv^$\\.*+?()[]{}|/") || c == (in_class ? '-' : 'b');
}

/* Take a class off `rest`, which follows its "[". A range must rise, between plain characters. */
static bool take_class(mw_str *rest)
{
    *rest = mw_str_skip(*rest, mw_starts_with(*rest, "^"));
    int32_t previous = 0; /* -1 after an escape, and 0 where no range can start */
    for (bool is_empty = true; rest->len > 0; is_empty = false) {
        int32_t code = mw_utf8_next(rest);
        if (code == ']')
            return !is_empty;
        if (code == '[' || (code == '\\' && !take_escape(rest, true)))
            return false;
        if (code == '-' && previous != 0 && rest->len > 0 && *rest->ptr != ']') {
            int32_t last = mw_utf8_next(rest);
            if (previous < 0 || last == '\\' || last < previous)
                return false;
            code = 0;
        }
        previous = code == '\\' ? -1 : code;
    }
    return false;
}

/* Take the rest of "{2}", "{2,}" or "{2,5}" off `rest`. */
static bool take_counts(mw_str *rest)
{
    mw_str counts = mw_span(*rest, mw_is_digit, ",");
    *rest = mw_str_skip(*rest, counts.len);
    mw_str least = mw_until(counts, ",");
    mw_str most = mw_str_skip(counts, least.len + 1);
    uint64_t low = 0;
    uint64_t high = UINT64_MAX;
    if (!mw_starts_with(*rest, "}") || !mw_parse_u64(least, &low) ||
        (most.len > 0 && !mw_parse_u64(most, &high)))
        return false;
    *rest = mw_str_skip(*rest, 1);
    return low <= high;
}

bool mw_api_is_portable(mw_str pattern)
{
    /* Slashes around a pattern are JavaScript's quotes, which would be taken as characters. */
    if (mw_starts_with(pattern, "/^") || mw_ends_with(pattern, "$/"))
        return false;
    size_t depth = 0;
    bool can_repeat = false;
    for (mw_str rest = pattern; rest.len > 0;) {
        char c = *rest.ptr;
        bool is_boundary = mw_starts_with(rest, "\\b");
        rest = mw_str_skip(rest, mw_starts_with(rest, "(?:") ? 3 : 1);
        bool repeats = mw_is_one_of(c, "*+?{");
        if ((repeats && !can_repeat) || mw_is_one_of(c, "]}") || (c == ')' && depth-- == 0) ||
            (c == '\\' && !take_escape(&rest, false)) || (c == '[' && !take_class(&rest)) ||
            (c == '{' && !take_counts(&rest)))
            return false;
        depth += c == '(';
        rest = mw_str_skip(rest, repeats && mw_starts_with(rest, "?"));
        can_repeat = !repeats && !is_boundary && !mw_is_one_of(c, "(|^$");
    }
    return depth == 0;
}
