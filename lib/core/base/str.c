/* Byte strings. */
#include "core/base/str.h"

int mw_hex_value(char c)
{
    if (mw_is_digit(c))
        return c - '0';
    char lower = mw_to_lower(c);
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

bool mw_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool mw_str_equal_nocase(mw_str a, mw_str b)
{
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++)
        if (mw_to_lower(a.ptr[i]) != mw_to_lower(b.ptr[i]))
            return false;
    return true;
}

static mw_str head(mw_str text, size_t most)
{
    return (mw_str){text.ptr, MW_MIN(text.len, most)};
}

bool mw_starts_with_nocase(mw_str text, const char *prefix)
{
    return mw_str_equal_nocase(head(text, strlen(prefix)), mw_cstr(prefix));
}

bool mw_ends_with(mw_str text, const char *suffix)
{
    size_t len = strlen(suffix);
    return len <= text.len && mw_str_is(mw_str_skip(text, text.len - len), suffix);
}

#ifdef __linux__
static const char *find(mw_str text, mw_str needle)
{
    return memmem(text.ptr, text.len, needle.ptr, needle.len);
}
#else
/* Windows has no memmem(), and that of macOS takes quadratic time on repetitive text. */

enum {
    LONGEST_COMPARED = 32, /* A needle up to this long is compared wherever its first byte is. */
    HASH_BASE = 16777619,
};

/* Rabin and Karp's search: compare only where the hash of a sliding window is the needle's. */
static const char *find_by_hash(mw_str text, mw_str needle)
{
    uint64_t wanted = 0, window = 0, weight_of_oldest = 1;
    for (size_t i = 0; i < needle.len; i++) {
        wanted = wanted * HASH_BASE + (uint8_t)needle.ptr[i];
        window = window * HASH_BASE + (uint8_t)text.ptr[i];
        weight_of_oldest *= HASH_BASE;
    }
    for (const char *at = text.ptr;; at++) {
        if (window == wanted && memcmp(at, needle.ptr, needle.len) == 0)
            return at;
        if (at + needle.len == text.ptr + text.len)
            return NULL;
        window = window * HASH_BASE + (uint8_t)at[needle.len] - weight_of_oldest * (uint8_t)*at;
    }
}

static const char *find(mw_str text, mw_str needle)
{
    if (needle.len > LONGEST_COMPARED)
        return find_by_hash(text, needle);
    const char *end = text.ptr + text.len - needle.len + 1;
    for (const char *at = text.ptr; (at = memchr(at, needle.ptr[0], (size_t)(end - at))); at++)
        if (memcmp(at, needle.ptr, needle.len) == 0)
            return at;
    return NULL;
}
#endif

const char *mw_find(mw_str text, mw_str needle)
{
    if (needle.len == 0 || text.len < needle.len)
        return needle.len == 0 ? text.ptr : NULL;
    return find(text, needle);
}

const char *mw_find_nocase(mw_str text, mw_str needle)
{
    if (needle.len == 0)
        return text.ptr;
    char first = mw_to_lower(needle.ptr[0]);
    char last = mw_to_lower(needle.ptr[needle.len - 1]);
    for (size_t i = 0; i + needle.len <= text.len; i++)
        if (mw_to_lower(text.ptr[i]) == first &&
            mw_to_lower(text.ptr[i + needle.len - 1]) == last &&
            mw_str_equal_nocase((mw_str){text.ptr + i, needle.len}, needle))
            return text.ptr + i;
    return NULL;
}

