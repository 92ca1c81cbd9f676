/*
 * Mends the syntax errors that have one right repair.
 *
 * The readers stop at their first error, so mending by their reports would read a file once for
 * each. This copies the text token by token instead, and a reader then judges the result.
 */
#include "core/doc/mend.h"

#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/doc/syntax.h"
#include "core/doc/toml.h"
#include "core/findings/check_ids.h"

#include <utf8proc.h>

typedef struct mender {
    mw_arena *arena;
    bool toml;
    mw_str rest;
    mw_buf out;
    mw_buf gap; /* the blanks and comments since the last token, which a comma goes before */
    mw_strings rules;
    size_t depth;
    bool after_value;
} mender;

static void mender_cleanup(mender *self)
{
    mw_buf_cleanup(&self->out);
    mw_buf_cleanup(&self->gap);
}

static void note(mender *self, const char *rule)
{
    if (!mw_strv_has(mw_strv(&self->rules), rule))
        mw_push(self->arena, &self->rules, rule);
}

static mw_str take(mender *self, size_t len)
{
    mw_str taken = {self->rest.ptr, MW_MIN(len, self->rest.len)};
    self->rest = mw_str_skip(self->rest, len);
    return taken;
}

static bool parses(const mender *self, mw_str text)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(self->arena);
    mw_doc doc;
    return (self->toml ? mw_toml_read(&doc, &scratch, text)
                       : mw_json_read(&doc, &scratch, text, MW_JSON_FILE)) == MCPW_OK;
}

/* Each of the next three gives the length of what `text` starts with, or 0. */

static size_t quote_length(mw_str text)
{
    mw_str rest = text;
    int32_t code = rest.len > 0 ? mw_utf8_next(&rest) : 0;
    return code == '"' || mw_is_curly_double_quote(code) ? text.len - rest.len : 0;
}

static size_t invisible_length(mw_str text)
{
    mw_str rest = text;
    return rest.len > 0 && mw_is_invisible(mw_utf8_next(&rest)) ? text.len - rest.len : 0;
}

static size_t comment_length(const mender *self, mw_str text)
{
    if (mw_starts_with(text, self->toml ? "#" : "//"))
        return mw_until(text, "\n").len;
    if (self->toml || !mw_starts_with(text, "/*"))
        return 0;
    const char *end = mw_find(mw_str_skip(text, 2), MW_STR("*/"));
    return end ? (size_t)(end + 2 - text.ptr) : text.len;
}

static mw_str skip_blanks(mw_str text)
{
    for (size_t len = 1; len > 0; text = mw_str_skip(text, len))
        len = text.len > 0 && mw_is_one_of(text.ptr[0], " \t") ? 1 : invisible_length(text);
    return text;
}

static void read_gap(mender *self)
{
    while (self->rest.len > 0) {
        size_t kept =
            mw_is_one_of(self->rest.ptr[0], " \t\r\n") ? 1 : comment_length(self, self->rest);
        mw_buf_add(&self->gap, take(self, kept));
        if (kept > 0)
            continue;
        mw_str invisible = take(self, invisible_length(self->rest));
        if (invisible.len == 0)
            return;
        if (utf8proc_category(mw_utf8_next(&invisible)) == UTF8PROC_CATEGORY_ZS)
            mw_buf_putc(&self->gap, ' ');
        note(self, MW_RULE_INVISIBLE_CHARACTER);
    }
}

static void write_gap(mender *self)
{
    mw_buf_add(&self->out, mw_buf_str(&self->gap));
    mw_buf_resize(&self->gap, 0);
}

static bool can_follow_a_string(const mender *self, mw_str after)
{
    mw_str next = skip_blanks(after);
    if (next.len == 0 || mw_is_one_of(next.ptr[0], self->toml ? ",=]}\r\n" : ",:]}\r\n"))
        return true;
    /* Without a blank before them, these are more likely a part of some string's text. */
    return next.ptr > after.ptr && (quote_length(next) > 0 || next.ptr[0] == '{' ||
                                    mw_starts_with(next, self->toml ? "#" : "/"));
}

