/* What a server offers, and the cache that lets a proxy say so without starting it. */
#pragma once

#include "core/base/digest.h"
#include "core/os/context.h"
#include "core/secret/redact.h"
#include "protocol/client/kinds.h"

#include <mcpw/client.h>

/* Each buffer is empty while its part is unknown. Starts as {0}. */
typedef struct mw_offer {
    mw_buf info;         /* JSON */
    mw_buf capabilities; /* JSON */
    mw_buf instructions;
    /* The array of all tools; for the other kinds, a whole result that has no next page. */
    mw_buf lists[MW_LIST_KINDS];
    mw_digest roots;   /* of what the server was told; empty if it never asked */
    int64_t listed_ms; /* since 1970 */
    /* For each list, when its `ttlMs` runs out; 0 if it has none. */
    int64_t expires_ms[MW_LIST_KINDS];
    int64_t changed_ms; /* when it last showed that no copy can stand in for it, or 0 */
    bool was_outdated;  /* at the last start, its tools differed from the copy */
    bool is_modern;
} mw_offer;

void mw_offer_cleanup(mw_offer *offer);
/* Whether the list is a day old, or past its `ttlMs`. */
bool mw_offer_is_stale(const mw_offer *offer, mcpw_list_kind kind);
/* Whether the list has lately been seen to change at run time, so that no copy is to be trusted. */
bool mw_offer_is_volatile(const mw_offer *offer);

/* All that the offer may depend on, but for the roots. */
typedef struct mw_offer_key {
    const mcpw_context *ctx;
    const mcpw_endpoint *endpoint;
    const char *capabilities; /* the client's */
    const char *client_info;
    mcpw_protocol protocol;
} mw_offer_key;

/* Leaves `offer` empty unless the cache has a usable one. */
void mw_offer_load(mw_offer *offer, const mw_offer_key *key);
/* Returns whether a copy may stand in for the server. A cache that cannot be written only costs
 * time. */
bool mw_offer_save(const mw_offer *offer, const mw_offer_key *key, const mw_secrets *secrets);
void mw_offer_remove(const mw_offer_key *key);
