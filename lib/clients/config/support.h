/* The calls of the loader that a client's own hooks may use while a config is being loaded. */
#pragma once

#include "clients/config/config.h"
#include "clients/config/paths.h"

/* Returns the site's file, below `project` for a project's site, or NULL if there is none. */
const char *mw_site_path(mcpw_config *config, const mw_site *site, const char *project);
/* Read a file of a client's own state, without findings. Returns NULL except in discovery. */
const mw_node *mw_read_state(mcpw_config *config, const char *const *paths);
/* Returns `path` as messages show it. */
const char *mw_short_path(mcpw_config *config, const char *path);
/* Whether one run of a client reads both files. */
bool mw_files_apply_together(const mw_config_file *a, const mw_config_file *b);

/*
 * Add the file of a profile. `dormant` says why the client does not read it here, or is NULL. If
 * the client reads it in place of another file, that file's path is `replaced`.
 */
void mw_add_profile(mcpw_config *config, const mw_dialect *dialect, const char *path,
                    const char *dormant, const char *replaced);
/* Returns the NAME=value pairs of a .env file. */
mw_strings mw_env_file_pairs(mw_arena *arena, mw_str text);

/* Returns the fields that all entries of a file share. */
mw_entry mw_entry_model(mcpw_config *config, mw_config_file *file, const mw_dialect *dialect);
/* Add an entry like `model` for `node`. Returns NULL if the caller's filter leaves it out. */
mw_entry *mw_add_entry(mcpw_config *config, const mw_entry *model, const mw_node *node);
/* Give a ready entry another state. An entry that was stopped before keeps its first reason. */
void mw_entry_stop(mcpw_config *config, mw_entry *entry, mcpw_entry_state state, const char *hint,
                   const char *format, ...) MW_PRINTF(5, 6);

/* Whether a folder that a client has recorded is `folder`, or holds it. Links are followed. */
bool mw_folder_is(mcpw_config *config, const char *recorded, const char *folder);
bool mw_folder_holds(mcpw_config *config, const char *recorded, const char *folder);
/* `name` with _ for all but letters, digits, _ and -, as clients name tools. */
const char *mw_cleaned_tool_name(mw_arena *arena, const char *name);
