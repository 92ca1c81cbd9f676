/**
 * @file
 * Connecting to all servers of a config at once, and weighing them.
 *
 * A server that fails is a row of the snapshot, not a failure of the call. A scan belongs to the
 * thread of its context; the config and the tokenizer must outlive it, but not its snapshot.
 */
#ifndef MCPW_SCAN_H
#define MCPW_SCAN_H

#include <mcpw/config.h>
#include <mcpw/snapshot.h>
#include <mcpw/survey.h>

MCPW_BEGIN_DECLS

typedef struct mcpw_scan mcpw_scan;

/** Scan, and wait until all child processes have ended. */
MCPW_API mcpw_status mcpw_scan_run(mcpw_snapshot **out, mcpw_context *ctx,
                                   const mcpw_config *config, const mcpw_scan_options *options,
                                   mcpw_error **error);

/** Start a scan on a loop that you drive. Never waits. */
MCPW_API mcpw_status mcpw_scan_start(mcpw_scan **out, mcpw_loop *loop, const mcpw_config *config,
                                     const mcpw_scan_options *options, mcpw_error **error);
MCPW_API bool mcpw_scan_is_done(const mcpw_scan *scan);

/** Take the snapshot of a scan that is done. It can be taken once. */
MCPW_API mcpw_status mcpw_scan_finish(mcpw_snapshot **out, mcpw_scan *scan, mcpw_error **error);

/** Also abandons a scan that is not done. */
MCPW_API void mcpw_scan_free(mcpw_scan *scan);

MCPW_END_DECLS

#endif