/* What a reader takes for the inside of a string: up to `delimiter`, or else to a line's end. */
static mw_str body_of(mw_str text, const char *delimiter)
{
    bool is_multiline = delimiter[1] != '\0';
    mw_str rest = text;
    while (rest.len > 0 && !mw_starts_with(rest, delimiter) &&
           (is_multiline || rest.ptr[0] != '\n'))
        rest = mw_str_skip(rest, delimiter[0] == '"' && rest.ptr[0] == '\\' ? 2 : 1);
    return mw_str_between(text.ptr, rest.ptr);
}

/* The string that its author meant, up to the first quote of any kind. `ptr` is NULL if unsure. */
static mw_str intended_body(const mender *self, mw_str text)
{
    mw_str rest = text;
    while (rest.len > 0 && rest.ptr[0] != '\n' && quote_length(rest) == 0)
        mw_utf8_next(&rest);
    size_t closing = quote_length(rest);
    return closing > 0 && can_follow_a_string(self, mw_str_skip(rest, closing))
               ? mw_str_between(text.ptr, rest.ptr)
               : (mw_str){0};
}

/* Only in a Windows path is it certain that each backslash stands for itself. */
static bool is_windows_path(mw_str text)
{
    bool has_drive =
        text.len > 2 && mw_is_alpha(text.ptr[0]) && mw_starts_with(mw_str_skip(text, 1), ":\\");
    return has_drive || mw_starts_with(text, ".\\") || mw_starts_with(text, "..\\");
}

static bool is_path_with_bad_escape(const mender *self, mw_str body)
{
    return is_windows_path(body) &&
           !parses(self, mw_cstr(mw_format(self->arena, "%s\"%.*s\"", self->toml ? "a=" : "",
                                           MW_STR_ARG(body))));
}

static void write_path(mender *self, mw_str path)
{
    for (size_t i = 0; i < path.len; i++) {
        bool is_backslash = path.ptr[i] == '\\';
        mw_buf_fill(&self->out, path.ptr[i], is_backslash ? 2 : 1);
        i += mw_starts_with(mw_str_skip(path, i), "\\\\");
    }
    note(self, MW_RULE_BAD_ESCAPE);
}

static void copy_string(mender *self, const char *delimiter)
{
    size_t len = strlen(delimiter);
    mw_buf_add(&self->out,
               take(self, body_of(mw_str_skip(self->rest, len), delimiter).len + 2 * len));
    /* Up to two quotes may stand right inside the closing three. */
    while (len > 1 && self->rest.len > 0 && self->rest.ptr[0] == delimiter[0])
        mw_buf_add(&self->out, take(self, 1));
}

static bool is_well_formed(const mender *self, mw_str inside)
{
    mw_str body = body_of(inside, "\"");
    mw_str end = mw_str_skip(inside, body.len);
    return mw_starts_with(end, "\"") && can_follow_a_string(self, mw_str_skip(end, 1)) &&
           !is_path_with_bad_escape(self, body);
}

/* False if the string has no certain end. */
static bool mend_string(mender *self)
{
    size_t opening = quote_length(self->rest);
    mw_str inside = mw_str_skip(self->rest, opening);
    mw_str body =
        opening == 1 && is_well_formed(self, inside) ? (mw_str){0} : intended_body(self, inside);
    if (!body.ptr) {
        if (opening == 1)
            copy_string(self, "\"");
        return opening == 1;
    }
    take(self, opening + body.len);
    if (take(self, quote_length(self->rest)).len > 1 || opening > 1)
        note(self, MW_RULE_CURLY_QUOTES);
    mw_buf_putc(&self->out, '"');
    if (is_path_with_bad_escape(self, body))
        write_path(self, body);
    else
        mw_buf_add(&self->out, body);
    mw_buf_putc(&self->out, '"');
    return true;
}

