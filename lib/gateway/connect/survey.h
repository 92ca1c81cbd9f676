/* Asking many servers for their tools at once, each within its own deadline. */
#pragma once

#include "clients/config/config.h"
#include "protocol/client/client.h"

#include <mcpw/survey.h>

typedef struct mw_survey mw_survey;

/* A server to ask. What it points to must outlive the survey. */
typedef struct mw_survey_target {
    const char *name;
    const mcpw_endpoint *endpoint; /* NULL leaves the target out */
    mw_digest identity;            /* targets with the same identity are asked once */
} mw_survey_target;

typedef mw_list(mw_survey_target) mw_survey_targets;

/* A target for each entry, in their order. Those of entries that are not ready are left out. */
mw_survey_targets mw_config_targets(mw_arena *arena, const mcpw_config *config);

/* What one server answered. It is valid during the callback. */
typedef struct mw_survey_result {
    /* The indexes of the targets that this server stands for. */
    const size_t *entries;
    size_t entry_count;
    const mcpw_error *error; /* NULL on success */
    mcpw_client *client;     /* NULL if it could not even be started */
    mw_str tools;            /* a JSON array */
    mw_definer *definer;     /* NULL unless `tools` are outlines */
    int64_t startup_ms;
    /*
     * What its tree of processes held when it had listed its tools. It is -1 unless measured, and
     * for a server that is remote or in a container.
     */
    int64_t memory_bytes;
    int64_t prompts; /* -1 unless counted */
    int64_t resources;
    bool has_undeclared_tools; /* false unless looked for */
} mw_survey_result;

typedef struct mw_survey_options {
    mcpw_scan_options scan;      /* its tokenizer and context window are not used */
    bool count_extras;           /* prompts and resources */
    bool finds_undeclared_tools; /* by asking a server that lacks the capability */
    bool measure_memory;
    bool wants_whole_tools; /* from a proxy that would shorten them for a model */
    bool takes_outlines;    /* from a server that has a definer */
    void (*on_listing)(void *data, const mw_survey_result *listing);
    void *data;
} mw_survey_options;

/* Never waits, and never calls `on_listing` before it returns. */
mcpw_status mw_survey_start(mw_survey **out, mcpw_loop *loop, mw_survey_targets targets,
                            const mw_survey_options *options, mcpw_error **error);
bool mw_survey_is_done(const mw_survey *survey);
void mw_survey_free(mw_survey *survey);

MW_DEFINE_AUTO(mw_survey, mw_survey_free)

/* The whole survey on a loop of its own. Returns when all child processes have ended. */
mcpw_status mw_survey_run(mcpw_context *ctx, mw_survey_targets targets,
                          const mw_survey_options *options, mcpw_error **error);
