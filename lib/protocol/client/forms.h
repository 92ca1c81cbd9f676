/*
 * The types that MCP gives to the members of its messages. Clients on the TypeScript SDK refuse a
 * whole message over one of them, so the lint reports each misfit, and a proxy mends it.
 */
#pragma once

#include "core/doc/node.h"

typedef struct mw_message_form mw_message_form;

extern const mw_message_form mw_initialize_form; /* of its result */
extern const mw_message_form mw_discover_form;
extern const mw_message_form mw_tool_form; /* without what its schemas hold */

/* `path` is like "icons[0].src", and `problem` like "is missing". Both may hold a server's text. */
typedef void mw_misfit_fn(void *data, const char *path, const char *problem, bool is_required);

/* Calls `on_misfit` for each member of `object` that does not fit. */
void mw_form_check(mw_arena *arena, const mw_message_form *form, const mw_node *object,
                   mw_misfit_fn *on_misfit, void *data);

/*
 * These return the JSON with its misfits left out, or with {} where that is what they mean. JSON
 * that fits is returned as it is.
 */
mw_str mw_mend_capabilities(mw_arena *arena, mw_str json);
mw_str mw_mend_tool(mw_arena *arena, mw_str json);
/* This one only leaves out nulls. A result without a misplaced one is not even parsed. */
mw_str mw_mend_result(mw_arena *arena, mw_str json, bool is_for_modern);
