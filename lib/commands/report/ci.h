/* Findings in the formats that CI systems read. */
#pragma once

#include "commands/report/finding.h"

/* SARIF 2.1.0. `rules` ends in {0}. */
void mw_sarif_write(mw_page *page, const mw_findings *findings, mw_rule_at *rule_at);
/* Workflow commands for GitHub Actions, one a line. */
void mw_annotations_write(mw_page *page, const mw_findings *findings);
