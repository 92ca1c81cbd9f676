/* One decoder for the escapes of every common notation. */
#include "core/secret/unescape.h"

#include "core/base/unicode.h"

enum {
    MOST_LEVELS = 4,
    LONGEST_ENTITY = 12,
};

/* What the start of a text stands for. It never has more bytes than it takes. */
typedef struct unit {
    size_t taken; /* 0 if the text starts with no escape */
    size_t count;
    char bytes[4];
} unit;

static unit byte_unit(size_t taken, int32_t byte)
{
    return byte < 0 ? (unit){0} : (unit){taken, 1, {(char)byte}};
}

static unit code_unit(size_t taken, int32_t code)
{
    unit decoded = {0};
    if (code >= 0) {
        decoded.taken = taken;
        decoded.count = mw_utf8_encode(code, decoded.bytes);
    }
    return decoded;
}

static unit backslash_escape(mw_str text)
{
    static const char letters[] = "nrtbf";
    if (text.len < 2)
        return (unit){0};
    char next = text.ptr[1];
    mw_str digits = mw_str_skip(text, 2);
    mw_str rest = text;
    int32_t utf16 = mw_take_utf16_escape(&rest);
    unit decoded = next == 'u'   ? code_unit(text.len - rest.len, utf16)
                   : next == 'U' ? code_unit(10, mw_parse_code(digits, 8, 16))
                   : next == 'x' ? byte_unit(4, mw_parse_code(digits, 2, 16))
                                 : byte_unit(4, mw_parse_code(mw_str_skip(text, 1), 3, 8));
    if (decoded.taken > 0)
        return decoded;
    if (mw_is_one_of(next, letters))
        next = "\n\r\t\b\f"[strchr(letters, next) - letters];
    return byte_unit(2, (unsigned char)next);
}

static unit html_escape(mw_str text)
{
    /* Each is a character, and then its name. */
    static const char *const names[] = {
        "&amp",    "<lt",     ">gt",     "\"quot",  "'apos",  "/sol",  "\\bsol", "+plus",
        "=equals", "_lowbar", ".period", ",comma",  ":colon", ";semi", "!excl",  "?quest",
        "#num",    "$dollar", "%percnt", "@commat", "*ast",   "(lpar", ")rpar",
    };
    mw_str name = mw_until((mw_str){text.ptr + 1, MW_MIN(text.len - 1, LONGEST_ENTITY)}, ";");
    size_t taken = name.len + 2;
    if (!mw_starts_with(mw_str_skip(text, name.len + 1), ";"))
        return (unit){0};
    if (mw_starts_with_nocase(name, "#x"))
        return code_unit(taken, mw_parse_code(mw_str_skip(name, 2), name.len - 2, 16));
    if (mw_starts_with(name, "#"))
        return code_unit(taken, mw_parse_code(mw_str_skip(name, 1), name.len - 1, 10));
    for (size_t i = 0; i < MW_COUNT(names); i++)
        if (mw_str_is(name, names[i] + 1))
            return byte_unit(taken, names[i][0]);
    return (unit){0};
}

static unit escape_at(mw_str text)
{
    switch (text.ptr[0]) {
    case '\\':
        return backslash_escape(text);
    case '%':
        return byte_unit(3, mw_parse_code(mw_str_skip(text, 1), 2, 16));
    case '+':
        return byte_unit(1, ' ');
    case '&':
        return html_escape(text);
    case '\'': /* A shell must leave its single quotes to write one. */
        return byte_unit(mw_prefix_length(text, MW_WORDS("'\\''", "'\"'\"'")), '\'');
    default:
        return (unit){0};
    }
}

bool mw_unescape(mw_unescaped *view, mw_arena *arena)
{
    mw_str text = view->text;
    size_t first = 0;
    while (first < text.len && escape_at(mw_str_skip(text, first)).taken == 0)
        first++;
    if (first == text.len || view->level == MOST_LEVELS)
        return false;
    char *bytes = mw_alloc_bytes(arena, text.len);
    size_t *origins = mw_new_array(arena, size_t, text.len + 1);
    if (!bytes || !origins)
        return false;
    size_t len = 0;
    for (size_t at = 0; at < text.len;) {
        unit next = escape_at(mw_str_skip(text, at));
        if (next.taken == 0)
            next = byte_unit(1, (unsigned char)text.ptr[at]);
        for (size_t i = 0; i < next.count; i++, len++) {
            bytes[len] = next.bytes[i];
            origins[len] = mw_origin(view, at);
        }
        at += next.taken;
    }
    origins[len] = mw_origin(view, text.len);
    *view = (mw_unescaped){{bytes, len}, origins, view->level + 1};
    return true;
}
