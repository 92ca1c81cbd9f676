/* Locks between processes, which also hold between the threads of one. */
#pragma once

#include "core/base/util.h"

/* Never waits: `*fd` is -1 if another holds the lock. Closing it, or dying, releases the lock. */
mcpw_status mw_lock_try(int *fd, const char *path, mcpw_error **error);
