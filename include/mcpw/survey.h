/**
 * @file
 * The options of every call that asks many servers for their tools at once.
 */
#ifndef MCPW_SURVEY_H
#define MCPW_SURVEY_H

#include <mcpw/client.h>
#include <mcpw/tokenizer.h>

MCPW_BEGIN_DECLS

/** Called at the start and after each server. `waiting_for` is NULL when all are done. */
typedef void (*mcpw_progress_fn)(void *data, size_t done, size_t total, const char *waiting_for);

typedef struct mcpw_scan_options {
    size_t size;
    const mcpw_tokenizer
        *tokenizer; /**< Default: cl100k_base, and each model's own for what is sent. */
    mcpw_progress_fn progress;
    void *progress_data;
    int64_t context_window; /**< Default: 200,000, and each model's own for what is sent. */
    /** For each server, not counting time lost to the others' use of the CPU. Default 15,000. */
    uint32_t timeout_ms;
    mcpw_protocol protocol;
    /**
     * Makes a scan faster by leaving each tool's `hash` NULL and each server's `wire_tokens` -1. A
     * diff of such a snapshot misses a rewrite that keeps a tool's size.
     */
    bool weights_only;
} mcpw_scan_options;

MCPW_END_DECLS

#endif
