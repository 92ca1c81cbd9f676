/*
 * Estimates for models whose vocabulary we do not have. The text is encoded with cl100k_base. Each
 * token adds its weight, and so does each joint, where one token ends and the next begins.
 */
#pragma once

#include "text/tokenizer/bpe.h"

/* The models of one family share a vocabulary. */
typedef enum mw_family {
    MW_FAMILY_CLAUDE,
    MW_FAMILY_CLAUDE_3,
    MW_FAMILY_GEMINI,
    MW_FAMILIES
} mw_family;

/* The weight of one token of the model. */
#define MW_WEIGHT_UNIT 100
#define MW_CL100K_TOKENS 100256

/* The byte on one side of a joint. A text starts as a line does, after edge 0. */
typedef enum mw_edge {
    MW_EDGE_CONTROL,
    MW_EDGE_SPACE,
    MW_EDGE_LOWER,
    MW_EDGE_UPPER,
    MW_EDGE_DIGIT,
    MW_EDGE_QUOTE,
    MW_EDGE_SYMBOL,
    MW_EDGE_WIDE, /* The edges from here on are not ASCII. */
    MW_EDGE_CONTINUATION = MW_EDGE_WIDE,
    MW_EDGE_FIRST_OF_TWO,
    MW_EDGE_FIRST_OF_MORE,
    MW_EDGES,
} mw_edge;

/*
 * cl100k_base splits most Chinese words, which a model may know whole. So two tokens whose joint is
 * wide on both sides also have a weight as a pair, which is found by a hash.
 */
#define MW_PAIRS 65536U
#define MW_PAIR_STRIDE 40503U

typedef struct mw_token_weights {
    int16_t of[MW_FAMILIES];
    uint8_t first_edge, last_edge;
} mw_token_weights;

typedef struct mw_weights {
    mw_token_weights tokens[MW_CL100K_TOKENS];
    int16_t joints[MW_FAMILIES][MW_EDGES * MW_EDGES];
    int16_t pairs[MW_FAMILIES][MW_PAIRS];
} mw_weights;

/* As estimate_tables.c wrote them. */
extern const mw_weights mw_estimate_weights;

typedef struct mw_estimate {
    const mw_bpe *bpe; /* cl100k_base */
    mw_family model;
    const char *note; /* what reports call it */
} mw_estimate;

/* The `count` of a tokenizer whose `self` is an mw_estimate, which it only reads. */
mcpw_status mw_estimate_count(void *self, const char *text, size_t len, uint64_t *tokens);
