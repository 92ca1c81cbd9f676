/* How a proxy ends: each server gets the end, the signals and the time that the client gives. */
#pragma once

#include "core/io/loop.h"

#include <mcpw/proxy.h>

typedef struct mw_ending {
    bool has_client_left;
    bool was_signalled;
    mw_notifier signals;
    mw_timer review;
    int64_t pause_ms; /* before the next review */
} mw_ending;

void mw_ending_init(mcpw_proxy *proxy);
void mw_ending_cleanup(mw_ending *ending);
/* The primary client has hung up or stopped reading. */
void mw_ending_note_leave(mcpw_proxy *proxy);
