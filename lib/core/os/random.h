/* Bytes that nobody can guess. */
#pragma once

#include "core/base/util.h"

/* At most 256 of them. */
mcpw_status mw_random(void *into, size_t count, mcpw_error **error);
