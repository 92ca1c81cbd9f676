/* The pipes for a child's stdin, stdout and stderr. */
#pragma once

#include "core/base/util.h"

typedef struct mw_child_pipes {
    void *theirs[3]; /* handles that can be inherited, and that block as programs expect */
    int ours[3];     /* descriptors of overlapped handles, as the loop needs them */
} mw_child_pipes;

#define MW_NO_CHILD_PIPES      \
    {                          \
        .ours = { -1, -1, -1 } \
    }

mcpw_status mw_child_pipes_make(mw_child_pipes *pipes, mcpw_error **error);
void mw_child_pipes_cleanup(mw_child_pipes *pipes);
