/* The rules of a check as the public API lists them, and their traits. */
#include "commands/check/check.h"

const mcpw_rule mw_check_rules[] = {
#define RULE(name, id, traits, summary, ...) {name, summary},
#include "core/findings/check_rows.h"
#undef RULE
    {0},
};

static const unsigned rule_traits[] = {
#define RULE(name, id, traits, ...) traits,
#include "core/findings/check_rows.h"
#undef RULE
};

const mcpw_rule *mcpw_check_rule_at(size_t index)
{
    return index < MW_COUNT(rule_traits) ? &mw_check_rules[index] : NULL;
}

bool mw_rule_has(const char *id, mw_rule_trait trait)
{
    for (size_t i = 0; i < MW_COUNT(rule_traits); i++)
        if ((rule_traits[i] & trait) && mw_equal(mw_check_rules[i].id, id))
            return true;
    return false;
}
