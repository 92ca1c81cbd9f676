#include "text/tokenizer/estimate.h"

/*
 * Some weights are negative, and an odd text may repeat just those. No token of a model is taken to
 * stand for more than this many of cl100k_base.
 */
#define MOST_IDS_IN_A_TOKEN 10

typedef struct total {
    mw_family model;
    uint32_t last_id, last_edge;
    int64_t ids, weight;
} total;

static mcpw_status weigh(void *self, const uint32_t *ids, size_t count)
{
    const mw_weights *weights = &mw_estimate_weights;
    total *sum = self;
    mw_family model = sum->model;
    size_t last = sum->last_id, edge = sum->last_edge;
    int64_t weight = 0;
    for (size_t i = 0; i < count; i++) {
        const mw_token_weights *token = &weights->tokens[ids[i]];
        weight += token->of[model] + weights->joints[model][edge * MW_EDGES + token->first_edge];
        if (edge >= MW_EDGE_WIDE && token->first_edge >= MW_EDGE_WIDE)
            weight += weights->pairs[model][(last * MW_PAIR_STRIDE + ids[i]) % MW_PAIRS];
        last = ids[i];
        edge = token->last_edge;
    }
    sum->last_id = (uint32_t)last;
    sum->last_edge = (uint32_t)edge;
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
