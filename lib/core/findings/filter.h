/* Declares the filter that applies a caller's `ignore` and `strict` options to findings. */
#pragma once

#include "core/findings/findings.h"

typedef struct mw_finding_filter {
    mw_rule_at *rule_at;
    const char *const *ignore; /* "RULE" or "RULE:SERVER"; may be NULL */
    bool strict;               /* Warnings become errors. */
} mw_finding_filter;

/* Fails with MCPW_ERR_ARGUMENT and a suggestion if `ignore` names a rule that does not exist. */
mcpw_status mw_filter_check(const mw_finding_filter *filter, mcpw_error **error);

/* Add a copy of `finding` to `kept` unless it is ignored. Returns the copy, or NULL. */
const mcpw_finding *mw_filter_add(const mw_finding_filter *filter, mw_arena *arena,
                                  mw_findings *kept, const mcpw_finding *finding);
bool mw_filter_ignores(const mw_finding_filter *filter, const mcpw_finding *finding);
