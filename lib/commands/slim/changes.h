/* Changes to clients' settings that leave no mark of ours, so that undo needs a record of them. */
#pragma once

#include "commands/slim/slim.h"
#include "core/doc/amend.h"

typedef struct mw_setting_change {
    const char *file; /* A missing file is made, as JSON. */
    const char *client;
    const char *server;
    const char *entry_file;    /* Naming this file to undo selects the change too. */
    const char *const *hidden; /* The tools that it hides, under their own names. */
    mw_amendment amendment;
    bool made_file;
    bool is_grant;    /* It allows read_ref for a wrapped entry, and switches nothing off. */
    mw_slim_row *row; /* This fails if the change does. It is NULL in a record. */
} mw_setting_change;

/* Add the diffs to the plan's files. When applying, also record the changes and make them. */
mcpw_status mw_changes_make(mcpw_slim *slim, const mw_setting_changes *changes, mcpw_error **error);
/* Take back the selected changes in the same way, and add a row for each of their servers. */
mcpw_status mw_changes_undo(mcpw_slim *slim, mcpw_error **error);
/* The changes that were made and not undone, oldest first. */
mcpw_status mw_changes_read(mw_setting_changes *out, mcpw_slim *slim, mcpw_error **error);
