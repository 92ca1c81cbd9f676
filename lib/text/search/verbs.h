/* What the verbs in a tool's name say that it does. */
#pragma once

#include "core/base/str.h"

typedef enum mw_effect {
    MW_READS = 1,
    MW_WRITES = 2,
    MW_DESTROYS = 4,
} mw_effect;

/* The effects of all its verbs, as bits. 0 if it has none that we know. */
unsigned mw_name_effects(mw_str name);
/* A number that the verbs of one meaning share, such as "get" and "fetch". -1 for other words. */
int mw_verb_meaning(mw_str word);

/* A name such as get_merge_status reads, although one of its words could be a writing verb. */
static inline bool mw_effects_change(unsigned effects)
{
    return effects != 0 && !(effects & MW_READS);
}
