/* Weighing what a client sends to its model for a set of servers. */
#pragma once

#include "clients/framing.h"
#include "core/base/map.h"
#include "gateway/connect/weight.h"

/*
 * The tokenizers of several models. Each is opened at its first use and counts each distinct text
 * once. A failure is remembered, and all counts are 0 from then on.
 */
typedef struct mw_model_counters {
    mw_arena arena;
    const mcpw_context *ctx;
    const mcpw_tokenizer *chosen;
    mw_list(struct mw_cached_counter *) opened;
    mw_map texts;  /* from each text to its counts */
    mw_map copies; /* the same by the address of our own copy, which then need not be hashed */
} mw_model_counters;

/* `chosen` is the user's tokenizer, which then counts for every model. It may be NULL. */
void mw_model_counters_init(mw_model_counters *counters, const mcpw_context *ctx,
                            const mcpw_tokenizer *chosen);
void mw_model_counters_cleanup(mw_model_counters *counters);
mcpw_status mw_model_counters_status(const mw_model_counters *counters, mcpw_error **error);

typedef struct mw_cost {
    int64_t sent;    /* before the first prompt, in the model's tokenizer */
    int64_t later;   /* the deferred definitions, in the same */
    int64_t upfront; /* `sent` in cl100k_base or the chosen tokenizer, to compare clients by */
    bool deferred;   /* whether the client defers this server, or in a total any server */
} mw_cost;

/* It lives as long as the counters. */
typedef struct mw_client_cost {
    const char *tokenizer;    /* the name of the one that counted `sent` and `later` */
    mw_list(mw_cost) servers; /* in the order of the offers; shorter after a failure */
    mw_cost own;              /* the text and tools that the client adds once it has such servers */
    mw_cost total;
} mw_client_cost;

/*
 * Frames and counts one server's tools while others are still awaited, so that their tree can be
 * freed. The result lives as long as the counters, and is NULL once memory has run out.
 */
const mw_framed_tools *mw_frame_ahead(mw_model_counters *counters, const mw_model *model,
                                      const mw_server_tools *offer);

typedef mw_list(mw_server_tools) mw_client_servers;

/* `offers` are all the servers in one window, since their number and size decide on deferral. */
mw_client_cost mw_weigh_client(mw_model_counters *counters, const mw_model *model,
                               mw_client_servers offers);
