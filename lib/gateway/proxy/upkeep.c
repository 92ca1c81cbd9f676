/* Pruning the caches while a proxy runs, and keeping its latest refs out of that. */
#include "gateway/proxy/upkeep.h"

#include "core/os/prune.h"

#include <mcpw/result.h>

enum {
    FIRST_DELAY_MS = 500, /* so that the client's handshake comes first */
    INTERVAL_MS = MW_CACHE_IN_USE_S * 1000 / 2,
};

static void renew_and_prune(mw_timer *timer)
{
    mw_upkeep *self = MW_CONTAINER(timer, mw_upkeep, timer);
    for (size_t i = 0; i < MW_UPKEEP_REFS; i++)
        if (self->refs[i])
            mw_cache_renew(self->refs[i]);
    mcpw_caches_prune(self->ctx);
    mw_timer_start(&self->timer, self->loop, INTERVAL_MS, renew_and_prune);
}

void mw_upkeep_start(mw_upkeep *self, mcpw_loop *loop, const mcpw_context *ctx)
{
    self->loop = loop;
    self->ctx = ctx;
    mw_timer_start(&self->timer, loop, FIRST_DELAY_MS, renew_and_prune);
}

void mw_upkeep_cleanup(mw_upkeep *self)
{
    mw_timer_stop(&self->timer);
    for (size_t i = 0; i < MW_UPKEEP_REFS; i++)
        free(self->refs[i]);
}

void mw_upkeep_add(mw_upkeep *self, const mw_strings *refs)
{
    mw_each(ref, refs) {
        char **slot = &self->refs[self->count++ % MW_UPKEEP_REFS];
        free(*slot);
        *slot = strdup(*ref);
    }
}
