/* Rewrites Python's repr() of rows as JSON. */
#include "text/result/rows/python.h"

#include "core/base/unicode.h"
#include "core/doc/stringify.h"

/* Take a string literal off `rest`. Most of its escapes are JSON's too. */
static void take_string(mw_buf *out, mw_str *rest)
{
    char quote = rest->ptr[0];
    size_t at = 1;
    mw_buf_putc(out, '"');
    for (; at < rest->len && rest->ptr[at] != quote; at++) {
        bool is_escape = rest->ptr[at] == '\\' && at + 1 < rest->len;
        at += is_escape;
        char c = rest->ptr[at];
        int32_t code =
            is_escape && c == 'U' ? mw_parse_code(mw_str_skip(*rest, at + 1), 8, 16) : -1;
        if (code >= 0) {
            char bytes[4];
            mw_buf_add(out, (mw_str){bytes, mw_utf8_encode(code, bytes)});
            at += 8;
        } else if (is_escape && c == 'x') {
            mw_buf_puts(out, "\\u00");
        } else {
            mw_buf_puts(out, c == '"' || (is_escape && c != '\'') ? "\\" : "");
            mw_buf_putc(out, c);
        }
    }
    mw_buf_putc(out, '"');
    *rest = mw_str_skip(*rest, at + 1);
}

/* "2025, 6, 18, 9, 30" becomes 2025-06-18T09:30:00, which sorts and compares. */
static void write_date(mw_buf *out, mw_str arguments, bool has_time)
{
    unsigned long long parts[7] = {0};
    mw_str part;
    uint64_t value;
    for (size_t i = 0; i < MW_COUNT(parts) && mw_split(&arguments, ',', &part); i++)
        parts[i] = mw_parse_u64(mw_trim(part), &value) ? value : 0;
    mw_buf_printf(out, "\"%04llu-%02llu-%02llu", parts[0], parts[1], parts[2]);
    if (has_time)
        mw_buf_printf(out, "T%02llu:%02llu:%02llu", parts[3], parts[4], parts[5]);
    if (parts[6] > 0)
        mw_buf_printf(out, ".%06llu", parts[6]);
    mw_buf_putc(out, '"');
}

/* Take a call such as Decimal('1.50') off `rest`. One that we do not know becomes a string. */
static void take_call(mw_buf *out, mw_str *rest, mw_str name)
{
    size_t end = name.len + 1;
    for (size_t depth = 1; end < rest->len && depth > 0; end++)
        depth = depth + (rest->ptr[end] == '(') - (rest->ptr[end] == ')');
    mw_str call = {rest->ptr, end};
    mw_str arguments = mw_str_skip((mw_str){rest->ptr, end - 1}, name.len + 1);
    if (mw_is_listed(name, "Decimal UUID") && mw_starts_with(arguments, "'"))
        take_string(out, &arguments);
    else if (mw_is_listed(name, "datetime.date datetime.datetime") &&
             mw_span(arguments, mw_is_digit, ", ").len == arguments.len)
        write_date(out, arguments, mw_ends_with(name, "time"));
    else
        mw_stringify_string(out, call);
    *rest = mw_str_skip(*rest, end);
}

static void take_word(mw_buf *out, mw_str *rest)
{
    static const char *const words[][2] = {{"None", "null"},
                                           {"True", "true"},
                                           {"False", "false"},
                                           {"nan", "NaN"},
                                           {"inf", "Infinity"}};
    mw_str word = mw_span(*rest, mw_is_alnum, "_.");
    if (mw_starts_with(mw_str_skip(*rest, word.len), "(")) {
        take_call(out, rest, word);
        return;
    }
    *rest = mw_str_skip(*rest, word.len);
    for (size_t i = 0; i < MW_COUNT(words); i++)
        word = mw_str_is(word, words[i][0]) ? mw_cstr(words[i][1]) : word;
    mw_buf_add(out, word);
}

mw_str mw_python_rows_as_json(mw_arena *arena, mw_str text)
{
    if (mw_prefix_length(text, MW_WORDS("[{'", "[(")) == 0 || !mw_ends_with(text, "]"))
        return MW_STR("");
    mw_auto(mw_buf) out = MW_CHILD_OF(arena);
    while (text.len > 0) {
        char c = text.ptr[0];
        if (c == '\'' || c == '"') {
            take_string(&out, &text);
        } else if (mw_is_alpha(c)) {
            take_word(&out, &text);
        } else {
            /* A tuple of one value ends in a comma. */
            if (!mw_starts_with(text, ",)"))
                mw_buf_putc(&out, (char)(c == '(' ? '[' : c == ')' ? ']' : c));
            text = mw_str_skip(text, 1);
        }
    }
    return mw_buf_keep(arena, &out);
}
