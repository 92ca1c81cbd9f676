/* Telling UTF-16 and UTF-32 from UTF-8, so that they can be refused by name. */
#pragma once

#include "core/base/error.h"
#include "core/base/str.h"

/* "UTF-16" or "UTF-32" if `text` is in one of them, with or without a byte order mark; or NULL. */
const char *mw_wide_encoding(mw_str text);
/* MCPW_ERR_SYNTAX for such text. `name` says in the message where it came from. */
mcpw_status mw_refuse_wide(mw_str text, const char *name, mcpw_error **error);
