/* Cleaning and shortening the text of a document. */
#include "gateway/openapi/prose.h"

#include "core/base/buf.h"
#include "core/base/unicode.h"

enum {
    LONGEST_BRIEF = 140,
    LONGEST_FULL = 1000,
    LONGEST_MARKUP = 400, /* a tag, or the target of a link */
    LONGEST_SHOWN = 120,
};

#define ELLIPSIS "…"

static bool is_legible(int32_t code)
{
    return code > 0 && !mw_is_unseen(code) && (code < 0xd800 || code > 0xdfff);
}

bool mw_api_is_legible(mw_str text)
{
    while (text.len > 0)
        if (!is_legible(mw_utf8_next(&text)))
            return false;
    return true;
}

static size_t length_through(mw_str text, char end)
{
    const char *found = memchr(text.ptr, end, MW_MIN(text.len, LONGEST_MARKUP));
    return found ? (size_t)(found - text.ptr) + 1 : 0;
}

/* Only tags of HTML count, because <id> and its like are placeholders. */
static size_t tag_length(mw_str text, bool *is_break)
{
    mw_str name = mw_span(mw_str_skip(text, mw_starts_with(text, "</") ? 2 : 1), mw_is_alnum, "");
    const char *after = name.ptr + name.len;
    if (name.len == 0 || after == text.ptr + text.len || !mw_is_one_of(*after, " />"))
        return 0;
    *is_break = mw_is_listed_nocase(name, "p br li ul ol div dl dt dd h1 h2 h3 h4 table tr td th "
                                          "note important fullname");
    bool is_inline = mw_is_listed_nocase(name, "a b i u em strong code span tt pre");
    return *is_break || is_inline ? length_through(text, '>') : 0;
}

/* Stops soon after `most` bytes. */
static void put_plain(mw_buf *out, mw_str text, size_t most)
{
    bool has_gap = false;
    size_t line_ends = 0;   /* in that gap */
    size_t link = SIZE_MAX; /* where the last "[" is in the output */
    while (text.len > 0 && out->len <= most) {
        char c = *text.ptr;
        bool is_break = false;
        size_t skipped = c == '<' ? tag_length(text, &is_break) : 0;
        if (c == ']' && link != SIZE_MAX && mw_starts_with(text, "](") &&
            (skipped = length_through(text, ')')) > 0) {
            memmove(out->data + link, out->data + link + 1, out->len - link);
            mw_buf_resize(out, out->len - 1);
            link = SIZE_MAX;
        }
        has_gap |= mw_is_space(c) || is_break;
        line_ends += c == '\n';
        if (skipped > 0 || mw_is_space(c)) {
            text = mw_str_skip(text, MW_MAX(skipped, 1));
            continue;
        }
        const char *start = text.ptr;
        if (!is_legible(mw_utf8_next(&text)))
            continue;
        /* As in Markdown, a single line end matters only before a list, a table or a heading. */
        if (has_gap && out->len > 0)
            mw_buf_putc(out, line_ends > !mw_is_one_of(c, "-*|#") ? '\n' : ' ');
        has_gap = false;
        line_ends = 0;
        for (; start < text.ptr; start++)
            mw_buf_putc(out, *start);
        if (out->failed)
            return;
        if (c == '[')
            link = out->len - 1;
    }
}

static bool ends_sentence(mw_str text, size_t at)
{
    mw_str before = {text.ptr, at};
    return mw_is_space(text.ptr[at]) && mw_is_one_of(text.ptr[at - 1], ".!?") &&
           !mw_ends_with(before, "e.g.") && !mw_ends_with(before, "i.e.");
}

/* Cut after the last sentence that fits, or else after a word, and mark the cut. */
static mw_str shorten(mw_arena *arena, mw_str text, size_t most)
{
    if (text.len <= most)
        return text;
    size_t room = mw_utf8_prefix(text, most - MW_MIN(most, strlen(" " ELLIPSIS))).len;
    size_t sentence = room;
    size_t word = room;
    while (sentence > 0 && !ends_sentence(text, sentence))
        sentence--;
    while (word > 0 && !mw_is_space(text.ptr[word]))
        word--;
    size_t len = sentence > room / 8 ? sentence : word > room / 2 ? word : room;
    return mw_cstr(mw_format(arena, "%.*s " ELLIPSIS, (int)len, text.ptr));
}

mw_str mw_api_prose(mw_arena *arena, mw_str text, size_t most)
{
    if (text.len == 0)
        return MW_STR("");
    mw_auto(mw_buf) plain = MW_CHILD_OF(arena);
    put_plain(&plain, text, most);
    return shorten(arena, mw_buf_keep(arena, &plain), most);
}

mw_api_description mw_api_describe(mw_arena *arena, mw_str text)
{
    mw_str full = mw_api_prose(arena, text, LONGEST_FULL);
    return (mw_api_description){.brief = shorten(arena, full, LONGEST_BRIEF), .full = full};
}

mw_str mw_openapi_line(mw_arena *arena, mw_str text, size_t most)
{
    mw_str prose = mw_api_prose(arena, text, most);
    if (!mw_find(prose, MW_STR("\n")))
        return prose;
    mw_auto(mw_buf) joined = MW_CHILD_OF(arena);
    for (mw_str line; mw_split(&prose, '\n', &line);) {
        mw_buf_puts(&joined, joined.len > 0 ? " " : "");
        mw_buf_add(&joined, line);
    }
    return mw_buf_keep(arena, &joined);
}

const char *mw_openapi_shown(mw_arena *arena, mw_str text)
{
    mw_auto(mw_buf) shown = MW_CHILD_OF(arena);
    mw_str start = mw_utf8_prefix(text, LONGEST_SHOWN);
    mw_buf_add_printable(&shown, start);
    mw_buf_puts(&shown, start.len < text.len ? "..." : "");
    return mw_buf_keep(arena, &shown).ptr;
}
