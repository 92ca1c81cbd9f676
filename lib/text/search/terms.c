/* Splitting, folding and stemming. The costly steps are taken once for each distinct word. */
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/os/library.h"
#include "text/search/internal.h"

#include <libstemmer.h>
#include <utf8proc.h>

enum {
    LONGEST_STEMMED = 64,
    LONGEST_FOLDING = 18, /* of one character, in all of Unicode */
};

#define PLAIN (UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_STRIPMARK | UTF8PROC_IGNORE)

static struct {
    __typeof__(sb_stemmer_new) *create;
    __typeof__(sb_stemmer_delete) *destroy;
    __typeof__(sb_stemmer_stem) *stem;
    __typeof__(sb_stemmer_length) *length;
} snowball;

static const mw_import imports[] = {
    MW_IMPORT(MW_LINKS_STEMMER, snowball.create, sb_stemmer_new),
    MW_IMPORT(MW_LINKS_STEMMER, snowball.destroy, sb_stemmer_delete),
    MW_IMPORT(MW_LINKS_STEMMER, snowball.stem, sb_stemmer_stem),
    MW_IMPORT(MW_LINKS_STEMMER, snowball.length, sb_stemmer_length),
};
/* Debian gives the library a name of its own. */
static const char *const files[] =
    MW_LIBRARY_FILES("libstemmer.dylib", "libstemmer.so.0d", "libstemmer.so.0", "libstemmer.so.2",
                     "libstemmer.so.3", "libstemmer.so");
static mw_library library = {.files = files, .imports = imports, .import_count = MW_COUNT(imports)};

mcpw_status mw_search_load(mcpw_error **error)
{
    if (mw_library_load(&library))
        return MCPW_OK;
    return mw_fail(error, MCPW_ERR_UNSUPPORTED,
                   "searching needs libstemmer, which cannot be loaded");
}

void mw_lexicon_cleanup(mw_lexicon *lexicon)
{
    if (lexicon->stemmer)
        snowball.destroy(lexicon->stemmer);
}

/* Ideographs and Hangul syllables: most of CJK text, and in no need of folding. */
static bool is_plain_cjk(int32_t code)
{
    return (code >= 0x3400 && code <= 0x9fff) || (code >= 0xac00 && code <= 0xd7a3) ||
           (code >= 0x20000 && code <= 0x2ebef);
}

static bool is_cjk(int32_t code)
{
    bool is_kana = code >= 0x3041 && code <= 0x30ff && code != 0x30fb;
    return is_kana || is_plain_cjk(code);
}

