/*
 * An entry without its `mcpw serve`, if it has one. Its server is started directly, and its policy
 * is applied by the caller.
 */
#pragma once

#include "clients/config/config.h"
#include "gateway/policy/policy.h"

/* Starts as {0}. */
typedef struct mw_unwrapped {
    const mcpw_endpoint *endpoint;
    mw_server_rules rules;
    mcpw_config *inner;
    mcpw_policy *policy;
} mw_unwrapped;

/* `entry` is ready. Fails if its policy cannot be read. */
mcpw_status mw_unwrapped_open(mw_unwrapped *unwrapped, mcpw_context *ctx, const mw_entry *entry,
                              mcpw_error **error);
void mw_unwrapped_cleanup(mw_unwrapped *unwrapped);

/* A tool that is not listed may still be called. */
bool mw_unwrapped_lists(const mw_unwrapped *unwrapped, const mcpw_context *ctx,
                        const mw_node *tool);
