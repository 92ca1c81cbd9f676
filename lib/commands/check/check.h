/* The inside of a check. Its rules, and what they share, are in check/checker.h. */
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

/* Every rule that a check can show, those of the config and its syntax included. Ends in {0}. */
extern const mcpw_rule mw_check_rules[];
/* Whether the same files may give this rule on one machine and not on another. */
bool mw_rule_needs_machine(const char *rule);
/* Whether an error of this rule makes a client with `drops_file` refuse all its entries. */
bool mw_rule_is_about_shape(const char *rule);
