/* A config's text with only what is safe to show, for excerpts and diffs. */
#pragma once

#include "core/base/arena.h"

/*
 * A copy of JSON or TOML, which need not parse, with a * for each byte of anything but punctuation,
 * keys, flags, variables, the names of programs, and harmless values. Empty if the arena fails.
 */
mw_str mw_conceal(mw_arena *arena, mw_str text);
