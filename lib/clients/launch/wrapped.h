/* An entry that runs `mcpw serve`, as `slim` writes it or as people do by hand. */
#pragma once

#include "clients/config/config.h"
#include "clients/launch/serve.h"

/*
 * The setting of an option holds only its value, also for `--policy=FILE`. Without the option,
 * `written.ptr` is NULL; do not ask `node`, which a direct entry never has. Paths are as the entry
 * gives them, so relative ones start from `launch.directory`.
 */
typedef struct mw_wrapping {
    bool wrapped; /* if false, so is all the rest */
    mw_setting program;
    mw_setting name;
    mw_setting policy;
    mw_setting api_file; /* a manifest, or an OpenAPI document if `is_openapi` */
    bool is_openapi;
    mw_setting base_url;
    mw_setting url;
    mw_setting url_env;
    mw_setting bearer_env;
    mw_setting transport;
    mw_setting tools;
    mw_setting mode;
    mw_setting result_budget;
    bool is_read_only;
    bool has_source;     /* of servers, of any kind */
    size_t original;     /* the index in the argv of the word after `--`, or 0 */
    mw_settings options; /* the words before `--`, with the program */
} mw_wrapping;

mw_wrapping mw_entry_wrapping(const mw_entry *entry);
mw_wrapping mw_argv_wrapping(mw_settings argv);

/* A policy that `slim` writes starts with a digest of the rest, so that edits show. */
mw_str mw_policy_seal(mw_arena *arena, mw_str body);
bool mw_policy_is_untouched(mw_str text);

/* Each `--config`: `for (size_t at = 0; mw_wrapping_next_config(&wrapping, &at, &config);)`. */
bool mw_wrapping_next_config(const mw_wrapping *wrapping, size_t *at, mw_setting *config);

/* A header, and the variable that holds its value. */
typedef struct mw_passed_header {
    mw_str name;
    mw_str variable;
} mw_passed_header;

/* Each `--header-env`, in the same way. */
bool mw_wrapping_next_header(const mw_wrapping *wrapping, size_t *at, mw_passed_header *header);
mcpw_transport mw_wrapping_transport(const mw_wrapping *wrapping);
/* The remote server or the API behind an entry's proxy. Its `url` is NULL for anything but a
 * server. */
mcpw_endpoint mw_wrapped_remote(mw_arena *arena, const mw_entry *entry);
/* The identity of the one server behind an entry's `mcpw serve`, or else the entry's own. */
mw_digest mw_inner_identity(const mw_entry *entry);