mw_str mw_trim(mw_str text)
{
    while (text.len > 0 && mw_is_space(text.ptr[0]))
        text = mw_str_skip(text, 1);
    while (text.len > 0 && mw_is_space(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

bool mw_split(mw_str *rest, char separator, mw_str *piece)
{
    if (!rest->ptr)
        return false;
    const char *end = memchr(rest->ptr, separator, rest->len);
    *piece = end ? mw_str_between(rest->ptr, end) : *rest;
    *rest = end ? mw_str_skip(*rest, piece->len + 1) : (mw_str){0};
    return true;
}

bool mw_is_listed(mw_str word, const char *list)
{
    mw_str rest = mw_cstr(list);
    for (mw_str item; mw_split(&rest, ' ', &item);)
        if (mw_str_equal(item, word))
            return true;
    return false;
}

bool mw_is_listed_nocase(mw_str word, const char *list)
{
    mw_str rest = mw_cstr(list);
    for (mw_str item; word.len > 0 && mw_split(&rest, ' ', &item);)
        if (mw_str_equal_nocase(item, word))
            return true;
    return false;
}

mw_str mw_span(mw_str text, bool (*is_class)(char), const char *others)
{
    size_t len = 0;
    while (len < text.len &&
           ((is_class && is_class(text.ptr[len])) || mw_is_one_of(text.ptr[len], others)))
        len++;
    return (mw_str){text.ptr, len};
}

size_t mw_prefix_length(mw_str text, const char *const *options)
{
    for (; text.len > 0 && *options; options++)
        if (text.ptr[0] == **options && mw_starts_with(text, *options))
            return strlen(*options);
    return 0;
}

bool mw_next_run(mw_str *rest, const char *others, mw_str *run)
{
    while (rest->len > 0 && !mw_is_alnum(rest->ptr[0]) && !mw_is_one_of(rest->ptr[0], others))
        *rest = mw_str_skip(*rest, 1);
    *run = mw_span(*rest, mw_is_alnum, others);
    *rest = mw_str_skip(*rest, run->len);
    return run->len > 0;
}

bool mw_next_word(mw_str *rest, mw_str *word)
{
    while (rest->len > 0 && !mw_is_alnum(rest->ptr[0]))
        *rest = mw_str_skip(*rest, 1);
    const char *text = rest->ptr;
    size_t len = 0;
    for (; len < rest->len && mw_is_alnum(text[len]); len++) {
        /* A capital starts a word after a small letter (getUser), or before two (HTTPServer). */
        bool before_small =
            len + 2 < rest->len && mw_is_lower(text[len + 1]) && mw_is_lower(text[len + 2]);
        if (len > 0 && mw_is_upper(text[len]) && (mw_is_lower(text[len - 1]) || before_small))
            break;
    }
    *word = (mw_str){text, len};
    *rest = mw_str_skip(*rest, len);
    return len > 0;
}

bool mw_parse_u64(mw_str text, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < text.len; i++)
        if (!mw_is_digit(text.ptr[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, text.ptr[i] - '0', &sum))
            return false;
    if (text.len > 0)
        *value = sum;
    return text.len > 0;
}

bool mw_glob_match(const char *pattern, const char *text)
{
    /* Only the latest star ever needs to take more, so there is no exponential backtracking. */
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == '?' || *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

size_t mw_strv_count(const char *const *strings)
{
    size_t count = 0;
    while (strings && strings[count])
        count++;
    return count;
}

bool mw_strv_has(const char *const *strings, const char *wanted)
{
    for (; strings && *strings; strings++)
        if (mw_equal(*strings, wanted))
            return true;
    return false;
}

bool mw_strv_has_str(const char *const *strings, mw_str wanted)
{
    for (; strings && *strings; strings++)
        if (mw_str_is(wanted, *strings))
            return true;
    return false;
}

bool mw_strv_has_nocase(const char *const *strings, mw_str wanted)
{
    for (; strings && *strings; strings++)
        if (mw_str_equal_nocase(wanted, mw_cstr(*strings)))
            return true;
    return false;
}

bool mw_strv_matches(const char *const *patterns, const char *text)
{
    for (; patterns && *patterns; patterns++)
        if (mw_glob_match(*patterns, text))
            return true;
    return false;
}

size_t mw_edit_distance(mw_str a, mw_str b)
{
    enum {
        LONGEST = 160
    };
    if (a.len > LONGEST || b.len > LONGEST)
        return SIZE_MAX;
    uint8_t rows[3][LONGEST + 1] = {{0}};
    for (size_t j = 0; j <= b.len; j++)
        rows[0][j] = (uint8_t)j;
    for (size_t i = 1; i <= a.len; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i + 2) % 3];
        const uint8_t *two_above = rows[(i + 1) % 3];
        char mine = mw_to_lower(a.ptr[i - 1]);
        row[0] = (uint8_t)i;
        for (size_t j = 1; j <= b.len; j++) {
            char theirs = mw_to_lower(b.ptr[j - 1]);
            int best = MW_MIN(above[j], row[j - 1]) + 1;
            best = MW_MIN(best, above[j - 1] + (mine != theirs));
            if (i > 1 && j > 1 && mine == mw_to_lower(b.ptr[j - 2]) &&
                theirs == mw_to_lower(a.ptr[i - 2]))
                best = MW_MIN(best, two_above[j - 2] + 1);
            row[j] = (uint8_t)best;
        }
    }
    return rows[a.len % 3][b.len];
}

const char *mw_nearest(const char *word, const char *const *candidates)
{
    const char *nearest = NULL;
    size_t to_beat = MW_MAX(strlen(word) / 3, 1) + 1;
    for (; candidates && *candidates; candidates++) {
        size_t distance = mw_edit_distance(mw_cstr(word), mw_cstr(*candidates));
        if (distance < to_beat) {
            nearest = *candidates;
            to_beat = distance;
        }
    }
    return nearest;
}
