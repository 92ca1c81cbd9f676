/* Folds white space and decodes entities. */
#include "text/result/shapes/words.h"

#include "core/base/unicode.h"

enum {
    LONGEST_ENTITY = 10,
    NO_BREAK_SPACE = 0xA0,
};

/* The entities of XML, and the common ones of HTML. Each row names code points in a row. */
static const struct {
    int32_t first;
    const char *names;
} entities[] = {
    {'"', "quot"},
    {'&', "amp apos"},
    {'<', "lt equals gt"},
    {NO_BREAK_SPACE,
     "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn "
     "sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave "
     "Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc "
     "Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute "
     "THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml "
     "igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave "
     "uacute ucirc uuml yacute thorn yuml"},
    {0x152, "OElig oelig"},
    {0x2002, "ensp emsp"},
    {0x2009, "thinsp"},
    {0x2013, "ndash mdash"},
    {0x2018, "lsquo rsquo sbquo"},
    {0x201C, "ldquo rdquo bdquo"},
    {0x2020, "dagger Dagger bull"},
    {0x2026, "hellip"},
    {0x2039, "lsaquo rsaquo"},
    {0x20AC, "euro"},
    {0x2122, "trade"},
    {0x2190, "larr uarr rarr darr harr"},
    {0x2212, "minus"},
    {0x2260, "ne equiv"},
    {0x2264, "le ge"},
};

/* The code point of an entity's name, or -1. */
static int32_t code_of(mw_str name)
{
    if (mw_starts_with_nocase(name, "#x"))
        return mw_parse_code(mw_str_skip(name, 2), name.len - 2, 16);
    if (mw_starts_with(name, "#"))
        return mw_parse_code(mw_str_skip(name, 1), name.len - 1, 10);
    for (size_t i = 0; i < MW_COUNT(entities); i++) {
        int32_t code = entities[i].first;
        for (mw_str rest = mw_cstr(entities[i].names), known; mw_split(&rest, ' ', &known); code++)
            if (mw_str_equal(known, name))
                return code;
    }
    return -1;
}

/* Take an entity off `text`. Anything else stays, and gives -1. */
static int32_t take_entity(mw_str *text)
{
    mw_str name = mw_until((mw_str){text->ptr + 1, MW_MIN(text->len - 1, LONGEST_ENTITY)}, ";");
    int32_t code = mw_starts_with(mw_str_skip(*text, name.len + 1), ";") ? code_of(name) : -1;
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code <= 0 || is_surrogate)
        return -1;
    *text = mw_str_skip(*text, name.len + 2);
    return code == NO_BREAK_SPACE || code < ' ' ? ' ' : code;
}

static void add_words(mw_buf *out, mw_str text, size_t most, bool has_entities)
{
    while (text.len > 0 && out->len < most && !out->failed) {
        char bytes[4];
        mw_str piece = {text.ptr, 1};
        int32_t code = has_entities && text.ptr[0] == '&' ? take_entity(&text) : -1;
        if (code >= 0) {
            piece = (mw_str){bytes, mw_utf8_encode(code, bytes)};
        } else {
            bool is_space = mw_is_space(text.ptr[0]);
            while (piece.len < text.len && mw_is_space(text.ptr[piece.len]) == is_space &&
                   text.ptr[piece.len] != '&')
                piece.len++;
            text = mw_str_skip(text, piece.len);
        }
        if (!mw_is_space(piece.ptr[0])) {
            mw_str fitting = mw_utf8_prefix(piece, most - out->len);
            mw_buf_add(out, fitting);
            if (fitting.len < piece.len || (out->len >= most && mw_trim(text).len > 0))
                mw_buf_puts(out, "…");
        } else if (out->len > 0 && out->data[out->len - 1] != ' ') {
            mw_buf_puts(out, out->len + 1 < most || mw_trim(text).len == 0 ? " " : "…");
        }
    }
}

void mw_add_words(mw_buf *out, mw_str text, size_t most)
{
    add_words(out, text, most, false);
}

void mw_add_marked_up_words(mw_buf *out, mw_str text, size_t most)
{
    add_words(out, text, most, true);
}

void mw_map_put_words(mw_arena *arena, mw_map *map, const char *list, const void *value)
{
    for (mw_str rest = mw_cstr(list), word; mw_split(&rest, ' ', &word);)
        mw_map_put(arena, map, word, value);
}
