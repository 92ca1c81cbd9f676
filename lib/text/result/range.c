/* Parses ranges. */
#include "text/result/range.h"

#include "core/base/error.h"
#include "core/base/unicode.h"

enum {
    MOST_QUOTED_BYTES = 40,
};

static bool parse(mw_range *out, mw_str text)
{
    if (text.len > 0 && mw_is_one_of(*text.ptr, "bm")) {
        out->unit = (mw_range_unit)*text.ptr;
        text = mw_str_skip(text, 1);
    }
    mw_str first = mw_until(text, "-");
    mw_str last = first.len < text.len ? mw_trim(mw_str_skip(text, first.len + 1)) : first;
    if (first.len == 0)
        return mw_parse_u64(last, &out->from_end) && out->from_end > 0;
    return mw_parse_u64(mw_trim(first), &out->first) &&
           (last.len == 0 || mw_parse_u64(last, &out->last)) && out->first <= out->last;
}

mcpw_status mw_range_parse(mw_range *out, const char *text, mcpw_error **error)
{
    *out = (mw_range){.last = UINT64_MAX};
    if (!text || parse(out, mw_trim(mw_cstr(text))))
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_ARGUMENT, "\"%.*s\" is not a range",
                 MW_STR_ARG(mw_utf8_prefix(mw_cstr(text), MOST_QUOTED_BYTES)));
    mw_error_hint(error, "write 10-20, 10- or 10 for items (from 0) or lines (from 1), -20 for the "
                         "last 20, and b0-999 for bytes");
    return MCPW_ERR_ARGUMENT;
}

uint64_t mw_range_first(const mw_range *range, size_t count, size_t base)
{
    return range->from_end ? base + count - MW_MIN(range->from_end, count)
                           : MW_MAX(range->first, base);
}
