/* Holding our caches to an age and a size. */
#pragma once

#include "core/os/context.h"

typedef struct mw_pruning {
    int64_t max_age_s; /* since a file was last written */
    uint64_t max_bytes;
    int64_t interval_s; /* between two prunings of a crowded folder; may be 0 */
    int64_t in_use_s;   /* a younger file goes only at several times `max_bytes`; may be 0 */
} mw_pruning;

/* Remove the regular files that are too old, then the oldest until the rest fit. Best effort. */
void mw_folder_prune(const char *folder, const mw_pruning *rules);

typedef enum mw_cache {
    MW_CACHE_REFS,
    MW_CACHE_LISTS,
    MW_CACHE_RESPONSES,
    MW_CACHE_FILES,
} mw_cache;

enum {
    MW_REF_DAYS = 7,
    MW_CACHE_IN_USE_S = 60 * 60, /* for so long after it was written or renewed */
};

/* Hold a cache to its bounds, after `added_bytes` were put there. */
void mw_cache_prune(const mcpw_context *ctx, mw_cache cache, size_t added_bytes);
/* Make a file young again, if it is there. */
void mw_cache_renew(const char *path);
