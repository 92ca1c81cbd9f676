/*
 * Definitions on demand, from a server inside this process for which they are costly to write.
 *
 * Such a server lists whole definitions like any other, unless its client takes its definer. It
 * then lists outlines: tools with their names, hints and words to search, but without a schema.
 */
#pragma once

#include "core/base/arena.h"

/* The member of an outline that names the part of its server to which the tool belongs. */
#define MW_OUTLINE_TOPIC "topic"

typedef struct mw_definer mw_definer;

/* It outlives its server and that server's loop for as long as anything holds it. */
struct mw_definer {
    /*
     * Write the whole definition of a listed tool. MCPW_ERR_UNSUPPORTED says why the tool has none
     * and cannot be called. Without `error`, that goes to the context's log, once for each tool.
     */
    mcpw_status (*define)(mw_str *out, mw_arena *arena, mw_definer *self, const char *name,
                          mcpw_error **error);
    void (*destroy)(mw_definer *self);
    const char *subject; /* what the tools are for, in a few words; may be empty */
    bool is_taken;
    unsigned holders;
};

/* Both accept NULL. */
static inline mw_definer *mw_definer_hold(mw_definer *definer)
{
    if (definer)
        definer->holders++;
    return definer;
}

static inline void mw_definer_release(mw_definer *definer)
{
    if (definer && --definer->holders == 0)
        definer->destroy(definer);
}

MW_DEFINE_AUTO(mw_definer, mw_definer_release)
