/*
 * We hold both ends of a pipe, and each is set to send the group SIGKILL when the other one closes
 * (see F_SETSIG in fcntl(2)). The kernel closes them when we die. PR_SET_PDEATHSIG would miss a
 * launcher's children, and would fire when the thread that started the process ends.
 */
#include "core/os/tether.h"

#include "core/os/file.h"

#include <fcntl.h>
#include <signal.h>

mcpw_status mw_tether_tie(mw_tether *tether, MW_UNUSED int group, mcpw_error **error)
{
    MW_TRY(mw_pipe(tether->ends, error));
    tether->is_tied = true;
#ifdef F_SETSIG
    for (size_t i = 0; i < MW_COUNT(tether->ends); i++) {
        (void)fcntl(tether->ends[i], F_SETOWN, -group);
        (void)fcntl(tether->ends[i], F_SETSIG, SIGKILL);
        (void)fcntl(tether->ends[i], F_SETFL, O_ASYNC);
    }
#endif
    return MCPW_OK;
}

void mw_tether_cleanup(mw_tether *tether)
{
    if (!tether->is_tied)
        return;
    tether->is_tied = false;
    for (size_t i = 0; i < MW_COUNT(tether->ends); i++)
        (void)fcntl(tether->ends[i], F_SETFL, 0);
    mw_close(&tether->ends[0]);
    mw_close(&tether->ends[1]);
}
