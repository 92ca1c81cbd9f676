/*
 * Encoders disagree on which bytes to escape, so no list of a credential's spellings is complete.
 * The text is decoded as it is compared instead.
 */
#include "gateway/rest/mask.h"

#include "core/base/unicode.h"

enum {
    DISTINCTIVE_LENGTH = 6, /* in an error, a shorter credential counts only as a whole word */
    SHORTEST_UNIQUE = 8,    /* a shorter one turns up in data by chance */
    LONGEST_ORDINARY = 15,  /* a longer one does not, even if it is made of words */
    LONGEST_LABEL = 80,
    MOST_BACKSLASHES = 8, /* JSON in a string, in a string, in a string */
    LONGEST_ENTITY = 12,
};

/* What some bytes of the text stand for. */
typedef struct unit {
    char bytes[4];
    size_t count;
    size_t taken; /* 0 if they are no escape */
} unit;

static int32_t hex_at(mw_str text, size_t start, size_t digits)
{
    int32_t value = 0;
    for (size_t i = start; i < start + digits; i++) {
        if (i >= text.len || mw_hex_value(text.ptr[i]) < 0)
            return -1;
        value = value << 4 | mw_hex_value(text.ptr[i]);
    }
    return value;
}

static unit percent_escape(mw_str text, char wanted)
{
    bool is_doubled = wanted != '%' && mw_starts_with(text, "%25");
    size_t start = is_doubled ? 3 : 1;
    int32_t byte = hex_at(text, start, 2);
    return byte < 0 ? (unit){0} : (unit){{(char)byte}, 1, start + 2};
}

static unit json_escape(mw_str text, char wanted)
{
    static const char letters[] = "nrt";
    size_t run = 1;
    while (run < text.len && run < MOST_BACKSLASHES && text.ptr[run] == '\\')
        run++;
    if (run == text.len || (wanted == '\\' && run > 1))
        return (unit){{'\\'}, 1, MW_MIN(run, 2)};
    char next = text.ptr[run];
    int32_t code = next == 'u' ? hex_at(text, run + 1, 4) : -1;
    if (code < 0 && next != wanted && mw_is_one_of(next, letters))
        next = "\n\r\t"[strchr(letters, next) - letters];
    if (code < 0)
        return (unit){{next}, 1, run + 1};
    unit decoded = {.taken = run + 5};
    int32_t low = hex_at(text, decoded.taken + run + 1, 4);
    if (code >> 10 == 0xd800 >> 10 && low >> 10 == 0xdc00 >> 10) {
        code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
        decoded.taken *= 2;
    }
    decoded.count = mw_utf8_encode(code, decoded.bytes);
    return decoded;
}

/* "#39;" or "#x27;". */
static unit numbered_entity(mw_str text)
{
    bool is_hex = text.len > 1 && mw_to_lower(text.ptr[1]) == 'x';
    int32_t base = is_hex ? 16 : 10;
    int32_t code = 0;
    for (size_t i = 1 + (size_t)is_hex; i < MW_MIN(text.len, LONGEST_ENTITY) && code <= 0x10ffff;
         i++) {
        if (text.ptr[i] == ';' && code > 0) {
            unit decoded = {.taken = i + 1};
            decoded.count = mw_utf8_encode(code, decoded.bytes);
            return decoded;
        }
        int32_t digit = mw_hex_value(text.ptr[i]);
        if (digit < 0 || digit >= base)
            break;
        code = code * base + digit;
    }
    return (unit){0};
}

static unit html_escape(mw_str text, char wanted)
{
    /* Each is a character, and then its name. */
    static const char *const names[] = {
        "<lt;",     ">gt;",     "\"quot;",  "'apos;",  "/sol;",  "\\bsol;", "+plus;",  "=equals;",
        "_lowbar;", ".period;", ",comma;",  ":colon;", ";semi;", "!excl;",  "?quest;", "#num;",
        "$dollar;", "%percnt;", "@commat;", "*ast;",   "(lpar;", ")rpar;"};
    size_t start = 1;
    /* Text that was escaped again has "&amp;lt;". */
    while (start < LONGEST_ENTITY && mw_starts_with(mw_str_skip(text, start), "amp;"))
        start += strlen("amp;");
    mw_str rest = mw_str_skip(text, start);
    unit decoded = mw_starts_with(rest, "#") ? numbered_entity(rest) : (unit){0};
    for (size_t i = 0; i < MW_COUNT(names); i++)
        if (names[i][0] == wanted && mw_starts_with(rest, names[i] + 1))
            decoded = (unit){{wanted}, 1, strlen(names[i] + 1)};
    if (decoded.bytes[0] != wanted)
        decoded = (unit){{'&'}, 1, 0};
    decoded.taken += start;
    return decoded;
}