static bool is_letter_or_digit(int32_t code)
{
    utf8proc_category_t category = utf8proc_category(code);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

static bool is_ascii(mw_str text)
{
    return mw_utf8_length(text) == text.len;
}

static mw_str fold(mw_arena *arena, mw_str text, utf8proc_option_t options)
{
    mw_auto(mw_buf) folded = {0};
    while (text.len > 0) {
        int32_t code = mw_utf8_next(&text);
        int32_t parts[LONGEST_FOLDING] = {code == MW_NOT_UTF8 ? ' ' : code};
        utf8proc_ssize_t count = 1;
        if (!is_plain_cjk(code))
            count = utf8proc_decompose_char(parts[0], parts, LONGEST_FOLDING, options, NULL);
        for (utf8proc_ssize_t i = 0; i < MW_MIN(count, LONGEST_FOLDING); i++) {
            char bytes[4];
            mw_buf_add(&folded, (mw_str){bytes, mw_utf8_encode(parts[i], bytes)});
        }
    }
    return mw_buf_keep(arena, &folded);
}

/* The stemmer leaves the plurals of abbreviations alone: "prs", "msgs". */
static bool is_plural_abbreviation(mw_str word)
{
    return word.len > 2 && word.len < 7 && mw_ends_with(word, "s") && !mw_ends_with(word, "ss") &&
           !strpbrk(word.ptr, "aeiouy");
}

static mw_str stem_of(mw_lexicon *lexicon, mw_str word)
{
    if (word.len > LONGEST_STEMMED || !is_ascii(word))
        return word;
    if (is_plural_abbreviation(word))
        return (mw_str){word.ptr, word.len - 1};
    if (!lexicon->stemmer)
        lexicon->stemmer = snowball.create("english", NULL);
    const sb_symbol *stem =
        lexicon->stemmer
            ? snowball.stem(lexicon->stemmer, (const sb_symbol *)word.ptr, (int)word.len)
            : NULL;
    if (!stem) {
        lexicon->arena->failed = true;
        return word;
    }
    size_t len = (size_t)snowball.length(lexicon->stemmer);
    return mw_str_dup(lexicon->arena, (mw_str){(const char *)stem, len});
}

/* NULL if the arena has failed. */
static mw_term *intern(mw_lexicon *lexicon, mw_str stem)
{
    mw_term *term = mw_map_get(&lexicon->by_stem, stem);
    if (term)
        return term;
    term = mw_new(lexicon->arena, mw_term);
    mw_push(lexicon->arena, &lexicon->terms, term);
    if (!term || lexicon->arena->failed)
        return NULL;
    *term = (mw_term){.id = (uint32_t)lexicon->terms.count - 1, .stem = stem};
    mw_map_put(lexicon->arena, &lexicon->by_stem, stem, term);
    return term;
}

static void add_word(mw_lexicon *lexicon, mw_str word)
{
    word = fold(lexicon->arena, word, PLAIN | UTF8PROC_CASEFOLD);
    mw_term *term = mw_map_get(&lexicon->by_spelling, word);
    if (!term) {
        term = intern(lexicon, stem_of(lexicon, word));
        if (!term)
            return;
        mw_map_put(lexicon->arena, &lexicon->by_spelling, word, term);
        mw_push(lexicon->arena, &lexicon->spellings, (mw_word_form){word, term->id});
    }
    mw_push(lexicon->arena, &lexicon->pending, term->id);
}

/* These scripts have no spaces, so each two neighbours are a term; so is a lone character. */
static void add_bigrams(mw_lexicon *lexicon, mw_str run)
{
    const char *start = run.ptr;
    mw_utf8_next(&run);
    do {
        const char *second = run.ptr;
        if (run.len > 0)
            mw_utf8_next(&run);
        mw_term *term = intern(lexicon, mw_str_between(start, run.ptr));
        if (!term)
            return;
        term->is_cjk = true;
        mw_push(lexicon->arena, &lexicon->pending, term->id);
        start = second;
    } while (run.len > 0);
}

typedef enum script {
    SEPARATOR,
    ALPHABET,
    CJK,
} script;

static script take_character(mw_str *text)
{
    int32_t code = mw_utf8_next(text);
    if (is_cjk(code))
        return CJK;
    return is_letter_or_digit(code) ? ALPHABET : SEPARATOR;
}

static void add_new_token(mw_lexicon *lexicon, mw_str token)
{
    mw_str rest = is_ascii(token) && !mw_utf8_find_invalid(token)
                      ? token
                      : fold(lexicon->arena, token, PLAIN);
    while (rest.len > 0) {
        const char *start = rest.ptr;
        script kind = take_character(&rest);
        for (mw_str ahead = rest; ahead.len > 0 && take_character(&ahead) == kind;)
            rest = ahead;
        mw_str run = mw_str_between(start, rest.ptr);
        if (kind == CJK)
            add_bigrams(lexicon, run);
        else if (kind == ALPHABET && !is_ascii(run))
            add_word(lexicon, run);
        else if (kind == ALPHABET)
            for (mw_str word; mw_next_word(&run, &word);)
                add_word(lexicon, word);
    }
}

/* A lasting copy of the pending terms from `start` on. */
static mw_phrase keep(mw_lexicon *lexicon, size_t start)
{
    size_t count = lexicon->pending.count - start;
    uint32_t *ids = count > 0 ? mw_new_array(lexicon->arena, uint32_t, count) : NULL;
    if (!ids)
        return (mw_phrase){0};
    memcpy(ids, lexicon->pending.items + start, count * sizeof *ids);
    return (mw_phrase){ids, count};
}

static void add_token(mw_lexicon *lexicon, mw_str token)
{
    const mw_phrase *known = mw_map_get(&lexicon->by_token, token);
    if (known) {
        for (size_t i = 0; i < known->count; i++)
            mw_push(lexicon->arena, &lexicon->pending, known->items[i]);
        return;
    }
    size_t start = lexicon->pending.count;
    /* Keys that lie together stay in the cache, which those all over the text would not. */
    token = mw_str_dup(lexicon->arena, token);
    add_new_token(lexicon, token);
    mw_phrase *phrase = mw_new(lexicon->arena, mw_phrase);
    if (!phrase)
        return;
    *phrase = keep(lexicon, start);
    mw_map_put(lexicon->arena, &lexicon->by_token, token, phrase);
}

/* Without branches, which would be guessed wrong all the time. */
static bool is_token_byte(char c)
{
    uint8_t byte = (uint8_t)c;
    return ((uint8_t)((byte | 0x20) - 'a') < 26) + ((uint8_t)(byte - '0') < 10) + (byte >> 7);
}

void mw_lexicon_read(mw_lexicon *lexicon, mw_str text)
{
    for (size_t at = 0; at < text.len; at++) {
        size_t start = at;
        while (at < text.len && is_token_byte(text.ptr[at]))
            at++;
        if (at > start)
            add_token(lexicon, (mw_str){text.ptr + start, at - start});
    }
}

mw_phrase mw_lexicon_take(mw_lexicon *lexicon)
{
    mw_phrase phrase = keep(lexicon, 0);
    lexicon->pending.count = 0;
    return phrase;
}

mw_phrase mw_lexicon_phrase(mw_lexicon *lexicon, mw_str text)
{
    mw_lexicon_read(lexicon, text);
    return mw_lexicon_take(lexicon);
}

mw_phrase mw_lexicon_plurals(mw_lexicon *lexicon, mw_str text)
{
    for (mw_str word; mw_next_word(&text, &word);)
        if (word.len > 2 && word.ptr[word.len - 1] == 's' &&
            !mw_is_one_of(word.ptr[word.len - 2], "isu"))
            add_token(lexicon, word);
    return mw_lexicon_take(lexicon);
}

bool mw_name_has(mw_phrase name, uint32_t id)
{
    for (size_t i = 0; i < MW_MIN(name.count, MW_NAME_TERMS); i++)
        if (name.items[i] == id)
            return true;
    return false;
}
