/* Reads dates, times and ages, as milliseconds since 1970. */
#pragma once

#include "core/base/str.h"

/* An ISO 8601 date, or date and time; UTC unless it has an offset. -1 for anything else. */
int64_t mw_parse_time(mw_str text);
/* The same, or an age such as "30d", counted back from `now_ms`. */
mcpw_status mw_parse_since(int64_t *since_ms, const char *text, int64_t now_ms, mcpw_error **error);
