/* The stdio transport: a server that is our child. */
#pragma once

#include "protocol/rpc/transport.h"

/* One run of the server. */
typedef struct mw_child mw_child;

/* What the endpoint leaves out comes from the context. The result borrows from both. */
mw_command mw_local_command(mw_arena *arena, const mcpw_context *ctx,
                            const mcpw_endpoint *endpoint);

mcpw_status mw_local_open(mw_transport **out, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                          mcpw_error **error);

/* The child that runs now. NULL for another kind of transport, or for NULL. */
mw_child *mw_local_child(const mw_transport *transport);
/* NULL once the child is gone, and for NULL. */
const mw_process *mw_child_process(const mw_child *child);
/* Make each child of this transport die with our process. Other transports ignore the call. */
mcpw_status mw_local_kill_with_parent(mw_transport *transport, mcpw_error **error);

/*
 * After either of these calls, the child may take any time to end, and its own children are left
 * alone. Its end is reported as a failure. Closing the transport before that still ends its group.
 */
void mw_child_end_input(mw_child *child); /* once what was sent has been written */
/* Where there are no signals, this ends its input, and kills it if it has not ended soon. */
void mw_child_signal(mw_child *child, int number);
