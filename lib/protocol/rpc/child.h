/* One run of a local server: its messages, its stderr, its end, and the shutdown of its group. */
#pragma once

#include "protocol/rpc/transport.h"

typedef struct mw_child mw_child;

/* The child reports to the receiver of `transport` until it has failed or been released. */
mcpw_status mw_child_start(mw_child **out, mcpw_loop *loop, const mw_command *command,
                           const mw_transport *transport, mcpw_error **error);
/* The loop goes on to end the process group. Accepts NULL. */
void mw_child_release(mw_child *child);

mcpw_status mw_child_send(mw_child *child, const mw_message *message, mcpw_error **error);
/* True only if it is certain that the child has read none of what was sent. */
bool mw_child_has_read_nothing(const mw_child *child);
mw_activity mw_child_activity(mw_child *child);
void mw_child_pause(mw_child *child, bool is_paused);
mw_backlog mw_child_backlog(const mw_child *child);

/* Make the child's process group die with our process. */
mcpw_status mw_child_kill_with_parent(mw_child *child, mcpw_error **error);
/*
 * After either of these, the child takes as long as it likes, and what it leaves behind is left
 * alone. Its end is reported as a failure. Releasing it before that still ends its group.
 */
void mw_child_end_input(mw_child *child); /* once what was sent has been written */
void mw_child_signal(mw_child *child, int number);
