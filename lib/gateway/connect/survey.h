/* Asking all ready servers of a config for their tools at once, each within its own deadline. */
#pragma once

#include "clients/config/config.h"
#include "protocol/client/client.h"

#include <mcpw/scan.h>

typedef struct mw_survey mw_survey;

/* What one server answered. Valid during the callback. */
typedef struct mw_survey_result {
    /* The entries that it stands for, by their index in the config; identical ones run once. */
    const size_t *entries;
    size_t entry_count;
    const mcpw_error *error; /* NULL on success */
    mcpw_client *client;     /* NULL if it could not even be started */
    mw_str tools;            /* a JSON array */
    int64_t startup_ms;
    int64_t prompts; /* -1 unless counted */
    int64_t resources;
} mw_survey_result;

typedef struct mw_survey_options {
    mcpw_scan_options scan; /* of today's size; only the connection's part of it is used */
    /* By the index of the entry, in place of its own; a NULL leaves it out. May be NULL. */
    const mcpw_endpoint *const *endpoints;
    bool count_extras; /* prompts and resources */
    void (*on_listing)(void *data, const mw_survey_result *listing);
    void *data;
} mw_survey_options;

/* Never waits, and never calls `on_listing` before it returns. */
mcpw_status mw_survey_start(mw_survey **out, mcpw_loop *loop, const mcpw_config *config,
                            const mw_survey_options *options, mcpw_error **error);
bool mw_survey_is_done(const mw_survey *survey);
void mw_survey_free(mw_survey *survey);

MW_DEFINE_AUTO(mw_survey, mw_survey_free)

/* The whole survey on a loop of its own. Returns when all child processes have ended. */
mcpw_status mw_survey_run(mcpw_context *ctx, const mcpw_config *config,
                          const mw_survey_options *options, mcpw_error **error);
