/* Defines the inside of a snapshot. */
#pragma once

#include "core/doc/value.h"

#include <mcpw/snapshot.h>

struct mcpw_snapshot {
    mw_arena arena;
    const char *tool_name; /* The program that wrote the snapshot. */
    const char *tool_version;
    const char *tokenizer;
    const char *scanned_at;
    int64_t context_window;
    mw_list(mcpw_server_weight *) servers;
    const char *const *file_errors;
    mw_list(mcpw_totals) clients;
    mcpw_totals totals;
    mw_list(const mcpw_server_weight *) distinct; /* For each server, the row that stands for it. */
    mcpw_distinct_totals distinct_totals;
};

MW_DEFINE_AUTO(mcpw_snapshot, mcpw_snapshot_free)

enum {
    MW_DEFAULT_CONTEXT_WINDOW = 200000
};

/* The index is an mcpw_server_status. */
extern const char *const mw_server_status_names[];

/* Whether a server should have run but has no weight. */
bool mw_server_is_unweighed(const mcpw_server_weight *server);

/* A project's window holds its own servers, and the client's others that it does not replace. */
bool mw_is_in_window(const mcpw_snapshot *snapshot, const mcpw_totals *window,
                     const mcpw_server_weight *server);

/* Work out `clients` and `totals` from `servers`, but for what depends on a client's model. */
void mw_snapshot_sum(mcpw_snapshot *snapshot);

/* Returns a percentage, rounded to one decimal. */
double mw_window_share(const mcpw_snapshot *snapshot, int64_t tokens);
/* The same for a share of the model's window, to two decimals. `window` must have a model's. */
double mw_model_share(const mcpw_totals *window, int64_t tokens);

/* Returns the snapshot in its file format. */
json_t *mw_snapshot_value(const mcpw_snapshot *snapshot);
