/* Writes findings in the formats that CI systems read. */
#pragma once

#include "commands/report/finding.h"

/* Write SARIF 2.1.0, with a description of each rule that `rule_at` gives. */
void mw_sarif_write(mw_page *page, const mw_findings *findings, mw_rule_at *rule_at);
/* Write a workflow command for GitHub Actions on each line. */
void mw_annotations_write(mw_page *page, const mw_findings *findings);
