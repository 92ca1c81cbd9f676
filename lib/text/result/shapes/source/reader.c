/*
 * Tells code from comments and strings. Most strings end with their line, even if the closing quote
 * is missing, so that a construct which we misread spoils that line only.
 */
#include "text/result/shapes/source/internal.h"

enum {
    TAB_COLUMNS = 8
};

/* The bytes that may start a comment or a string. */
static const bool is_special[256] = {
    ['"'] = true, ['\''] = true, ['`'] = true, ['/'] = true,
    ['#'] = true, ['-'] = true,  ['<'] = true,
};

/* The text after `closer`. Its `ptr` is NULL if the line does not hold that. */
static mw_str past(mw_str text, mw_str closer, bool has_escapes)
{
    for (size_t at = 0; at + closer.len <= text.len; at++) {
        if (text.ptr[at] == closer.ptr[0] && memcmp(text.ptr + at, closer.ptr, closer.len) == 0)
            return mw_str_skip(text, at + closer.len);
        at += has_escapes && text.ptr[at] == '\\';
    }
    return (mw_str){0};
}

/* Pass over a string or comment that may go on in the next line. */
static mw_str pass_long(mw_code_reader *r, mw_str text, mw_str closer, bool has_escapes)
{
    mw_str rest = past(text, closer, has_escapes);
    r->closer = rest.ptr ? MW_STR("") : closer;
    r->has_escapes = has_escapes;
    return rest.ptr ? rest : mw_str_skip(text, text.len);
}

static mw_str pass_short(mw_str text)
{
    mw_str rest = past(mw_str_skip(text, 1), (mw_str){text.ptr, 1}, true);
    return rest.ptr ? rest : mw_str_skip(text, text.len);
}

static mw_str pass_heredoc(mw_code_reader *r, mw_str text)
{
    text = mw_str_skip(text, mw_span(text, NULL, "<~-'\"\\").len);
    mw_str word = mw_span(text, mw_is_name_byte, "");
    if (word.len > 0 && (mw_is_upper(word.ptr[0]) || word.ptr[0] == '_')) {
        r->closer = word;
        r->is_in_heredoc = true;
    }
    return mw_str_skip(text, text.len);
}

/* Pass over what starts at the first byte of `text`. `before` is the last byte of code before it.
 */
static mw_str pass(mw_code_reader *r, mw_str text, char before)
{
    unsigned traits = r->language->traits;
    char c = text.ptr[0];
    if (traits & MW_BLOCK_COMMENTS && mw_starts_with(text, "/*"))
        return pass_long(r, mw_str_skip(text, 2), MW_STR("*/"), false);
    if (traits & MW_TRIPLE_QUOTES && mw_prefix_length(text, MW_WORDS("\"\"\"", "'''")) > 0)
        return pass_long(r, mw_str_skip(text, 3), (mw_str){text.ptr, 3}, true);
    /* Go has no escapes between backticks, and JavaScript has. */
    if (traits & MW_BACKTICKS && c == '`')
        return pass_long(r, mw_str_skip(text, 1), MW_STR("`"), traits & MW_REGEXES);
    if (traits & MW_HEREDOCS && mw_starts_with(text, "<<"))
        return pass_heredoc(r, text);
    if (traits & MW_LONG_STRINGS && before == 'r' && mw_starts_with(text, "#\""))
        return pass_long(r, mw_str_skip(text, 2), MW_STR("\"#"), false);
    if (traits & MW_LONG_STRINGS && c == '"')
        return pass_long(r, mw_str_skip(text, 1), MW_STR("\""), before != 'r');
    /* In Rust, a single quote starts a lifetime unless it closes at once. */
    if (traits & MW_LONG_STRINGS && c == '\'' && text.len > 2 && text.ptr[1] != '\\' &&
        text.ptr[2] != '\'')
        return mw_str_skip(text, 1);
    if (c == '"' || c == '\'' ||
        (traits & MW_REGEXES && c == '/' && mw_is_one_of(before, "(,=:[!&|?~\n")))
        return pass_short(text);
    return mw_str_skip(text, 1);
}

/* The code of a line, up to a comment at its end. */
static mw_str scan(mw_code_reader *r, mw_str line)
{
    const char *end = line.ptr;
    char before = '\n';
    for (mw_str rest = line; rest.len > 0;) {
        char c = rest.ptr[0];
        if (!is_special[(unsigned char)c]) {
            rest = (mw_str){rest.ptr + 1, rest.len - 1};
            if (mw_is_space(c))
                continue;
        } else if (mw_starts_with(rest, r->language->comment) && before != '$') {
            break;
        } else {
            bool is_comment = r->language->traits & MW_BLOCK_COMMENTS && mw_starts_with(rest, "/*");
            rest = pass(r, rest, before);
            if (is_comment)
                continue;
        }
        before = c;
        end = rest.ptr;
    }
    return mw_str_between(line.ptr, end);
}

static bool starts_pod(mw_str line)
{
    return (line.len > 1 && line.ptr[0] == '=' && mw_is_alpha(line.ptr[1])) ||
           mw_str_is(line, "__DATA__");
}

bool mw_next_code(mw_code_reader *r)
{
    while (mw_listing_next(&r->in)) {
        mw_str line = r->in.text;
        if (r->is_in_heredoc) {
            r->is_in_heredoc =
                !mw_str_equal(mw_span(mw_trim(line), mw_is_name_byte, ""), r->closer);
            r->closer.len = r->is_in_heredoc ? r->closer.len : 0;
            continue;
        }
        if (r->closer.len > 0) {
            scan(r, pass_long(r, line, r->closer, r->has_escapes));
            continue;
        }
        if (r->language->traits & MW_POD && (r->is_in_pod || starts_pod(line))) {
            r->is_in_pod = !mw_starts_with(line, "=cut");
            continue;
        }
        size_t at = 0;
        for (r->indent = 0; at < line.len && mw_is_space(line.ptr[at]); at++)
            r->indent += line.ptr[at] == '\t' ? TAB_COLUMNS : 1;
        r->code = scan(r, mw_str_skip(line, at));
        if (r->code.len > 0)
            return true;
    }
    return false;
}
