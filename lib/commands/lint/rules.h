/* The rules follow. Each checks the current tool, unless its comment says otherwise. */
#pragma once

#include "commands/lint/inspection.h"

#include <mcpw/client.h>

void mw_lint_fields(mw_inspection *self);
void mw_lint_description(mw_inspection *self);
void mw_lint_name(mw_inspection *self);
void mw_lint_keywords(mw_inspection *self);
void mw_lint_portability(mw_inspection *self);
void mw_lint_patterns(mw_inspection *self);
void mw_lint_headers(mw_inspection *self);
void mw_lint_hidden(mw_inspection *self);
void mw_lint_annotations(mw_inspection *self);
void mw_lint_waste(mw_inspection *self);

/* Checks the server's instructions. */
void mw_lint_instructions(mw_inspection *self, mw_str text);

/* Returns a key that is equal for names that say the same in other words. */
mw_str mw_name_meaning(mw_arena *arena, mw_str name);

/* What is kept of a tool after its server has been closed. */
typedef struct mw_tool_meaning {
    const char *server;
    const char *label;
    mw_str meaning;
} mw_tool_meaning;

typedef mw_list(mw_tool_meaning) mw_tool_meanings;

/* The tools that one client has from all its servers. */
typedef struct mw_client_tools {
    size_t tool_count;
    size_t tools_judged;
    mw_map meanings; /* by meaning, of the servers judged so far */
} mw_client_tools;

/* Checks a server's tools against those of the other servers. `arena` is that of `stack`. */
void mw_lint_stack(mw_inspection *self, mw_arena *arena, mw_client_tools *stack,
                   const mw_tool_meanings *meanings);
