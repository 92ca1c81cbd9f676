/*
 * Estimates for models whose vocabulary we do not have. The text is encoded with cl100k_base. Each
 * token adds its weight, and so does each joint, where one token ends and the next begins.
 */
#pragma once

#include "text/tokenizer/bpe.h"

typedef enum mw_model {
    MW_MODEL_CLAUDE,
    MW_MODEL_CLAUDE_3,
    MW_MODEL_GEMINI,
    MW_MODELS
} mw_model;

/* The weight of one token of the model. */
#define MW_WEIGHT_UNIT 100
/* How many kinds of byte a joint tells apart. */
#define MW_EDGES 10

typedef struct mw_token_weights {
    int16_t of[MW_MODELS];
    uint8_t first_edge, last_edge;
} mw_token_weights;

/* As estimate_tables.c wrote them. The first is indexed by rank. */
extern const mw_token_weights mw_weights_of_tokens[];
extern const size_t mw_weights_of_tokens_size;
extern const int16_t mw_weights_of_joints[MW_MODELS][MW_EDGES][MW_EDGES];

typedef struct mw_estimate {
    const mw_bpe *bpe; /* cl100k_base */
    mw_model model;
    const char *note; /* what reports call it */
} mw_estimate;

/* The `count` of a tokenizer whose `self` is an mw_estimate, which it only reads. */
mcpw_status mw_estimate_count(void *self, const char *text, size_t len, uint64_t *tokens);
