/* Showing a change to a file. */
#pragma once

#include "core/secret/redact.h"

/*
 * The hunks of a unified diff, for people, without line ends other than LF. `secrets` are those of
 * a config, of which only what changed is shown, through mw_conceal(). Pass NULL for a file of our
 * own.
 */
const char *mw_unified_diff(mw_arena *arena, mw_str before, mw_str after,
                            const mw_secrets *secrets);
