/**
 * @file
 * What changed between two snapshots.
 *
 * A diff borrows both snapshots, so free it first. It never changes, and any number of threads
 * may read one. Its records live as long as it does.
 */
#ifndef MCPW_DIFF_H
#define MCPW_DIFF_H

#include <mcpw/snapshot.h>

MCPW_BEGIN_DECLS

typedef struct mcpw_diff mcpw_diff;

typedef enum mcpw_change {
    MCPW_CHANGE_SAME = 0,
    MCPW_CHANGE_ADDED = 1,
    MCPW_CHANGE_REMOVED = 2,
    MCPW_CHANGE_CHANGED = 3
} mcpw_change;

typedef struct mcpw_tool_change {
    const char *name;
    mcpw_change change; /**< Changed also when a definition was rewritten at the same length. */
    int64_t before_tokens;
    int64_t after_tokens;
    int64_t delta_tokens;
} mcpw_tool_change;

typedef struct mcpw_server_change {
    const char *key; /**< "client/name" */
    const char *name;
    const char *client;
    mcpw_change change;
    bool comparable; /**< False if it should have run but was not weighed, on either side. */
    const mcpw_server_weight *before; /**< NULL if it was added. */
    const mcpw_server_weight *after;  /**< NULL if it was removed. */
    int64_t delta_tokens;
    int64_t delta_instruction_tokens;
    const mcpw_tool_change *const *tools; /**< Only those that differ, largest growth first. */
    size_t tool_count;
    bool instructions_changed; /**< Also when they were rewritten at the same length. */
} mcpw_server_change;

/** How much growth is too much. A threshold counts only if its flag is set. */
typedef struct mcpw_gate {
    size_t size;
    double tokens;
    double percent;
    bool has_tokens;
    bool has_percent;
} mcpw_gate;

/** MCPW_ERR_ARGUMENT if the snapshots were counted with different tokenizers. */
MCPW_API mcpw_status mcpw_diff_new(mcpw_diff **out, const mcpw_snapshot *before,
                                   const mcpw_snapshot *after, mcpw_error **error);
MCPW_API void mcpw_diff_free(mcpw_diff *diff);

/** All servers, sorted by key. `_at` is NULL past the end. */
MCPW_API size_t mcpw_diff_server_count(const mcpw_diff *diff);
MCPW_API const mcpw_server_change *mcpw_diff_server_at(const mcpw_diff *diff, size_t index);

/** The growth of the comparable servers, so that a crash is no saving and a recovery no growth. */
MCPW_API int64_t mcpw_diff_growth(const mcpw_diff *diff);

/**
 * With a threshold set: MCPW_ERR_LIMIT if the growth of all clients or of one passes it;
 * otherwise MCPW_ERR_INCOMPLETE if
 * the later snapshot has a server that was not weighed, or a config that could not be read.
 */
MCPW_API mcpw_status mcpw_diff_check_gate(const mcpw_diff *diff, const mcpw_gate *gate,
                                          mcpw_error **error);

MCPW_END_DECLS

#endif
