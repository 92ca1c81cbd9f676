/* Rows as Python prints them, which is how many database servers answer. */
#pragma once

#include "core/base/arena.h"

/* A list of dicts or tuples, rewritten as JSON that may yet fail to parse; else an empty string. */
mw_str mw_python_rows_as_json(mw_arena *arena, mw_str text);
