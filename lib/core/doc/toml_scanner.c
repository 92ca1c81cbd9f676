/* TOML's blanks, comments, keys and strings. No message quotes a value, which may be a secret. */
#include "core/doc/toml_scanner.h"

#include "core/base/unicode.h"
#include "core/doc/syntax.h"
#include "core/findings/check_ids.h"

/* A string while it is being read. */
typedef struct string {
    const char *start;
    const char *delimiter;
    bool has_escapes;
    bool is_multiline;
    mw_buf *text;
} string;

mcpw_status mw_toml_fail(mw_toml_scanner *s, mw_str at, const char *message, const char *hint)
{
    *s->error = (mw_syntax_error){MW_RULE_SYNTAX, message, hint, at};
    return MCPW_ERR_SYNTAX;
}

mcpw_status mw_toml_fail_here(mw_toml_scanner *s, const char *message, const char *hint)
{
    return mw_toml_fail(s, (mw_str){s->at, s->at < s->end}, message, hint);
}

mcpw_status mw_toml_fail_expecting(mw_toml_scanner *s, const char *expected)
{
    static const struct {
        const char *start;
        const char *message;
        const char *hint;
    } foreign[] = {
        {"//", "TOML has no // comments", "start a comment with #"},
        {"/*", "TOML has no /* comments", "start each line of a comment with #"},
        {";", "TOML has no semicolons", "delete it, or start a comment with #"},
        {"```", "a Markdown code fence is not TOML", "delete the ``` lines"},
    };
    mw_str rest = mw_toml_rest(s);
    for (size_t i = 0; i < MW_COUNT(foreign); i++)
        if (mw_starts_with(rest, foreign[i].start))
            return mw_toml_fail_here(s, foreign[i].message, foreign[i].hint);
    if (mw_starts_with(rest, "\r") && !mw_starts_with(rest, "\r\n"))
        return mw_toml_fail_here(s, "a carriage return stands without a line feed",
                                 "save the file with LF or CRLF line ends");
    *s->error = mw_syntax_unexpected(s->arena, rest, expected);
    return MCPW_ERR_SYNTAX;
}

mcpw_status mw_toml_fail_in_key(mw_toml_scanner *s, const char *expected)
{
    mcpw_status status = mw_toml_fail_expecting(s, expected);
    char c = mw_toml_peek(s);
    if (!s->error->hint && c != '\0' && !mw_is_one_of(c, "\r\n#=,.[]{}\"'"))
        s->error->hint = "put a key in quotes if it has more than A-Z, a-z, 0-9, - and _";
    return status;
}

/* Whether a control character or the end of the text comes next. */
static bool at_control(const mw_toml_scanner *s)
{
    char c = mw_toml_peek(s);
    return ((uint8_t)c < ' ' && c != '\t') || c == '\x7f';
}

void mw_toml_skip_spaces(mw_toml_scanner *s)
{
    s->at += mw_span(mw_toml_rest(s), NULL, " \t").len;
}

void mw_toml_skip_comment(mw_toml_scanner *s)
{
    mw_toml_skip_spaces(s);
    if (mw_toml_peek(s) == '#')
        while (!at_control(s))
            s->at++;
}

void mw_toml_skip_lines(mw_toml_scanner *s)
{
    do
        mw_toml_skip_comment(s);
    while (mw_toml_accept_newline(s));
}

static bool may_follow_string(mw_toml_scanner s)
{
    mw_toml_skip_spaces(&s);
    return at_control(&s) || mw_is_one_of(mw_toml_peek(&s), ",]}#=.");
}

/* Returns the string as it would be if a backslash were an ordinary character. */
static mw_str intended_string(mw_toml_scanner s, const string *str)
{
    s.at = str->start + strlen(str->delimiter);
    while (s.at < s.end && (str->is_multiline || !at_control(&s))) {
        bool is_escaped = s.at[-1] == '\\';
        if (!mw_toml_accept(&s, str->delimiter))
            s.at++;
        else if (!is_escaped || may_follow_string(s))
            break;
    }
    return mw_str_between(str->start, s.at);
}

static mcpw_status fail_escape(mw_toml_scanner *s, const string *str, const char *message)
{
    *s->error = (mw_syntax_error){
        MW_RULE_BAD_ESCAPE, message,
        "use single quotes ('C:\\Users'), or double each backslash (\"C:\\\\Users\")",
        intended_string(*s, str)};
    return MCPW_ERR_SYNTAX;
}

/* Fails if a string that has no proper end was meant to end at an earlier \". */
static mcpw_status check_closing_quote(mw_toml_scanner *s, const string *str)
{
    if (str->has_escapes && !str->is_multiline && mw_ends_with(intended_string(*s, str), "\\\""))
        return fail_escape(s, str, "a single backslash escapes this string's closing quote");
    return MCPW_OK;
}

