/* From "SERVER" or "SERVER.TOOL" to an entry and a tool. */
#pragma once

#include "gateway/tools/unwrapped.h"
#include "protocol/rpc/definer.h"

#include <mcpw/client.h>

typedef struct mw_target {
    const mw_entry *entry; /* ready */
    const char *tool;      /* inside the name; NULL if that names only a server */
} mw_target;

mcpw_status mw_target_find(mw_target *target, const mcpw_config *config, const char *name,
                           mcpw_error **error);
/* The target's tool in its server's array of tools, by its name or an alias. */
mcpw_status mw_target_pick(const mw_node **out, const mw_target *target, const mcpw_config *config,
                           const mw_unwrapped *unwrapped, const mw_node *tools, mcpw_error **error);

/* Replace `*tool` with its whole definition, unless `definer` is NULL and it is whole already. */
mcpw_status mw_tool_complete(const mw_node **tool, mw_arena *arena, mw_definer *definer,
                             mcpw_error **error);

/* The first entry like `entry` whose filters hide `tool`, or NULL. */
const mw_entry *mw_hiding_entry(const mcpw_config *config, const mw_entry *entry, const char *tool);

/* Why an entry is not ready, as an error that lives as long as `arena`. */
mcpw_error mw_entry_problem(mw_arena *arena, const mcpw_entry *entry);
/* The same for a failed request. `client` may be NULL. */
mcpw_error mw_server_problem(mw_arena *arena, const mcpw_config *config, const mcpw_entry *entry,
                             const mcpw_error *cause, mcpw_client *client);

/* Whether two ready entries have one name and give the same tools, whether wrapped or not. */
bool mw_entries_are_alike(const mcpw_context *ctx, const mw_entry *a, const mw_entry *b);
