/*
 * The way to an entry's own tools. A wrapped entry is seen through: its server is started directly,
 * and its policy is applied here.
 */
#pragma once

#include "clients/config/config.h"
#include "gateway/policy/policy.h"

/* Starts as {0}. */
typedef struct mw_passage {
    const mcpw_endpoint *endpoint;
    mw_server_rules rules;
    mcpw_config *inner;
    mcpw_policy *policy;
} mw_passage;

/* `entry` is ready. Fails if its policy cannot be read. */
mcpw_status mw_passage_open(mw_passage *passage, mcpw_context *ctx, const mw_entry *entry,
                            mcpw_error **error);
void mw_passage_cleanup(mw_passage *passage);

/* A tool that is not listed may still be called. */
bool mw_passage_lists(const mw_passage *passage, const mcpw_context *ctx, const mw_node *tool);
