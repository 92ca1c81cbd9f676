/*
 * Finds the tools that clients' permission rules and hooks name. Such a rule would miss a call made
 * through `call_tool`, so the proxy lists these tools under their own names. A rule for a whole
 * server names no tool, since it catches `call_tool` too, unless it goes on to inspect the name or
 * the input. When we cannot tell, a tool counts as named.
 */
#pragma once

#include "clients/config/config.h"
#include "clients/config/paths.h"
#include "core/base/map.h"

typedef struct mw_permissions mw_permissions;

/*
 * Read the rules that a proxy finds. `entry` is the name under which clients know the proxy; if it
 * is NULL, any name counts. Only memory can fail, and the arena records that.
 */
const mw_permissions *mw_permissions_read(mw_arena *arena, const mcpw_context *ctx,
                                          const char *entry);

/* Keeps parsed files, so that the rules of many entries cost one read of each. Set `arena` only. */
typedef struct mw_permission_files {
    mw_arena *arena;
    mw_map by_path;
} mw_permission_files;

/* Read the rules of a proxy that runs with other variables or in another folder. */
const mw_permissions *mw_permissions_read_for(mw_arena *arena, mw_permission_files *files,
                                              mw_process_view proxy, const char *entry);
/* Returns the file whose rule or hook names `tool`, as the proxy lists it; or NULL. */
const char *mw_permissions_naming(const mw_permissions *permissions, const char *tool);
/* Do the same, but only among the files that `client` has in a project. */
const char *mw_permissions_naming_in_project(const mw_permissions *permissions, const char *client,
                                             const char *tool);
/* Do the same among all the files of `client`. */
const char *mw_permissions_naming_for(const mw_permissions *permissions, const char *client,
                                      const char *tool);
/* Returns a file that names every tool, or NULL. `why` completes "FILE has ...". */
const char *mw_permissions_naming_all(const mw_permissions *permissions, const char **why);

/* Returns a variable that leads us to a client's rules but that `proxy` lacks, or NULL. */
const char *mw_permissions_lost_variable(mw_arena *arena, const mw_dialect *dialect,
                                         mw_process_view proxy);

/* Returns a file in which the entry's client allows or denies servers by their command, or NULL. */
const char *mw_command_list_for(mw_arena *arena, const mcpw_context *ctx, const mw_entry *entry);

/* Whether the client would show a tool that the proxy adds to the entry's own. */
bool mw_client_shows(mw_arena *arena, const mcpw_context *ctx, const mw_entry *entry,
                     const char *tool);

/* Whether `text` has the tool's name as a word, on its own or after a client's prefix. */
bool mw_text_names_tool(mw_str text, const char *tool);
