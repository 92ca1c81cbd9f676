/* Paths into JSON: items[3].body, items[-1], rows[*][2], user.login through arrays, ["any key"]. */
#pragma once

#include "core/doc/node.h"

/* For paths that have no indexes, where "[]" and "[*]" change nothing: without those and "$". */
mw_str mw_selector_start(const char *path);
/* If the next step of `rest` names `key`, take it off. A key may itself hold dots. */
bool mw_selector_take(mw_str *rest, mw_str key);
/* The path of a member of the object at `base`, safe to print. */
const char *mw_selector_join(mw_arena *arena, const char *base, mw_str key);

/* Refuse recursive descent, which would otherwise pass for a single dot. `path` may be NULL. */
mcpw_status mw_selector_check(const char *path, mcpw_error **error);

typedef struct mw_selected {
    const mw_node *node;
    bool gathered; /* through an array, so `node` is not in the source */
} mw_selected;

/* An item that lacks the path gives null, so that indexes hold. Errors name the keys there are. */
mcpw_status mw_selector_follow(mw_selected *out, mw_arena *arena, const mw_node *root,
                               const char *path, mcpw_error **error);
