/**
 * @file
 * The non-blocking loop that carries all connections. Let it wait, or wait for it:
 *
 *     while (!finished) {
 *         size_t count;
 *         struct pollfd *fds = mcpw_loop_pollfds(loop, &count);
 *         poll(fds, count, mcpw_loop_timeout_ms(loop));
 *         if (mcpw_loop_dispatch(loop, fds, count, &error) != MCPW_OK)
 *             break;
 *     }
 *
 * Windows has nothing that a host could poll. A host that must run everywhere gives the loop a
 * thread that calls mcpw_loop_step(), and calls mcpw_loop_wake() when it has work for that thread.
 *
 * Callbacks run only inside a dispatch or a step, and must not call a function that waits.
 * A loop must outlive its connections, and belongs to the thread of its context.
 *
 * Once a loop has had a connection or a started server, it also belongs to its process. After a
 * fork, the child gets MCPW_ERR_ARGUMENT from the loop and from all that is on it. Freeing them
 * there does nothing, so the parent's servers go on.
 */
#ifndef MCPW_LOOP_H
#define MCPW_LOOP_H

#include <mcpw/context.h>

MCPW_BEGIN_DECLS

struct pollfd;
typedef struct mcpw_loop mcpw_loop;

MCPW_API mcpw_status mcpw_loop_new(mcpw_loop **out, mcpw_context *ctx, mcpw_error **error);

/**
 * Waits until all child processes and HTTP sessions have ended: at most 35 s for a server that is
 * busy saving, and under two seconds for one that was only listed, or after a cancellation.
 */
MCPW_API void mcpw_loop_free(mcpw_loop *loop);

/**
 * What to wait for. The array is the loop's, and valid until the next call on the loop.
 * On Windows it is empty, so sleep for mcpw_loop_timeout_ms() instead.
 */
MCPW_API struct pollfd *mcpw_loop_pollfds(mcpw_loop *loop, size_t *count);

/** How long to wait at most; -1 means without end. On Windows it is never more than 10. */
MCPW_API int mcpw_loop_timeout_ms(const mcpw_loop *loop);

/**
 * Handle what is ready and the deadlines that have passed. `fds` is the loop's array, or a copy of
 * it. Never waits. Fails with MCPW_ERR_CANCELLED once the context is cancelled.
 */
MCPW_API mcpw_status mcpw_loop_dispatch(mcpw_loop *loop, const struct pollfd *fds, size_t count,
                                        mcpw_error **error);

/** Wait for at most `timeout_ms` (-1: until something happens), then dispatch once. */
MCPW_API mcpw_status mcpw_loop_step(mcpw_loop *loop, int timeout_ms, mcpw_error **error);

/**
 * End the wait of the current step, or else of the next one. Safe in a signal handler and from any
 * thread, until mcpw_loop_free() is called.
 */
MCPW_API void mcpw_loop_wake(mcpw_loop *loop);

MCPW_END_DECLS

#endif
