/*
 * The tools that clients' permission rules and hooks name. Such a rule would miss a call made under
 * another name, so the proxy offers these tools only under their own.
 *
 * A rule for a whole server names no tool, since it also catches `call_tool`; but one that then
 * looks at the name or the input names all. In doubt, a tool is named.
 */
#pragma once

#include "clients/config/config.h"

#include <mcpw/policy.h>

typedef struct mw_guards mw_guards;

/*
 * `entry` is the name under which clients know the proxy, or NULL if that is unknown (then any name
 * counts). Never fails but for memory, which stays in the arena.
 */
const mw_guards *mw_guards_read(mw_arena *arena, const mcpw_context *ctx, const char *entry);
/* The file whose rule or hook names `tool` (the name that the proxy advertises), or NULL. */
const char *mw_guards_naming(const mw_guards *guards, const char *tool);
/* The same, among the files that `client` has in a project. */
const char *mw_guards_naming_in_project(const mw_guards *guards, const char *client,
                                        const char *tool);
/* A file that names every tool, or NULL; `why` then goes on from "FILE has". */
const char *mw_guards_naming_all(const mw_guards *guards, const char **why);

/* A variable that leads to a client's rules in `ctx`, but not in the context of its proxy; or NULL.
 */
const char *mw_guards_lost_variable(mw_arena *arena, const mw_dialect *dialect,
                                    const mcpw_context *ctx, const mcpw_context *proxy);

/* Whether the client would show a tool that the proxy adds to the entry's own. */
bool mw_client_shows(mw_arena *arena, const mcpw_context *ctx, const mw_entry *entry,
                     const char *tool);

/* The tools, joined by commas, that a policy denies for "*" but the client allows; or NULL. */
const char *mw_denied_by_policy_alone(mw_arena *arena, const mcpw_policy *policy,
                                      const mw_entry *entry);

/* Whether `text` has the tool's name as a word, on its own or after a client's prefix. */
bool mw_text_names_tool(mw_str text, const char *tool);
