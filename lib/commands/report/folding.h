/* Folds findings that say the same thing, so that a text report says it once. */
#pragma once

#include "commands/report/finding.h"

/* Each fold holds one finding or more. Folds are in the order of their first findings. */
typedef mw_list(mw_findings *) mw_folds;

/* Findings with equal keys are folded. A finding whose key is NULL stands alone. */
typedef const char *mw_fold_key(mw_page *page, const mcpw_finding *finding);

mw_folds mw_fold(mw_page *page, const mw_findings *findings, mw_fold_key *key_of);

/* Returns a list such as "a, b, c and 4 more", in which no name stands twice. */
const char *mw_fold_names(mw_page *page, const mw_strings *names);

/*
 * Writes a fold as one line, "note: SUMMARY: a, b and 4 more [rule]", and then the hint, which may
 * be NULL. The names are those of mw_finding_subject().
 */
void mw_fold_write(mw_page *page, const mw_findings *fold, const char *summary, const char *hint);
