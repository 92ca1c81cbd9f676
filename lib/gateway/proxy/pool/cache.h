/* What a server has listed, and the cache that lets a proxy show it without a start. */
#pragma once

#include "core/base/digest.h"
#include "core/os/context.h"
#include "core/secret/redact.h"
#include "protocol/client/client.h"

#include <mcpw/client.h>

/* A server's handshake and lists. Each buffer is empty while its part is unknown. */
typedef struct mw_lists {
    mw_buf info;         /* JSON */
    mw_buf capabilities; /* JSON */
    mw_buf instructions;
    /* The array of all tools; for the other kinds, a whole result that has no next page. */
    mw_buf json[MW_LIST_KINDS];
    mw_digest roots;   /* of what the server was told; empty if it never asked */
    int64_t listed_ms; /* since 1970 */
    /* For each list, when its `ttlMs` runs out; 0 if it has none. */
    int64_t expires_ms[MW_LIST_KINDS];
    int64_t changed_ms; /* when the server last proved unfit for caching, or 0 */
    bool was_outdated;  /* at the last start, its tools differed from the cached ones */
    bool is_modern;
} mw_lists;

void mw_lists_cleanup(mw_lists *lists);
/* Whether the list is a day old, or past its `ttlMs`. */
bool mw_lists_are_stale(const mw_lists *lists, mcpw_list_kind kind);
/* Whether the server has lately changed at run time, so that the cache is not to be trusted. */
bool mw_lists_are_volatile(const mw_lists *lists);

/* Everything that the lists may depend on, except the roots. */
typedef struct mw_list_cache_key {
    const mcpw_context *ctx;
    const mcpw_endpoint *endpoint;
    const char *capabilities; /* the client's */
    const char *client_info;
    mcpw_protocol protocol;
    bool reads_unnamed_files; /* so that no stamp can tell when the lists have changed */
} mw_list_cache_key;

/* Leaves `lists` empty unless the cache has a usable entry. */
void mw_list_cache_load(mw_lists *lists, const mw_list_cache_key *key);
/* Returns whether the entry may replace the running server. Failing to write it is no error. */
bool mw_list_cache_save(const mw_lists *lists, const mw_list_cache_key *key,
                        const mw_secrets *secrets);
void mw_list_cache_remove(const mw_list_cache_key *key);
