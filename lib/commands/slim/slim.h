/* Defines the inside of a plan, and the stages that fill it in and carry it out. */
#pragma once

#include "clients/launch/serve.h"
#include "clients/launch/wrapped.h"
#include "clients/permissions/permissions.h"
#include "core/doc/edit.h"
#include "core/os/path.h"
#include "gateway/connect/sent.h"
#include "gateway/connect/survey.h"
#include "gateway/policy/policy.h"
#include "gateway/proxy/listing/estimate.h"

#include <mcpw/slim.h>

/* This is below the XDG config folder. A policy there marks a wrapped entry as ours. */
#define MW_POLICY_FOLDER "policies"

/* An item that a list of allowed tools lacks, and without which read_ref could not be called. */
typedef struct mw_slim_grant {
    const char *file;
    const char *const *keys; /* These lead from the file's root to the list. */
    const char *item;
} mw_slim_grant;

/* A list of tools as an entry's client writes it, kept because the figures are counted often. */
typedef struct mw_slim_framing {
    const char *tools; /* This is the very text of an offer. */
    bool allows_all;   /* The entry's list of allowed tools was ignored. */
    const mw_framed_tools *framed;
} mw_slim_framing;

/* An entry at one point in time. */
typedef struct mw_slim_state {
    mw_tool_list offer; /* It has no tools if the server is off or could not be listed. */
    bool is_proxied;
    /* mw_slim_count() sets these. */
    int64_t upfront_tokens;
    bool is_deferred;
} mw_slim_state;

typedef enum mw_slim_time {
    MW_DIRECT, /* without the proxy */
    MW_NOW,
    MW_PLANNED,
    MW_TIME_COUNT,
} mw_slim_time;

/* Why pruning keeps a tool that was neither used nor named. */
typedef enum mw_spared {
    MW_SPARED_FOR_APP,
    MW_SPARED_BY_HAND,
    MW_SPARED_AS_NEW,
    MW_SPARED_COUNT,
} mw_spared;

typedef struct mw_slim_row {
    mcpw_slim_server base;
    const mw_entry *entry; /* This is NULL in a plan to undo. */
    const mw_entry *layer; /* The part of a merged entry that holds the command. */
    /* Where several clients read one entry, the owner's row decides for all. It may be this row. */
    struct mw_slim_row *owner;
    bool shared;
    bool lacks_wrapper;
    size_t wrapper_words;        /* How many words we put before the command, or 0. */
    const char *borrowed_policy; /* The policy of an entry that was copied, renamed or moved. */

    /* These hold what the server lists, without the tools that the client hides. */
    const char *reported_name;
    bool has_prompts;
    bool has_resources; /* It declares the capability. */
    bool lists_resources;
    bool runs_tasks;
    mw_str tools_json;
    mw_str instructions;
    /* This goes down to each tool's members, and is NULL until the server has been listed. */
    const mw_node *tools;
    mw_slim_state states[MW_TIME_COUNT];
    mw_list(mw_slim_framing) framings;
    bool has_large_results; /* Transcripts show one that the proxy would have trimmed. */
    bool was_offered;       /* Transcripts say in which conversations the model had its tools. */

    const mw_permissions *permissions;
    mw_list(mcpw_slim_pin) pins;
    mw_strings pinned; /* The pins that the policy must name. */
    int64_t pinned_tokens;
    const char *why_only_full;
    const char *why_no_trimming;
    mw_list(mw_slim_grant) grants; /* What trimming needs. */

    /* These were asked for, in this run or an earlier one. 0 leaves the choice to us. */
    mcpw_mode asked_mode;
    int64_t asked_budget;

    /* These are for pruning. */
    mw_strings hidden;
    mw_strings spared[MW_SPARED_COUNT];

    mw_str old_policy; /* `ptr` is NULL if there is no file. */
    bool old_policy_is_borrowed;
    bool policy_is_edited;
    mw_str new_policy;
} mw_slim_row;

/* The conversations that a client's transcripts cover. */
typedef struct mw_slim_period {
    const char *client;
    int64_t conversations;
    int64_t first_ms;
    int64_t last_ms;
} mw_slim_period;

/* A config file, and the client as which it is read. */
typedef struct mw_slim_target {
    const char *path;
    const char *dialect;
    bool named;
    const void *data; /* This is for the reviser. */
} mw_slim_target;

typedef enum mw_slim_goal {
    MW_GOAL_WRAP,
    MW_GOAL_PRUNE,
    MW_GOAL_UNDO,
} mw_slim_goal;

/* The same code edits the files in both phases, so that a preview shows what applying will do. */
typedef enum mw_slim_phase {
    MW_PHASE_PREVIEW, /* Edits are only turned into diffs. */
    MW_PHASE_APPLY,   /* Edits are written. */
} mw_slim_phase;

