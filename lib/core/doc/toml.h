/* TOML 1.1, read into the same tree as JSON. No packaged C library reads 1.1 with positions. */
#pragma once

#include "core/doc/node.h"

/* MCPW_OK, MCPW_ERR_MEMORY, or MCPW_ERR_SYNTAX or MCPW_ERR_LIMIT with `doc->error`. Skips a BOM. */
mcpw_status mw_toml_read(mw_doc *doc, mw_arena *arena, mw_str text);
