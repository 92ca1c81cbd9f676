/*
 * Describes each token by numbered features, and adds their fitted weights up while the library is
 * built. After any change to the features, run scripts/fit_estimates.py again.
 */
#include "text/tokenizer/estimate_tables.h"

#include "text/tokenizer/estimate.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

/* What a token of ASCII is made of. Any other token has the kind of its script, after these. */
enum {
    KIND_LOWER,
    KIND_CAPITALISED,
    KIND_UPPER,
    KIND_MIXED_CASE,
    KIND_DIGITS,
    KIND_SPACES,
    KIND_OTHER_BLANKS,
    KIND_SYMBOLS,
    KIND_SYMBOLS_AND_LINE_END,
    KIND_ONE_SYMBOL_REPEATED,
    ASCII_KINDS,
};

/* The first byte of a character tells its script well enough. These are the lowest of each. */
static const uint8_t scripts[] = {
    0x80, /* only the end of a character */
    0xc2, /* signs of Latin-1 */
    0xc3, /* letters of Latin-1 */
    0xc4, /* other Latin letters */
    0xce, /* Greek */
    0xd0, /* Cyrillic */
    0xd4, /* Armenian and Hebrew */
    0xd8, /* Arabic */
    0xe0, /* the scripts of India, and Thai */
    0xe1, /* Georgian, Khmer, Vietnamese letters and others */
    0xe2, /* punctuation, arrows and boxes */
    0xe3, /* kana */
    0xe4, /* Han */
    0xea, /* Hangul */
    0xee, /* full-width forms */
    0xf0, /* emoji */
};

enum {
    STARTS_WITH_SPACE,
    STARTS_WITH_SYMBOL,
    STARTS_OTHERWISE,
    STARTS
};

/* The lowest value of each band. A higher rank is a rarer token, which a model splits sooner. */
static const uint32_t lengths[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 17, 24, 33, 49, 65};
static const uint32_t ranks[] = {0, 1000, 2500, 5000, 10000, 20000, 35000, 60000};

/* Where each group of features starts. */
enum {
    KINDS = ASCII_KINDS + MW_COUNT(scripts),
    BY_JOINT = 0,
    BY_START = BY_JOINT + MW_EDGES * MW_EDGES,
    BY_LENGTH = BY_START + KINDS * STARTS,
    BY_RANK = BY_LENGTH + KINDS * MW_COUNT(lengths),
    /* Only the most telling of the features from here on get a weight. */
    BY_PAIR = BY_RANK + KINDS * MW_COUNT(ranks),
    BY_TOKEN = BY_PAIR + MW_PAIRS,
};

typedef struct features {
    uint32_t numbers[4];
    mw_edge first, last;
} features;

/* In order of `feature`. One that is not listed weighs nothing. */
static const struct fitted {
    uint32_t feature;
    int16_t weights[MW_FAMILIES];
} fitted[] = {
#include "text/tokenizer/estimate_weights.inc"
};

static mw_edge edge_of(uint8_t byte)
{
    if (byte >= 0x80)
        return byte < 0xc0   ? MW_EDGE_CONTINUATION
               : byte < 0xe0 ? MW_EDGE_FIRST_OF_TWO
                             : MW_EDGE_FIRST_OF_MORE;
    if (isalnum(byte))
        return isdigit(byte) ? MW_EDGE_DIGIT : isupper(byte) ? MW_EDGE_UPPER : MW_EDGE_LOWER;
    if (ispunct(byte))
        return byte == '"' ? MW_EDGE_QUOTE : MW_EDGE_SYMBOL;
    return byte == ' ' ? MW_EDGE_SPACE : MW_EDGE_CONTROL;
}

static uint32_t script_of(uint8_t byte)
{
    uint32_t script = MW_COUNT(scripts) - 1;
    while (scripts[script] > byte)
        script--;
    return script;
}

static uint32_t kind_of(const uint8_t *bytes, size_t len)
{
    size_t seen[MW_EDGES] = {0};
    uint8_t highest = 0;
    bool capitalised = false;
    for (size_t i = 0; i < len; i++) {
        capitalised |= isupper(bytes[i]) && !seen[MW_EDGE_LOWER];
        seen[edge_of(bytes[i])]++;
        highest = MW_MAX(highest, bytes[i]);
    }
    if (highest >= scripts[0])
        return ASCII_KINDS + script_of(highest);
    if (seen[MW_EDGE_LOWER] && seen[MW_EDGE_UPPER])
        return capitalised && seen[MW_EDGE_UPPER] == 1 ? KIND_CAPITALISED : KIND_MIXED_CASE;
    if (seen[MW_EDGE_LOWER] || seen[MW_EDGE_UPPER])
        return seen[MW_EDGE_LOWER] ? KIND_LOWER : KIND_UPPER;
    if (seen[MW_EDGE_DIGIT])
        return KIND_DIGITS;
    if (seen[MW_EDGE_SPACE] + seen[MW_EDGE_CONTROL] == len)
        return seen[MW_EDGE_CONTROL] ? KIND_OTHER_BLANKS : KIND_SPACES;
    /* A rule of dashes may have other bytes at its ends, such as a space or a line end. */
    if (len > 4 && memcmp(bytes + 1, bytes + 2, len - 3) == 0)
        return KIND_ONE_SYMBOL_REPEATED;
    return seen[MW_EDGE_CONTROL] ? KIND_SYMBOLS_AND_LINE_END : KIND_SYMBOLS;
}

