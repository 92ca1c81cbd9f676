/* Byte strings. Case and character classes are ASCII, whatever the host's locale. */
#pragma once

#include "core/base/util.h"

#include <string.h>

/* Borrowed bytes, which may hold NULs and need not end in one. */
typedef struct mw_str {
    const char *ptr;
    size_t len;
} mw_str;

#define MW_STR(literal) ((mw_str){"" literal, sizeof(literal) - 1})
/* The arguments of a "%.*s". */
#define MW_STR_ARG(str) (int)(str).len, (str).ptr

/* NULL gives an empty string. */
static inline mw_str mw_cstr(const char *text)
{
    return text ? (mw_str){text, strlen(text)} : MW_STR("");
}

static inline mw_str mw_str_between(const char *start, const char *end)
{
    return (mw_str){start, (size_t)(end - start)};
}

static inline mw_str mw_str_skip(mw_str text, size_t count)
{
    count = MW_MIN(count, text.len);
    return (mw_str){text.ptr + count, text.len - count};
}

static inline bool mw_str_equal(mw_str a, mw_str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool mw_str_is(mw_str text, const char *other)
{
    return mw_str_equal(text, mw_cstr(other));
}

static inline bool mw_starts_with(mw_str text, const char *prefix)
{
    size_t len = strlen(prefix);
    return len == 0 || (len <= text.len && memcmp(text.ptr, prefix, len) == 0);
}

static inline bool mw_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool mw_is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

static inline bool mw_is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static inline bool mw_is_alpha(char c)
{
    return mw_is_upper(c) || mw_is_lower(c);
}

static inline bool mw_is_alnum(char c)
{
    return mw_is_alpha(c) || mw_is_digit(c);
}

static inline bool mw_is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool mw_is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c) != NULL;
}

static inline char mw_to_lower(char c)
{
    return (char)(mw_is_upper(c) ? c + ('a' - 'A') : c);
}

#define MW_SPACES " \t\n\v\f\r"

/* The value of a hexadecimal digit, or -1. */
int mw_hex_value(char c);

/* Compare C strings. NULL equals only NULL. */
bool mw_equal(const char *a, const char *b);
bool mw_str_equal_nocase(mw_str a, mw_str b);
bool mw_starts_with_nocase(mw_str text, const char *prefix);
bool mw_ends_with(mw_str text, const char *suffix);
/* The first occurrence, or NULL. */
const char *mw_find(mw_str text, mw_str needle);
const char *mw_find_nocase(mw_str text, mw_str needle);
mw_str mw_trim(mw_str text);

/* The start of `text` that holds none of `stops`. */
static inline mw_str mw_until(mw_str text, const char *stops)
{
    size_t len = 0;
    while (len < text.len && !mw_is_one_of(text.ptr[len], stops))
        len++;
    return (mw_str){text.ptr, len};
}

/* The start of `text` whose bytes each pass `is_class`, which may be NULL, or are in `others`. */
mw_str mw_span(mw_str text, bool (*is_class)(char), const char *others);

/* The length of the first of `options`, which ends in NULL, that `text` starts with; or 0. */
size_t mw_prefix_length(mw_str text, const char *const *options);

/* Whether `word` is in a list with spaces between its items. */
bool mw_is_listed(mw_str word, const char *list);
bool mw_is_listed_nocase(mw_str word, const char *list);

/* Take the next piece off `rest`: `for (mw_str line; mw_split(&rest, '\n', &line);)`. */
bool mw_split(mw_str *rest, char separator, mw_str *piece);

/* Take the next run of letters, digits and `others` off `rest`. */
bool mw_next_run(mw_str *rest, const char *others, mw_str *run);
/* Take the next word off a name in snake_case, kebab-case or camelCase. */
bool mw_next_word(mw_str *rest, mw_str *word);

/* Parse decimal digits. Returns false for anything else, and on overflow. */
bool mw_parse_u64(mw_str text, uint64_t *value);

/* `*` matches any run of bytes, `?` any one. */
bool mw_glob_match(const char *pattern, const char *text);

/* Arrays of C strings that end in NULL. A NULL array is an empty one. */
#define MW_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
size_t mw_strv_count(const char *const *strings);
bool mw_strv_has(const char *const *strings, const char *wanted);
bool mw_strv_has_str(const char *const *strings, mw_str wanted);
bool mw_strv_has_nocase(const char *const *strings, mw_str wanted);
/* Whether any of `patterns` matches `text`, as in mw_glob_match(). */
bool mw_strv_matches(const char *const *patterns, const char *text);

/* Edits between two words, ignoring case; a swap of neighbours is one. SIZE_MAX for long text. */
size_t mw_edit_distance(mw_str a, mw_str b);
/* The candidate that `word` is most likely a typo of, or NULL. */
const char *mw_nearest(const char *word, const char *const *candidates);
