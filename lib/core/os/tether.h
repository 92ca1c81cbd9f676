/* Makes a process group die with this process, also when this one is killed. Only on Linux. */
#pragma once

#include "core/base/util.h"

/* Starts as {0}. */
typedef struct mw_tether {
    int ends[2];
    bool is_tied;
} mw_tether;

mcpw_status mw_tether_tie(mw_tether *tether, int group, mcpw_error **error);
/* Let the group live on. Does nothing unless it is tied. */
void mw_tether_cleanup(mw_tether *tether);
