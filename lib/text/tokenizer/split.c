/*
 * tiktoken's split patterns, written out by hand. Each function takes the rest of the text and
 * quotes the part of the regular expression that it stands for.
 */
#include "text/tokenizer/split.h"

#include "core/base/unicode.h"

#include <utf8proc.h>

/* Kinds of character, as bits. The end of the text is of no kind. */
enum {
    UPPER = 1 << 0,    /* Lu, Lt */
    LOWER = 1 << 1,    /* Ll */
    CASELESS = 1 << 2, /* Lm, Lo */
    MARK = 1 << 3,
    NUMBER = 1 << 4,
    NEWLINE = 1 << 5, /* CR, LF */
    BLANK = 1 << 6,   /* other white space */
    OTHER = 1 << 7,   /* also a byte that is not UTF-8 */

    LETTER = UPPER | LOWER | CASELESS,
    SPACE = NEWLINE | BLANK,
    SYMBOL = MARK | OTHER,   /* [^\s\p{L}\p{N}] */
    PREFIX = SYMBOL | BLANK, /* [^\r\n\p{L}\p{N}] */
    EITHER_CASE = CASELESS | MARK,
};

typedef struct character {
    unsigned kind;
    unsigned len;
} character;

static inline unsigned ascii_kind(char c)
{
    if (mw_is_alpha(c))
        return mw_is_lower(c) ? LOWER : UPPER;
    if (mw_is_space(c))
        return c == '\r' || c == '\n' ? NEWLINE : BLANK;
    return mw_is_digit(c) ? NUMBER : OTHER;
}

static character wide_character(mw_str text)
{
    static const uint8_t kinds[UTF8PROC_CATEGORY_CO + 1] = {
        [UTF8PROC_CATEGORY_LU] = UPPER,    [UTF8PROC_CATEGORY_LT] = UPPER,
        [UTF8PROC_CATEGORY_LL] = LOWER,    [UTF8PROC_CATEGORY_LM] = CASELESS,
        [UTF8PROC_CATEGORY_LO] = CASELESS, [UTF8PROC_CATEGORY_MN] = MARK,
        [UTF8PROC_CATEGORY_MC] = MARK,     [UTF8PROC_CATEGORY_ME] = MARK,
        [UTF8PROC_CATEGORY_ND] = NUMBER,   [UTF8PROC_CATEGORY_NL] = NUMBER,
        [UTF8PROC_CATEGORY_NO] = NUMBER,   [UTF8PROC_CATEGORY_ZS] = BLANK,
        [UTF8PROC_CATEGORY_ZL] = BLANK,    [UTF8PROC_CATEGORY_ZP] = BLANK,
    };
    static const int32_t next_line = 0x85; /* a control, and yet white space */

    mw_str rest = text;
    int32_t code = mw_utf8_next(&rest);
    unsigned kind = code == next_line ? BLANK : kinds[utf8proc_category(code)];
    return (character){kind ? kind : OTHER, (unsigned)(text.len - rest.len)};
}

/* The commonest Chinese, Japanese and Korean letters, of three bytes each, need no look-up. */
static inline bool is_common_caseless(mw_str text)
{
    const uint8_t *bytes = (const uint8_t *)text.ptr;
    if (text.len < 3)
        return false;
    uint32_t utf8 = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
    bool han = utf8 - 0xe4b880 <= 0xe9bea5 - 0xe4b880;      /* U+4E00 to U+9FA5 */
    bool hiragana = utf8 - 0xe38181 <= 0xe38296 - 0xe38181; /* U+3041 to U+3096 */
    bool katakana = utf8 - 0xe382a1 <= 0xe383ba - 0xe382a1; /* U+30A1 to U+30FA */
    bool hangul = utf8 - 0xeab080 <= 0xed9ea3 - 0xeab080;   /* U+AC00 to U+D7A3 */
    return (utf8 & 0xc0c0) == 0x8080 && (han | hiragana | katakana | hangul);
}

__attribute__((always_inline)) static inline character character_at(mw_str text, size_t at)
{
    if (at == text.len)
        return (character){0, 0};
    if ((unsigned char)text.ptr[at] < 0x80)
        return (character){ascii_kind(text.ptr[at]), 1};
    mw_str rest = mw_str_skip(text, at);
    return is_common_caseless(rest) ? (character){CASELESS, 3} : wide_character(rest);
}

static size_t skip_kinds(mw_str text, size_t at, unsigned kinds)
{
    for (character c; (c = character_at(text, at)).kind & kinds;)
        at += c.len;
    return at;
}

static size_t skip_bytes(mw_str text, size_t at, const char *set)
{
    while (at < text.len && mw_is_one_of(text.ptr[at], set))
        at++;
    return at;
}

