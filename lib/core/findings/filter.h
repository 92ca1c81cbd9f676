/* Which findings a caller wants, and how much they weigh. */
#pragma once

#include "core/findings/findings.h"

typedef struct mw_finding_filter {
    mw_rule_at *rule_at;
    const char *const *ignore; /* "RULE" or "RULE:SERVER"; may be NULL */
    bool strict;               /* warnings become errors */
} mw_finding_filter;

/* MCPW_ERR_ARGUMENT, with a suggestion, if `ignore` names a rule that does not exist. */
mcpw_status mw_filter_check(const mw_finding_filter *filter, mcpw_error **error);

/* Add a copy of `finding` to `kept` unless it is ignored. Returns the copy, or NULL. */
const mcpw_finding *mw_filter_add(const mw_finding_filter *filter, mw_arena *arena,
                                  mw_findings *kept, const mcpw_finding *finding);
bool mw_filter_ignores(const mw_finding_filter *filter, const mcpw_finding *finding);
