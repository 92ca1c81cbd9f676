/* Makes a process group die with this process, also when this one is killed. Only on Linux. */
#pragma once

#include "core/base/util.h"

/* Starts as {0}. */
typedef struct mw_kill_switch {
    int ends[2];
    bool is_armed;
} mw_kill_switch;

mcpw_status mw_kill_switch_arm(mw_kill_switch *kill_switch, int group, mcpw_error **error);
/* Let the group live on. Does nothing unless the switch is armed. */
void mw_kill_switch_cleanup(mw_kill_switch *kill_switch);
