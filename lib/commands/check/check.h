/* Defines the result of a check, which its report reads. */
#pragma once

#include "clients/config/config.h"

#include <mcpw/check.h>

struct mcpw_check {
    mw_arena arena;
    mw_findings findings;
    mw_list(mcpw_entry_verdict) verdicts;
    mcpw_check_outcome outcome;
};

MW_DEFINE_AUTO(mcpw_check, mcpw_check_free)

typedef enum mw_rule_trait {
    MW_NEEDS_MACHINE = 1,   /* The same files may break the rule on some machines only. */
    MW_BREAKS_SHAPE = 2,    /* An error makes a client with `drops_file` refuse the file. */
    MW_REPAIR_ADDS_KEY = 4, /* Two such repairs at once could give an entry the same key twice. */
} mw_rule_trait;

bool mw_rule_has(const char *id, mw_rule_trait trait);