/* '(?:[sdmt]|ll|ve|re), or 0. Ignoring case, Unicode also takes the long s for an s. */
static size_t contraction(mw_str text, bool any_case)
{
    static const char long_s[] = "\xc5\xbf";
    if (text.len < 2 || text.ptr[0] != '\'')
        return 0;
    char ending[3] = {0};
    for (size_t i = 1; i < MW_MIN(text.len, sizeof ending); i++)
        ending[i - 1] = (char)(any_case ? mw_to_lower(text.ptr[i]) : text.ptr[i]);
    if (mw_is_one_of(ending[0], "sdmt"))
        return 2;
    if (!strcmp(ending, "ll") || !strcmp(ending, "ve") || !strcmp(ending, "re"))
        return 3;
    return any_case && !strcmp(ending, long_s) ? 3 : 0;
}

/* \p{N}{1,3} */
static size_t digits(mw_str text)
{
    size_t at = 0;
    character c;
    for (int count = 0; count < 3 && (c = character_at(text, at)).kind == NUMBER; count++)
        at += c.len;
    return at;
}

/* " ?" and a run of `kinds`, or 0. */
static size_t spaced_run(mw_str text, unsigned kinds)
{
    size_t start = text.ptr[0] == ' ';
    size_t end = skip_kinds(text, start, kinds);
    return end > start ? end : 0;
}

/* Three ways in which a run of white space can end. */
typedef struct spaces {
    size_t all;
    size_t lines;   /* \s*[\r\n], or 0 */
    size_t leading; /* \s+(?!\S)|\s: the last of several goes with what follows */
} spaces;

static spaces measure_spaces(mw_str text)
{
    spaces run = {0};
    for (character c; (c = character_at(text, run.all)).kind & SPACE;) {
        run.leading = run.all;
        run.all += c.len;
        if (c.kind == NEWLINE)
            run.lines = run.all;
    }
    if (run.leading == 0 || run.all == text.len)
        run.leading = run.all;
    return run;
}

/* '(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s */
static size_t r50k_piece(mw_str text)
{
    static const unsigned runs[] = {LETTER, NUMBER, SYMBOL};
    size_t len = contraction(text, false);
    for (size_t i = 0; len == 0 && i < MW_COUNT(runs); i++)
        len = spaced_run(text, runs[i]);
    return len ? len : measure_spaces(text).leading;
}

static size_t cl100k_piece(mw_str text)
{
    /* '(?i:[sdmt]|ll|ve|re) */
    size_t len = contraction(text, true);
    if (len)
        return len;

    /* [^\r\n\p{L}\p{N}]?+\p{L}++ */
    character first = character_at(text, 0);
    size_t word = first.kind & PREFIX ? first.len : 0;
    len = skip_kinds(text, word, LETTER);
    if (len > word)
        return len;

    if (first.kind == NUMBER)
        return digits(text);

    /* " ?[^\s\p{L}\p{N}]++[\r\n]*+" */
    len = spaced_run(text, SYMBOL);
    if (len)
        return skip_bytes(text, len, "\r\n");

    /* \s++$|\s*[\r\n]|\s+(?!\S)|\s */
    spaces run = measure_spaces(text);
    return run.lines && run.all < text.len ? run.lines : run.leading;
}

/* U*L+|U+L*, where U is [\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}] and L is [\p{Ll}\p{Lm}\p{Lo}\p{M}]. */
static size_t skip_cased_word(mw_str text, size_t at)
{
    size_t backtrack = 0;
    character c;
    while ((c = character_at(text, at)).kind & (UPPER | EITHER_CASE)) {
        at += c.len;
        if (c.kind & EITHER_CASE)
            backtrack = at;
    }
    if (c.kind == LOWER)
        return skip_kinds(text, at, LOWER | EITHER_CASE);
    return backtrack ? backtrack : at;
}

static size_t o200k_piece(mw_str text)
{
    /* [^\r\n\p{L}\p{N}]?, a word and a contraction. A mark does better as a word than as prefix. */
    character first = character_at(text, 0);
    size_t word = first.kind & PREFIX & ~MARK ? first.len : 0;
    size_t len = skip_cased_word(text, word);
    if (len > word)
        return len + contraction(mw_str_skip(text, len), true);

    if (first.kind == NUMBER)
        return digits(text);

    /* " ?[^\s\p{L}\p{N}]+[\r\n/]*" */
    len = spaced_run(text, SYMBOL);
    if (len)
        return skip_bytes(text, len, "\r\n/");

    /* \s*[\r\n]+|\s+(?!\S)|\s+ */
    spaces run = measure_spaces(text);
    return run.lines ? run.lines : run.leading;
}

size_t mw_split_piece(mw_pattern pattern, mw_str text)
{
    static size_t (*const splitters[])(mw_str) = {
        [MW_PATTERN_R50K] = r50k_piece,
        [MW_PATTERN_CL100K] = cl100k_piece,
        [MW_PATTERN_O200K] = o200k_piece,
    };
    return splitters[pattern](text);
}
