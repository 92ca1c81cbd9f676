/* The stages of a plan that switches off servers and hides tools which were never used. */
#pragma once

#include "commands/slim/changes.h"
#include "commands/usage/usage.h"

enum {
    /* Less than this says little about what somebody needs now and then. */
    MW_ENOUGH_CONVERSATIONS = 20,
    MW_ENOUGH_DAYS = 7,
};

/* prune.c */

/* Decide on all rows. `usage` is NULL if reading it failed. */
mcpw_status mw_prune_plan(mcpw_slim *slim, const mcpw_usage *usage, mcpw_error **error);
/* Fills `files` anew. A file that cannot be changed fails only its rows. */
mcpw_status mw_prune_files(mcpw_slim *slim, mcpw_error **error);

/* prune_evidence.c */

/* Notes the row's evidence. Returns why it is too little, or NULL. */
const char *mw_prune_weigh_evidence(mcpw_slim *slim, const mcpw_usage *usage, mw_slim_row *row);
/* Whether a tool has been there for too short a time, although its server has not. */
bool mw_prune_is_new_tool(mcpw_slim *slim, const mcpw_usage *usage, const mw_slim_row *row,
                          const char *tool);

/* prune_switches.c */

/* Add the changes that do the row's action. Returns why there can be none, or NULL. */
const char *mw_prune_switch(mcpw_slim *slim, mw_slim_row *row, mw_setting_changes *changes);
/* Whether an earlier run switched off the row's server, or hid `tool` if that is not NULL. */
bool mw_prune_did(mcpw_slim *slim, const mw_setting_changes *record, const mw_slim_row *row,
                  const char *tool);
