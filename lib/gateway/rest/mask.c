/*
 * Masking the credentials that an API echoes. Encoders disagree on which bytes to escape, so the
 * text is searched again after each level of escapes is removed.
 */
#include "gateway/rest/mask.h"

#include "core/base/base64.h"
#include "core/secret/unescape.h"

enum {
    DISTINCTIVE_LENGTH = 6, /* in an error, a shorter credential counts only as a whole word */
    SHORTEST_UNIQUE = 8,    /* a shorter credential turns up in data by chance */
    LONGEST_ORDINARY = 15,  /* a longer credential does not, even if it is made of words */
    LONGEST_LABEL = 80,
    /* Unescaping takes much memory for each byte, so a text is searched in windows of this size. */
    WINDOW_BYTES = 1 << 16,
    LONGEST_ESCAPE = 32, /* the most bytes that one byte may take, escaped several times */
};

/* One way to write a credential. */
typedef struct pattern {
    const mw_str *secret;
    mw_str text;
    bool is_base64;
    /* A base64 digit on either side may hold bits of both the credential and its neighbour. */
    bool shares_first;
    bool shares_last;
} pattern;

/* Bytes of the original text that spell a credential, though perhaps only by chance. */
typedef struct match {
    size_t start;
    size_t end;
    const mw_str *secret;
} match;

typedef struct search {
    mw_arena *arena;
    mw_list(pattern) patterns;
    bool may_start[UINT8_MAX + 1];
    size_t longest;
    mw_list(match) matches;
} search;

/* A digit of the standard alphabet for one of either alphabet. Unescaping turns + into a space. */
static char standard_digit(char c)
{
    return (char)(c == '-' || c == ' ' ? '+' : c == '_' ? '/' : c);
}

static void add_pattern(search *self, pattern added)
{
    if (added.text.len == 0)
        return;
    mw_push(self->arena, &self->patterns, added);
    self->may_start[(uint8_t)standard_digit(added.text.ptr[0])] = true;
    self->longest = MW_MAX(self->longest, added.text.len);
}

static void add_patterns(search *self, const mw_str *secret)
{
    /* Unescaping a text also changes what only looks like an escape in the credential. */
    mw_unescaped view = {.text = *secret};
    do
        add_pattern(self, (pattern){secret, .text = view.text});
    while (mw_unescape(&view, self->arena));
    /* Base64 takes three bytes at a time, so the digits depend on how many bytes come before. */
    for (size_t before = 0; before < 3 && secret->len >= DISTINCTIVE_LENGTH; before++) {
        mw_auto(mw_buf) bytes = MW_CHILD_OF(self->arena);
        mw_buf_fill(&bytes, '\0', before);
        mw_buf_add(&bytes, *secret);
        mw_str digits = mw_base64_text(self->arena, mw_buf_str(&bytes));
        digits.len = MW_MIN(digits.len, bytes.len * 4 / 3);
        digits = mw_str_skip(digits, before > 0 ? before + 1 : 0);
        add_pattern(self, (pattern){secret, digits, true, before > 0, bytes.len % 3 != 0});
    }
}

/* How many bytes at the start of `text` match, or 0. Base64 may be broken into lines. */
static size_t matched_length(mw_str text, const pattern *wanted)
{
    size_t at = 0;
    for (size_t i = 0; i < wanted->text.len; i++, at++) {
        while (wanted->is_base64 && i > 0 && at < text.len && mw_is_one_of(text.ptr[at], "\r\n"))
            at++;
        if (at == text.len || (wanted->is_base64 ? standard_digit(text.ptr[at]) : text.ptr[at]) !=
                                  wanted->text.ptr[i])
            return 0;
    }
    return at;
}

static bool is_digit_at(mw_str text, size_t at)
{
    return at < text.len && (mw_is_alnum(text.ptr[at]) || mw_is_one_of(text.ptr[at], "+/-_"));
}

/* `offset` is where the window starts in the whole text. */
static void search_window(search *self, const mw_unescaped *window, size_t offset)
{
    mw_str text = window->text;
    for (size_t at = 0; at < text.len; at++) {
        if (!self->may_start[(uint8_t)standard_digit(text.ptr[at])])
            continue;
        mw_each(wanted, &self->patterns) {
            size_t end = at + matched_length(mw_str_skip(text, at), wanted);
            if (end == at)
                continue;
            size_t start = at - (wanted->shares_first && at > 0 && is_digit_at(text, at - 1));
            end += wanted->shares_last && is_digit_at(text, end);
            mw_push(self->arena, &self->matches,
                    (match){offset + mw_origin(window, start), offset + mw_origin(window, end),
                            wanted->secret});
        }
    }
}

/* In the order of the text, and the longest first. */
static int compare_matches(const void *a, const void *b)
{
    const match *x = a, *y = b;
    return x->start != y->start ? (x->start > y->start) - (x->start < y->start)
                                : (x->end < y->end) - (x->end > y->end);
}

static void find_matches(search *self, mw_str text)
{
    /* The windows overlap, so that each match lies whole in one of them. */
    size_t overlap = self->longest * LONGEST_ESCAPE;
    size_t step = MW_MAX(overlap, WINDOW_BYTES);
    for (size_t offset = 0; offset < text.len; offset += step) {
        mw_auto(mw_arena) scratch = MW_CHILD_OF(self->arena);
        mw_unescaped window = {
            .text = {text.ptr + offset, MW_MIN(text.len - offset, step + overlap)}};
        do
            search_window(self, &window, offset);
        while (mw_unescape(&window, &scratch));
    }
    mw_sort(&self->matches, compare_matches);
}

