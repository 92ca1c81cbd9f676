/*
 * We hold both ends of a pipe, and each is set to send the group SIGKILL when the other one closes
 * (see F_SETSIG in fcntl(2)). The kernel closes them when we die. PR_SET_PDEATHSIG would miss a
 * launcher's children, and would fire when the thread that started the process ends.
 */
#include "core/os/kill_switch.h"

#include "core/os/file.h"

#include <fcntl.h>
#include <signal.h>

mcpw_status mw_kill_switch_arm(mw_kill_switch *kill_switch, MW_UNUSED int group, mcpw_error **error)
{
    MW_TRY(mw_pipe(kill_switch->ends, error));
    kill_switch->is_armed = true;
#ifdef F_SETSIG
    for (size_t i = 0; i < MW_COUNT(kill_switch->ends); i++) {
        (void)fcntl(kill_switch->ends[i], F_SETOWN, -group);
        (void)fcntl(kill_switch->ends[i], F_SETSIG, SIGKILL);
        (void)fcntl(kill_switch->ends[i], F_SETFL, O_ASYNC);
    }
#endif
    return MCPW_OK;
}

void mw_kill_switch_cleanup(mw_kill_switch *kill_switch)
{
    if (!kill_switch->is_armed)
        return;
    kill_switch->is_armed = false;
    for (size_t i = 0; i < MW_COUNT(kill_switch->ends); i++)
        (void)fcntl(kill_switch->ends[i], F_SETFL, 0);
    mw_close(&kill_switch->ends[0]);
    mw_close(&kill_switch->ends[1]);
}
