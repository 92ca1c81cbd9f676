/* Finds the SERVER.TOOL of each `mcpw call` that a command would run. Nothing is expanded. */
#pragma once

#include "core/base/arena.h"

typedef mw_list(mw_str) mw_words;

/* Each function adds what it finds to `targets`. */
void mw_targets_of_words(mw_arena *arena, mw_words *targets, const mw_words *argv);
void mw_targets_of_script(mw_arena *arena, mw_words *targets, mw_str script);
/* Codex's `exec` takes JavaScript, whose string literals hold the commands. */
void mw_targets_of_javascript(mw_arena *arena, mw_words *targets, mw_str code);
