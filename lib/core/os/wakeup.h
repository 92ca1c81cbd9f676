/* A pipe through which a signal handler, or another thread, ends a wait for descriptors. */
#pragma once

#include "core/base/util.h"

#include <stdatomic.h>

/* Starts as {0}, and holds descriptors only while somebody listens. */
typedef struct mw_wakeup {
    int ends[2]; /* [0] becomes readable */
    atomic_uint listeners;
    atomic_uint senders; /* that are inside mw_wakeup_send() */
} mw_wakeup;

/* Each listen needs one leave, and only one thread at a time may call them. */
mcpw_status mw_wakeup_listen(mw_wakeup *wakeup, mcpw_error **error);
void mw_wakeup_leave(mw_wakeup *wakeup);
/* Safe in a signal handler and from any thread. Does nothing if nobody listens. */
void mw_wakeup_send(mw_wakeup *wakeup);