static unit escape_at(mw_str text, char wanted)
{
    switch (text.ptr[0]) {
    case '%':
        return percent_escape(text, wanted);
    case '\\':
        return json_escape(text, wanted);
    case '&':
        return html_escape(text, wanted);
    case '+':
        return (unit){{' '}, 1, 1};
    default:
        return (unit){0};
    }
}

/* How many bytes at the start of `text` spell `secret`; 0 if they do not. */
static size_t spelled_length(mw_str text, mw_str secret)
{
    if (mw_str_equal((mw_str){text.ptr, MW_MIN(text.len, secret.len)}, secret))
        return secret.len;
    mw_str rest = text;
    while (secret.len > 0 && rest.len > 0) {
        unit next = escape_at(rest, secret.ptr[0]);
        if (!next.taken || next.count > secret.len ||
            memcmp(next.bytes, secret.ptr, next.count) != 0)
            next = (unit){{rest.ptr[0]}, 1, 1};
        if (next.bytes[0] != secret.ptr[0])
            return 0;
        rest = mw_str_skip(rest, next.taken);
        secret = mw_str_skip(secret, next.count);
    }
    return secret.len == 0 ? text.len - rest.len : 0;
}

static bool is_lower(char c)
{
    return (c >= 'a' && c <= 'z') || (unsigned char)c >= 0x80;
}

/* Whether data may well hold the same text: "x7", "postgres", "Admin123", "my-app" or "20240501".
 */
static bool is_ordinary(mw_str secret)
{
    if (secret.len < SHORTEST_UNIQUE || secret.len > LONGEST_ORDINARY)
        return secret.len < SHORTEST_UNIQUE;
    while (secret.len > 0 && mw_is_digit(secret.ptr[secret.len - 1]))
        secret.len--;
    bool has_lower = false, has_inner_capital = false;
    for (size_t i = 0; i < secret.len; i++) {
        char c = secret.ptr[i];
        bool is_capital = c >= 'A' && c <= 'Z';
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

static size_t longest_echo(const mw_secrets *credentials, const place *here)
{
    size_t longest = 0;
    mw_each(secret, &credentials->values) {
        size_t len = spelled_length(here->rest, *secret);
        if (len > longest && is_echo(here, len, *secret))
            longest = len;
    }
    return longest;
}

mw_str mw_mask(mw_arena *arena, const mw_secrets *credentials, mw_str text, mw_mask_kind kind)
{
    if (credentials->values.count == 0)
        return text;
    bool may_start[256] = {['%'] = true, ['\\'] = true, ['&'] = true, ['+'] = true};
    mw_each(secret, &credentials->values)
        may_start[(unsigned char)secret->ptr[0]] = true;
    mw_auto(mw_buf) out = {0};
    size_t copied = 0;
    bool is_json = kind == MW_MASK_JSON, in_string = false;
    for (size_t at = 0; at < text.len;) {
        char c = text.ptr[at];
        place here = {{text.ptr, at}, {text.ptr + at, text.len - at}, kind, is_json && !in_string};
        size_t len = may_start[(unsigned char)c] ? longest_echo(credentials, &here) : 0;
        if (len == 0) {
            in_string ^= c == '"';
            bool is_escape = is_json && c == '\\' && at + 1 < text.len;
            at += !is_escape ? 1 : text.ptr[at + 1] == 'u' ? strlen("\\u0000") : 2;
            continue;
        }
        mw_buf_add(&out, (mw_str){text.ptr + copied, at - copied});
        /* A long credential of digits may come back as a number, which must become a string. */
        mw_buf_puts(&out, here.is_bare ? "\"" MW_MASKED "\"" : MW_MASKED);
        at = copied = at + len;
    }
    if (copied == 0)
        return text;
    mw_buf_add(&out, mw_str_skip(text, copied));
    return mw_buf_keep(arena, &out);
}
