/* Naming the real cause of a syntax error. No message quotes a value, which may be a secret. */
#include "core/doc/syntax.h"

#include "core/base/encoding.h"
#include "core/base/unicode.h"
#include "core/findings/check_ids.h"

#include <utf8proc.h>

static const struct {
    int32_t code;
    const char *name;
} invisible_names[] = {
    {0x00a0, "a no-break space"},   {0x00ad, "a soft hyphen"},
    {0x200b, "a zero-width space"}, {0x202f, "a narrow no-break space"},
    {0x2028, "a line separator"},   {0x3000, "an ideographic space"},
    {0xfeff, "a byte order mark"},
};

bool mw_syntax_bad_encoding(mw_syntax_error *error, mw_arena *arena, mw_str text)
{
    static const char hint[] = "save the file as UTF-8";
    const char *wide = mw_wide_encoding(text);
    /* These formats start with ASCII, so two bytes give away wide text that is damaged later on. */
    if (!wide && text.len >= 2 && (text.ptr[0] == '\0') != (text.ptr[1] == '\0'))
        wide = "UTF-16";
    if (wide) {
        const char *message = mw_format(arena, "the file is %s, not UTF-8", wide);
        /* No position: an excerpt of such text would show secrets that masking cannot read. */
        *error = (mw_syntax_error){MW_RULE_ENCODING, message, hint, {0}};
        return true;
    }
    const char *bad = mw_utf8_find_invalid(text);
    if (bad) {
        const char *message =
            mw_format(arena, "byte 0x%02X is not UTF-8; the file is in another encoding",
                      (unsigned)(uint8_t)*bad);
        *error = (mw_syntax_error){MW_RULE_ENCODING, message, hint, {bad, 1}};
    }
    return bad != NULL;
}

bool mw_is_curly_double_quote(int32_t code)
{
    return (code >= 0x201c && code <= 0x201f) || code == 0xab || code == 0xbb || code == 0xff02;
}

bool mw_is_curly_quote(int32_t code)
{
    return (code >= 0x2018 && code <= 0x201b) || mw_is_curly_double_quote(code);
}

bool mw_is_invisible(int32_t code)
{
    switch (utf8proc_category(code)) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
    case UTF8PROC_CATEGORY_ZS:
        return code != ' ' && code != '\t' && code != '\n' && code != '\r';
    default:
        return false;
    }
}

static mw_syntax_error invisible_error(mw_arena *arena, int32_t code, mw_str at)
{
    const char *name = "an invisible character";
    for (size_t i = 0; i < MW_COUNT(invisible_names); i++)
        if (invisible_names[i].code == code)
            name = mw_format(arena, "an invisible character, %s", invisible_names[i].name);
    return (mw_syntax_error){
        MW_RULE_INVISIBLE_CHARACTER,
        mw_format(arena, "%s (U+%04X) is not allowed here", name, (unsigned)code),
        "delete it, or type an ordinary space", at};
}

mw_syntax_error mw_syntax_unexpected(mw_arena *arena, mw_str rest, const char *expected)
{
    mw_syntax_error error = {.rule = MW_RULE_SYNTAX, .at = {rest.ptr, 0}};
    if (rest.len == 0) {
        error.message = mw_format(arena, "expected %s, but the text ends", expected);
        return error;
    }
    int32_t code = mw_utf8_next(&rest);
    error.at = mw_str_between(error.at.ptr, rest.ptr);
    if (code != MW_NOT_UTF8 && mw_is_invisible(code))
        return invisible_error(arena, code, error.at);
    if (mw_is_curly_quote(code))
        return (mw_syntax_error){
            MW_RULE_CURLY_QUOTES, "a curly quote stands where a straight one belongs",
            "write \" instead; word processors and chat apps change quotes", error.at};
    if (code >= 0xff01 && code <= 0xff5e) {
        error.message = mw_format(arena, "expected %s, but found a full-width character", expected);
        error.hint = mw_format(arena, "write %c instead", (char)(code - 0xfee0));
    } else if (code == '\n' || code == '\r') {
        error.message = mw_format(arena, "expected %s, but the line ends", expected);
    } else {
        error.message = mw_format(arena, "expected %s", expected);
    }
    return error;
}