static bool is_lower(char c)
{
    return mw_is_lower(c) || (unsigned char)c >= 0x80;
}

/* Whether data may well hold the same text, such as "postgres", "Admin123" or "20240501". */
static bool is_ordinary(mw_str secret)
{
    if (secret.len < SHORTEST_UNIQUE || secret.len > LONGEST_ORDINARY)
        return secret.len < SHORTEST_UNIQUE;
    while (secret.len > 0 && mw_is_digit(secret.ptr[secret.len - 1]))
        secret.len--;
    bool has_lower = false, has_inner_capital = false;
    for (size_t i = 0; i < secret.len; i++) {
        char c = secret.ptr[i];
        bool is_capital = mw_is_upper(c);
        if (!is_capital && !is_lower(c) && !mw_is_one_of(c, "-_. "))
            return false;
        has_lower |= is_lower(c);
        has_inner_capital |= is_capital && i > 0 && mw_is_alnum(secret.ptr[i - 1]);
    }
    return !has_lower || !has_inner_capital;
}

/* Takes the bytes of `set` off the end of `text`. */
static mw_str without_last(mw_str text, const char *set)
{
    while (text.len > 0 && mw_is_one_of(text.ptr[text.len - 1], set))
        text.len--;
    return text;
}

/* Whether `before` ends in a label such as `password=`, `"token": "` or `Bearer `. */
static bool ends_in_label(mw_str before)
{
    static const char padding[] = " \"'\\";
    before = mw_str_skip(before, before.len - MW_MIN(before.len, LONGEST_LABEL));
    if (mw_ends_with(before, "Bearer "))
        return true;
    before = without_last(before, padding);
    if (!mw_ends_with(before, ":") && !mw_ends_with(before, "="))
        return false;
    before = without_last((mw_str){before.ptr, before.len - 1}, padding);
    size_t start = before.len;
    while (start > 0 &&
           (mw_is_alnum(before.ptr[start - 1]) || mw_is_one_of(before.ptr[start - 1], "-_")))
        start--;
    mw_str name = mw_str_skip(before, start);
    /* In data, a plain "key" is the name of a project or of a tag. */
    return mw_name_is_secret(name) && !mw_str_equal_nocase(name, MW_STR("key"));
}

/* A place in a text. */
typedef struct place {
    mw_str before;
    mw_str rest;
    mw_mask_kind kind;
    bool is_bare; /* in JSON, but outside its strings */
} place;

static bool is_of_number(char c)
{
    return mw_is_alnum(c) || mw_is_one_of(c, "+-.");
}

/* Whether the `len` bytes that spell `secret` here are the credential, and not data like it. */
static bool is_echo(const place *here, size_t len, mw_str secret)
{
    char last = (char)(here->before.len > 0 ? here->before.ptr[here->before.len - 1] : ' ');
    char next = (char)(len < here->rest.len ? here->rest.ptr[len] : ' ');
    if (here->is_bare)
        return !is_ordinary(secret) && !is_of_number(last) && !is_of_number(next);
    if (here->kind == MW_MASK_ERROR)
        return secret.len >= DISTINCTIVE_LENGTH || (!mw_is_alnum(last) && !mw_is_alnum(next));
    return !is_ordinary(secret) ||
           (mw_is_one_of(next, " \t\r\n\"'\\&,;<") && ends_in_label(here->before));
}

/* The length of the character at `at`. In JSON, a mask must not cut an escape in two. */
static size_t character_length(mw_str text, size_t at, mw_mask_kind kind)
{
    if (kind != MW_MASK_JSON || text.ptr[at] != '\\' || at + 1 == text.len)
        return 1;
    return MW_MIN(text.len - at, text.ptr[at + 1] == 'u' ? strlen("\\u0000") : strlen("\\n"));
}

mw_str mw_mask(mw_arena *arena, const mw_secrets *credentials, mw_str text, mw_mask_kind kind)
{
    if (credentials->values.count == 0)
        return text;
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    search self = {.arena = &scratch};
    mw_each(secret, &credentials->values)
        add_patterns(&self, secret);
    find_matches(&self, text);
    if (scratch.failed)
        return MW_STR("");
    mw_auto(mw_buf) out = {0};
    size_t copied = 0, at = 0;
    bool in_string = false;
    mw_each(found, &self.matches) {
        if (found->start < copied)
            continue;
        for (size_t len; at + (len = character_length(text, at, kind)) <= found->start; at += len)
            in_string ^= text.ptr[at] == '"';
        place here = {{text.ptr, found->start},
                      mw_str_skip(text, found->start),
                      kind,
                      kind == MW_MASK_JSON && !in_string};
        if (!is_echo(&here, found->end - found->start, *found->secret))
            continue;
        mw_buf_add(&out, (mw_str){text.ptr + copied, at - copied});
        /* A long credential of digits may come back as a number, which must become a string. */
        mw_buf_puts(&out, here.is_bare ? "\"" MW_MASKED "\"" : MW_MASKED);
        while (at < found->end)
            at += character_length(text, at, kind);
        copied = at;
    }
    if (copied == 0)
        return text;
    mw_buf_add(&out, mw_str_skip(text, copied));
    return mw_buf_keep(arena, &out);
}
