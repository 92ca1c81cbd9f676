#include "text/tokenizer/estimate.h"

/*
 * Some weights are negative, and an odd text may repeat just those. No token of a model is taken to
 * stand for more than this many of cl100k_base.
 */
#define MOST_IDS_IN_A_TOKEN 10

typedef struct total {
    mw_model model;
    uint8_t last_edge;
    int64_t ids, weight;
} total;

static mcpw_status weigh(void *self, const uint32_t *ids, size_t count)
{
    total *sum = self;
    mw_model model = sum->model;
    uint8_t edge = sum->last_edge;
    int64_t weight = 0;
    for (size_t i = 0; i < count; i++) {
        const mw_token_weights *token = &mw_weights_of_tokens[ids[i]];
        weight += token->of[model] + mw_weights_of_joints[model][edge][token->first_edge];
        edge = token->last_edge;
    }
    sum->last_edge = edge;
    sum->ids += (int64_t)count;
    sum->weight += weight;
    return MCPW_OK;
}

mcpw_status mw_estimate_count(void *self, const char *text, size_t len, uint64_t *tokens)
{
    const mw_estimate *estimate = self;
    total sum = {.model = estimate->model};
    MW_TRY(mw_bpe_encode((void *)estimate->bpe, text, len, weigh, &sum));
    int64_t rounded = (sum.weight + MW_WEIGHT_UNIT / 2) / MW_WEIGHT_UNIT;
    int64_t least = (sum.ids + MOST_IDS_IN_A_TOKEN - 1) / MOST_IDS_IN_A_TOKEN;
    *tokens = (uint64_t)MW_MAX(rounded, least);
    return MCPW_OK;
}