/* The feature of a kind of token in a `group` that has one for each kind and band. */
static uint32_t banded(uint32_t group, uint32_t kind, const uint32_t *bands, uint32_t count,
                       size_t value)
{
    uint32_t band = count - 1;
    while (bands[band] > value)
        band--;
    return group + kind * count + band;
}

static features features_of(const mw_token *token)
{
    const uint8_t *bytes = (const uint8_t *)token->bytes.ptr;
    size_t len = token->bytes.len;
    uint32_t kind = kind_of(bytes, len);
    uint32_t start = bytes[0] == ' '     ? STARTS_WITH_SPACE
                     : ispunct(bytes[0]) ? STARTS_WITH_SYMBOL
                                         : STARTS_OTHERWISE;
    return (features){
        .numbers = {BY_START + kind * STARTS + start,
                    banded(BY_LENGTH, kind, lengths, MW_COUNT(lengths), len),
                    banded(BY_RANK, kind, ranks, MW_COUNT(ranks), token->rank),
                    BY_TOKEN + token->rank},
        .first = edge_of(bytes[0]),
        .last = edge_of(bytes[len - 1]),
    };
}

static int compare_features(const void *feature, const void *row)
{
    return MW_ORDER(*(const uint32_t *)feature, ((const struct fitted *)row)->feature);
}

static int weight_of(uint32_t feature, mw_family model)
{
    const struct fitted *row =
        bsearch(&feature, fitted, MW_COUNT(fitted), sizeof *fitted, compare_features);
    return row ? row->weights[model] : 0;
}

static void write_token(FILE *file, const mw_token *token)
{
    features found = features_of(token);
    (void)fprintf(file, "[%" PRIu32 "] = {{", token->rank);
    for (mw_family model = 0; model < MW_FAMILIES; model++) {
        /* The fit is of what a token takes beyond one. */
        int weight = MW_WEIGHT_UNIT;
        for (size_t i = 0; i < MW_COUNT(found.numbers); i++)
            weight += weight_of(found.numbers[i], model);
        (void)fprintf(file, "%d,", weight);
    }
    (void)fprintf(file, "}, %u, %u},\n", found.first, found.last);
}

/* The weights of `count` features from `first` on, as the member `name`. */
static void write_member(FILE *file, const char *name, uint32_t first, uint32_t count)
{
    for (mw_family model = 0; model < MW_FAMILIES; model++) {
        (void)fprintf(file, ".%s[%u] = {", name, model);
        for (uint32_t i = 0; i < count; i++)
            (void)fprintf(file, "%d,\n", weight_of(first + i, model));
        (void)fputs("},\n", file);
    }
}

void mw_estimate_write_weights(FILE *file, const mw_token_list *tokens)
{
    (void)fputs("/* Generated from estimate_weights.inc. */\n"
                "#include \"text/tokenizer/estimate.h\"\n"
                "const mw_weights mw_estimate_weights = {.tokens = {\n",
                file);
    mw_each(token, tokens)
        write_token(file, token);
    (void)fputs("},\n", file);
    write_member(file, "joints", BY_JOINT, MW_EDGES * MW_EDGES);
    write_member(file, "pairs", BY_PAIR, MW_PAIRS);
    (void)fputs("};\n", file);
}

void mw_estimate_write_features(FILE *file, const mw_token_list *tokens)
{
    (void)fprintf(file,
                  "{\"unit\": %d, \"edges\": %d, \"wide_edge\": %d, \"by_joint\": %d, "
                  "\"pairs\": %u, \"pair_stride\": %u, \"by_pair\": %d",
                  MW_WEIGHT_UNIT, MW_EDGES, MW_EDGE_WIDE, BY_JOINT, MW_PAIRS, MW_PAIR_STRIDE,
                  BY_PAIR);
    mw_each(token, tokens) {
        features found = features_of(token);
        (void)fprintf(file, ",\n\"%" PRIu32 "\": [%u, %u", token->rank, found.first, found.last);
        for (size_t i = 0; i < MW_COUNT(found.numbers); i++)
            (void)fprintf(file, ", %" PRIu32, found.numbers[i]);
        (void)fputs("]", file);
    }
    (void)fputs("}\n", file);
}
