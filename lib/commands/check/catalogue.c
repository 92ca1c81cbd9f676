/* Lists the rules of a check for the public API, and looks up their traits. */
#include "commands/check/check.h"

static const struct {
    mcpw_rule base;
    unsigned traits;
} rules[] = {
#define RULE(name, id, traits, step, summary) {{name, summary}, traits},
#include "core/findings/check_rows.h"
};

const mcpw_rule *mcpw_check_rule_at(size_t index)
{
    return index < MW_COUNT(rules) ? &rules[index].base : NULL;
}

bool mw_rule_has(const char *id, mw_rule_trait trait)
{
    for (size_t i = 0; i < MW_COUNT(rules); i++)
        if ((rules[i].traits & trait) && mw_equal(rules[i].base.id, id))
            return true;
    return false;
}