typedef mw_list(struct mw_setting_change) mw_setting_changes;

struct mcpw_slim {
    mw_arena arena;
    mcpw_context *ctx;
    const mcpw_config *config; /* This is NULL in a plan to undo. */
    mw_model_counters counters;
    mw_slim_goal goal;
    mw_slim_phase phase;
    mcpw_slim_options options;
    mcpw_scan_options scan;
    const char *wrapper;             /* The path of our copy of the program. */
    const char *const *servers;      /* The servers to unwrap. An empty list means all. */
    const char *const *only_clients; /* The same for the clients whose changes are undone. */
    mw_setting_changes changes;      /* What pruning plans. */
    mw_list(mw_slim_target) targets;
    mw_strings missing; /* The policies of entries that were to be unwrapped, but were not found. */
    mw_list(mw_slim_row *) rows;
    mw_list(mcpw_slim_file) files;
    mw_list(mcpw_slim_client) clients;
    mw_list(mw_slim_period) periods;
    mw_map tracked_files; /* From a path to whether git tracks it. Many entries share a file. */
};

MW_DEFINE_AUTO(mcpw_slim, mcpw_slim_free)

/* plan.c */

/* Returns NULL if memory runs out. The texts are copied. */
mw_slim_row *mw_slim_add_row(mcpw_slim *slim, const char *name, const char *client,
                             const char *project, const char *file);
/* Set the action and the reason of a row. */
void mw_slim_refuse(mcpw_slim *slim, mw_slim_row *row, mcpw_slim_action action, const char *format,
                    ...) MW_PRINTF(4, 5);
/* Copy each owner's decision to the rows of the other clients that read its entry. */
void mw_slim_share(mcpw_slim *slim);
/* Add a target, unless its file is a target already. */
void mw_slim_add_target(mcpw_slim *slim, mw_slim_target target);
const char *mw_slim_short_path(mcpw_slim *slim, const char *path);
void mw_slim_add_note(mcpw_slim *slim, mw_slim_row *row, const char *note);
/* Whether an entry has the form that we write, with a policy anywhere. */
bool mw_has_wrapper_form(const mw_entry *entry, const mw_wrapping *wrapping);
/* Whether such an entry reaches a remote server, and not a command. */
bool mw_wraps_remote(const mw_entry *entry, const mw_wrapping *wrapping);
bool mw_is_our_policy(mw_str path);

/* obstacles.c */

/* Returns why the entry cannot be wrapped safely, or NULL. Also limits the modes of its owner. */
const char *mw_slim_obstacle(mcpw_slim *slim, const mw_slim_row *row);

/* choose.c */

/* Choose the action, the mode and the policy of each entry that has no reason to be left. */
mcpw_status mw_slim_choose(mcpw_slim *slim, mcpw_error **error);
/* Work out what the entries that are wrapped already offer now. */
mcpw_status mw_slim_read_present(mcpw_slim *slim, mcpw_error **error);

/* gain.c */

/* Whether the row's client sends results that are large enough for the proxy to trim. */
bool mw_slim_gets_views(const mw_slim_row *row);
/* Returns why wrapping would not help, or NULL. `growth` is that of the tokens sent up front. */
const char *mw_slim_why_no_gain(mcpw_slim *slim, const mw_slim_row *row, int64_t growth);

/* figures.c */

/* Work out what each row's client sends of it at that time, given all its other servers. */
mcpw_status mw_slim_count(mcpw_slim *slim, mw_slim_time time, mcpw_error **error);
/* Fill in the public figures of the rows and the clients, from the states now and as planned. */
mcpw_status mw_slim_sum_up(mcpw_slim *slim, mcpw_error **error);

/* grants.c */

/* Find what keeps read_ref from being called. Sets the owner's `grants` or `why_no_trimming`. */
void mw_grants_find(mcpw_slim *slim, const mw_slim_row *row);
/* Extend the lists of all entries that change. A list that cannot be extended fails its row. */
mcpw_status mw_grants_make(mcpw_slim *slim, mcpw_error **error);

/* tracked.c runs no program, and answers true if it cannot tell. */

bool mw_git_tracks(mcpw_slim *slim, const char *path);

/* measure.c */

/* A row, and what to launch or contact for it. */
typedef struct mw_launch {
    mw_slim_row *row;
    mcpw_endpoint endpoint;
} mw_launch;

typedef mw_list(mw_launch) mw_launches;
typedef void (*mw_launch_fn)(mcpw_slim *slim, mw_slim_row *row, const mw_survey_result *listing);

mcpw_status mw_slim_launch(mcpw_slim *slim, const mw_launches *launches, mw_launch_fn on_listing,
                           mcpw_error **error);
