/* The text in a schema: descriptions that are worth their tokens, and patterns that all take. */
#include "core/base/unicode.h"
#include "gateway/openapi/schema_internal.h"

enum {
    LONGEST_BRIEF = 140,
    LONGEST_FULL = 1000,
    LONGEST_MARKUP = 400, /* a tag, or the target of a link */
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