static mcpw_status fail_in_string(mw_toml_scanner *s, const string *str)
{
    mw_str so_far = mw_str_between(str->start, s->at);
    if (s->at < s->end && !mw_toml_accept_newline(s))
        return mw_toml_fail_here(s, "a string holds a control character",
                                 "delete it, or write it as an escape in double quotes");
    MW_TRY(check_closing_quote(s, str));
    for (mw_str rest = so_far; rest.len > 0 && !str->is_multiline;) {
        s->at = rest.ptr;
        if (mw_is_curly_quote(mw_utf8_next(&rest)))
            return mw_toml_fail_expecting(s, "a quote");
    }
    return mw_toml_fail(s, so_far, "this string is never closed",
                        mw_format(s->arena, "add the closing %s", str->delimiter));
}

/* The Unicode scalar value that `digits` hexadecimal digits spell, or -1. */
static int32_t scan_code_point(mw_toml_scanner *s, size_t digits)
{
    int32_t code = mw_parse_code(mw_toml_rest(s), digits, 16);
    s->at += code < 0 ? 0 : digits;
    return code >= 0xd800 && code <= 0xdfff ? -1 : code;
}

/* What the text after a backslash stands for, or -1. */
static int32_t scan_escaped(mw_toml_scanner *s)
{
    static const struct {
        const char *letter;
        int32_t code;
        size_t digits;
    } escapes[] = {
        {"\\", '\\', 0}, {"\"", '"', 0}, {"n", '\n', 0}, {"t", '\t', 0},
        {"r", '\r', 0},  {"b", '\b', 0}, {"f", '\f', 0}, {"e", 0x1b, 0},
        {"x", 0, 2},     {"u", 0, 4},    {"U", 0, 8},
    };
    for (size_t i = 0; i < MW_COUNT(escapes); i++)
        if (mw_toml_accept(s, escapes[i].letter))
            return escapes[i].digits ? scan_code_point(s, escapes[i].digits) : escapes[i].code;
    return -1;
}

/* A backslash that is last on its line swallows all white space after it. */
static bool skip_continuation(mw_toml_scanner *s)
{
    mw_toml_scanner ahead = *s;
    mw_toml_skip_spaces(&ahead);
    if (!mw_toml_accept_newline(&ahead))
        return false;
    do
        mw_toml_skip_spaces(&ahead);
    while (mw_toml_accept_newline(&ahead));
    *s = ahead;
    return true;
}

static mcpw_status scan_escape(mw_toml_scanner *s, const string *str)
{
    if (str->is_multiline && skip_continuation(s))
        return MCPW_OK;
    int32_t code = scan_escaped(s);
    if (code < 0)
        return fail_escape(s, str, "a single backslash in double quotes is not a valid escape");
    char bytes[4];
    mw_buf_add(str->text, (mw_str){bytes, mw_utf8_encode(code, bytes)});
    return MCPW_OK;
}

static mcpw_status scan_body(mw_toml_scanner *s, const string *str)
{
    while (!mw_toml_accept(s, str->delimiter)) {
        if (str->has_escapes && mw_toml_accept(s, "\\"))
            MW_TRY(scan_escape(s, str));
        else if (!at_control(s))
            mw_buf_putc(str->text, *s->at++);
        else if (str->is_multiline && mw_toml_accept_newline(s))
            mw_buf_putc(str->text, '\n');
        else
            return fail_in_string(s, str);
    }
    /* Up to two quotes may stand right inside the closing three. */
    for (int i = 0; i < 2 && str->is_multiline && mw_toml_peek(s) == str->delimiter[0]; i++)
        mw_buf_putc(str->text, *s->at++);
    return may_follow_string(*s) ? MCPW_OK : check_closing_quote(s, str);
}

static bool at_multiline_string(const mw_toml_scanner *s)
{
    return mw_starts_with(mw_toml_rest(s), "\"\"\"") || mw_starts_with(mw_toml_rest(s), "'''");
}

mcpw_status mw_toml_scan_string(mw_toml_scanner *s, mw_str *text)
{
    static const char *const delimiters[2][2] = {{"'", "'''"}, {"\"", "\"\"\""}};
    mw_auto(mw_buf) decoded = {0};
    string str = {
        .start = s->at,
        .has_escapes = mw_toml_peek(s) == '"',
        .is_multiline = at_multiline_string(s),
        .text = &decoded,
    };
    str.delimiter = delimiters[str.has_escapes][str.is_multiline];
    s->at += strlen(str.delimiter);
    if (str.is_multiline)
        mw_toml_accept_newline(s);
    MW_TRY(scan_body(s, &str));
    *text = mw_buf_keep(s->arena, &decoded);
    return MCPW_OK;
}

mcpw_status mw_toml_scan_key(mw_toml_scanner *s, mw_str *key)
{
    if (at_multiline_string(s))
        return mw_toml_fail_here(s, "a key cannot be in triple quotes", "use one pair of quotes");
    if (mw_is_one_of(mw_toml_peek(s), "\"'"))
        return mw_toml_scan_string(s, key);
    mw_str bare = mw_span(mw_toml_rest(s), mw_is_alnum, "-_");
    if (bare.len == 0)
        return mw_toml_fail_in_key(s, "a key");
    s->at += bare.len;
    *key = mw_str_dup(s->arena, bare);
    return MCPW_OK;
}
