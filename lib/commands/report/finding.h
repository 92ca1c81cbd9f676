/* Writes a finding, for the reports that are made of findings. */
#pragma once

#include "commands/report/page.h"
#include "core/doc/value.h"
#include "core/findings/findings.h"

/* The index is an mcpw_severity. */
extern const char *const mw_severity_names[];

/* Write as a compiler would: the place, the cause, the source line with a caret, and the hint. */
void mw_finding_write(mw_page *page, const mcpw_finding *finding);
json_t *mw_findings_value(const mw_findings *findings);
/* "server" or "server.tool"; NULL for a finding about a whole file. */
const char *mw_finding_subject(mw_page *page, const mcpw_finding *finding);
/* Returns an object with the "name", "client" and "project" of an entry. */
json_t *mw_entry_name_value(const mcpw_entry *entry);
/* Add "file", "line" and "column" of a location, if there is one. */
void mw_location_add(json_t **object, const mcpw_location *location);

/* ci.c: write SARIF 2.1.0, with a description of each rule that `rule_at` gives. */
void mw_sarif_write(mw_page *page, const mw_findings *findings, mw_rule_at *rule_at);
/* ci.c: write a workflow command for GitHub Actions on each line. */
void mw_annotations_write(mw_page *page, const mw_findings *findings);