static size_t word_length(mw_str text)
{
    return mw_span(text, mw_is_alnum, "_-+").len;
}

/* No comma goes before a bare word or between two quotes: these suggest an unescaped quote. */
static bool lacks_comma(const mender *self)
{
    mw_str next = self->rest;
    if (!self->after_value || self->depth == 0)
        return false;
    if (next.ptr[0] == '{')
        return true;
    size_t word = word_length(next);
    bool is_key = word > 0 && mw_starts_with(skip_blanks(mw_str_skip(next, word)), "=");
    return self->gap.len > 0 &&
           (quote_length(next) > 0 || (self->toml && (is_key || next.ptr[0] == '\'')));
}

/* Copy or mend the next token. Returns false if the text cannot be mended. */
static bool mend_token(mender *self)
{
    if (lacks_comma(self)) {
        mw_buf_putc(&self->out, ',');
        note(self, MW_RULE_MISSING_COMMA);
    }
    write_gap(self);
    self->after_value = true;
    static const char *const toml_delimiters[] = {"\"\"\"", "'''", "'"};
    for (size_t i = 0; self->toml && i < MW_COUNT(toml_delimiters); i++) {
        if (mw_starts_with(self->rest, toml_delimiters[i])) {
            copy_string(self, toml_delimiters[i]);
            return true;
        }
    }
    if (quote_length(self->rest) > 0)
        return mend_string(self);
    char first = self->rest.ptr[0];
    size_t word = word_length(self->rest);
    mw_buf_add(&self->out, take(self, MW_MAX(word, 1)));
    self->after_value = word > 0 || mw_is_one_of(first, "]}");
    self->depth += mw_is_one_of(first, "[{");
    self->depth -= self->depth > 0 && mw_is_one_of(first, "]}");
    return word > 0 || mw_is_one_of(first, "[]{},:=.");
}

/* We cannot know where a single missing brace belongs, but we do know for the outer pair. */
static bool lacks_outer_braces(const mender *self)
{
    size_t opening = self->toml ? 0 : quote_length(self->rest);
    mw_str key = opening > 0 ? intended_body(self, mw_str_skip(self->rest, opening)) : (mw_str){0};
    if (!key.ptr)
        return false;
    mw_str after = mw_str_skip(self->rest, opening + key.len);
    return mw_starts_with(skip_blanks(mw_str_skip(after, quote_length(after))), ":");
}

static bool mend_tokens(mender *self)
{
    const char *line_end = mw_find(self->rest, MW_STR("\r\n")) ? "\r\n" : "\n";
    read_gap(self);
    bool wraps = lacks_outer_braces(self);
    mw_str members = mw_trim(self->rest);
    mw_str tail = mw_str_skip(self->rest, members.len);
    if (wraps) {
        mw_buf_printf(&self->gap, "{%s", line_end);
        self->rest = members;
        self->depth++;
        note(self, MW_RULE_MISSING_BRACE);
    }
    for (; self->rest.len > 0; read_gap(self))
        if (!mend_token(self))
            return false;
    if (wraps)
        mw_buf_printf(&self->gap, "%s}%.*s", line_end, MW_STR_ARG(tail));
    write_gap(self);
    return true;
}

mw_mended mw_mend_syntax(mw_arena *arena, mw_str text, bool toml)
{
    if (text.len == 0 || mw_utf8_find_invalid(text) || memchr(text.ptr, '\0', text.len))
        return (mw_mended){0};
    mw_auto(mender) self = {.arena = arena,
                            .toml = toml,
                            .rest = text,
                            .out = MW_CHILD_OF(arena),
                            .gap = MW_CHILD_OF(arena)};
    mw_buf_add(&self.out, take(&self, text.len - mw_skip_bom(text).len));
    bool is_mended = mend_tokens(&self) && self.rules.count > 0;
    if (!is_mended || !parses(&self, mw_buf_str(&self.out)))
        return (mw_mended){0};
    return (mw_mended){mw_buf_keep(arena, &self.out), self.rules};
}