/* Returns how the entry's client starts the proxy, or would, with this policy. */
mcpw_endpoint mw_slim_proxied(mcpw_slim *slim, const mw_slim_row *row, const char *policy);
/* List and weigh the servers as they are without the proxy. */
mcpw_status mw_slim_measure(mcpw_slim *slim, mcpw_error **error);

/* pins.c */

/* Find the pins of all rows. */
void mw_slim_pin(mcpw_slim *slim, const mcpw_usage *usage);

/* policy_file.c */

mcpw_status mw_slim_policy_path(mcpw_slim *slim, mw_slim_row *row, mcpw_error **error);
/* Returns the part before the dash in the file name of a server's policy. */
const char *mw_policy_stem(mw_arena *arena, const char *server);
/* Set the row's `asked_mode` and `asked_budget`, from the options or else from `old`. */
void mw_slim_read_wishes(const mcpw_slim *slim, mw_slim_row *row, const mcpw_policy *old);
/* Returns the row's policy. In one that the user edited, only the mode and the budget change. */
mw_str mw_slim_policy_text(mcpw_slim *slim, const mw_slim_row *row, mcpw_mode mode, bool trims);

/* program.c */

/* Copy `program`, or mcpw if it is NULL, to `copy`. Fails if the copy would not run on its own. */
mcpw_status mw_program_install(const mcpw_context *ctx, const char *program, const char *copy,
                               mcpw_error **error);

/* records.c stores what undo needs to find an entry's file and to restore its exact bytes. */

typedef struct mw_wrap_record {
    const char *file; /* This is NULL if there is no record. */
    const char *dialect;
    const char *original; /* The entry's former text. For a remote entry it is a delta. */
    const char *wrapped;  /* The digest of the text that replaced it. */
    bool closed;          /* The entry has left the file, and only copies of it need the record. */
} mw_wrap_record;

/* A record is known by the name of its entry's policy. */
mw_wrap_record mw_wrap_record_read(mw_arena *arena, const mcpw_context *ctx, const char *policy);
mcpw_status mw_wrap_record_write(const mcpw_context *ctx, const char *policy,
                                 const mw_wrap_record *record, mcpw_error **error);
/* Close a record, unless its file still has an entry with that policy. */
mcpw_status mw_wrap_record_close(const mcpw_context *ctx, const char *policy, mcpw_error **error);
/* Returns the names of the policies that have records. */
mw_strings mw_wrap_record_names(mw_arena *arena, const mcpw_context *ctx);

/* seek.c */

/* Returns the text of a regular file, or "" if there is none or it cannot be read. */
mw_str mw_slim_text_of(mw_arena *arena, const mcpw_context *ctx, const char *path);
bool mw_file_names_policy(const mcpw_context *ctx, const char *path, const char *policy);
/* Look nearby for an entry that left its record's file. Returns whether a target now holds it. */
bool mw_slim_seek(mcpw_slim *slim, const mw_wrap_record *record, const char *policy);

/* revise.c */

/* One attempt to change a file, as it is now. */
typedef struct mw_revision {
    mcpw_slim *slim;
    const mw_slim_target *target;
    mw_arena arena;
    mcpw_config *config; /* It holds this file alone, with all its entries. */
    mw_edits edits;
} mw_revision;

typedef mcpw_status (*mw_reviser)(mw_revision *revision, mcpw_error **error);

/* Let `reviser` edit the file, and add the diff to the plan. When applying, also replace the file,
 * and start over if another program writes it in between. */
mcpw_status mw_slim_revise(mcpw_slim *slim, const mw_slim_target *target, mw_reviser reviser,
                           mcpw_error **error);

/* apply.c and undo.c */

/* Each of these fills `files` anew. A file that cannot be changed fails only its rows. */
mcpw_status mw_slim_wrap_files(mcpw_slim *slim, mcpw_error **error);
mcpw_status mw_slim_unwrap_files(mcpw_slim *slim, mcpw_error **error);

/* Whether the row stands for an entry that the plan wraps or updates. */
static inline bool mw_slim_changes_entry(const mw_slim_row *row)
{
    mcpw_slim_action action = row->base.action;
    return row->owner == row && (action == MCPW_SLIM_WRAP || action == MCPW_SLIM_UPDATE);
}

/* Whether a wrapped entry's own words must change. */
static inline bool mw_slim_repoints(const mcpw_slim *slim, const mw_slim_row *row)
{
    return row->borrowed_policy ||
           (row->lacks_wrapper && !mw_path_equal(row->entry->launch.argv[0], slim->wrapper));
}

/* Whether a failure ends the whole run, and not only the change to one entry or file. */
static inline bool mw_stops_run(mcpw_status status)
{
    return status == MCPW_ERR_MEMORY || status == MCPW_ERR_CANCELLED;
}
