/**
 * @file
 * Putting the proxy in front of the servers in clients' configs, and taking it away again.
 *
 * Make a plan, show it, then apply it. A plan belongs to the thread of its context, and must not
 * outlive that or its config. A text that is not known is NULL, and such a number is -1.
 */
#ifndef MCPW_SLIM_H
#define MCPW_SLIM_H

#include <mcpw/policy.h>
#include <mcpw/scan.h>
#include <mcpw/usage.h>

MCPW_BEGIN_DECLS

typedef struct mcpw_slim mcpw_slim;

typedef struct mcpw_slim_options {
    size_t size;
    /**
     * The mcpw executable, of which wrapped entries run a copy. Default: the running program if it
     * is mcpw, or else the one that was installed with this library, or else the one on PATH.
     */
    const char *program;
    const mcpw_scan_options *scan; /**< How to connect and count. */
    const mcpw_usage *usage;       /**< Default: read the clients' transcripts. */
    /**
     * Default: brief where the client sends definitions up front, and full where it defers them. A
     * mode that was asked for earlier stays.
     */
    mcpw_mode mode;
    bool tracked; /**< Also change files that git tracks, or with hard links. */
    /** The tokens that a result may cost; MCPW_BUDGET_ZERO trims none. It stays in later plans. */
    int64_t result_budget;
    /**
     * Wrap nothing. Switch off servers and hide tools that were never used, with the clients' own
     * settings. It goes with neither `mode` nor `result_budget`.
     */
    bool prune;
} mcpw_slim_options;

typedef enum mcpw_slim_action {
    MCPW_SLIM_LEAVE = 0, /**< `reason` says why. */
    MCPW_SLIM_WRAP = 1,
    MCPW_SLIM_KEEP = 2,   /**< It is wrapped already, as it should be. */
    MCPW_SLIM_UPDATE = 3, /**< It is wrapped already, but its policy or wrapper changes. */
    MCPW_SLIM_UNWRAP = 4,
    MCPW_SLIM_FAILED = 5, /**< Applying left it as it was; `reason` says why. */
    MCPW_SLIM_SWITCH_OFF = 6,
    MCPW_SLIM_HIDE = 7,   /**< It stays on, without the tools in `hidden`. */
    MCPW_SLIM_RESTORE = 8 /**< What pruning changed for it is taken back. */
} mcpw_slim_action;

/** A tool that stays whole in brief mode, and listed in search mode. This record never grows. */
typedef struct mcpw_slim_pin {
    const char *tool;
    const char *file; /**< The file that names it; NULL if it is pinned because it is used. */
} mcpw_slim_pin;

/** One server in one client. Tokens are those of tools and instructions. */
typedef struct mcpw_slim_server {
    const char *name;
    const char *client;
    const char *project; /**< The project of a local entry. */
    const char *file;
    mcpw_slim_action action;
    const char *reason;
    const char *note; /**< What else the user should know. */
    const char *policy;
    mcpw_mode mode;
    int64_t tools;
    int64_t now_tokens;
    int64_t full_tokens;
    int64_t search_tokens;
    int64_t planned_tokens; /**< Once the action is done. */
    int64_t startup_ms;     /**< Of the server itself, which the proxy starts at the first call. */
    mcpw_use use;
    int64_t calls;
    bool deferred; /**< Its client loads definitions only on demand. */
    /** Deprecated: use mcpw_slim_pin_at(). The array ends in a pin without `tool`. */
    const mcpw_slim_pin *pins;
    int64_t brief_tokens;
    /** What its client sends of it before the first prompt, in the tokens of that client's model.
     */
    int64_t now_upfront_tokens;
    int64_t planned_upfront_tokens;
    int64_t memory_bytes; /**< Resident, of the server itself once it has listed its tools. */
    bool trims;           /**< Once the action is done, large results are trimmed. */
    /** The evidence for pruning: the conversations that had the server, and their span in days. */
    int64_t conversations;
    int64_t days;
    const char *const *hidden; /**< The tools that pruning hides. NULL, or it ends in NULL. */
} mcpw_slim_server;

/** What the servers that could be listed cost one client, now and once the plan is carried out. */
typedef struct mcpw_slim_client {
    const char *client;
    const char *model;      /**< The one that is configured, or else assumed. */
    const char *assumption; /**< Sentences that say what was assumed about the model. */
    const char *tokenizer;  /**< It counts the two figures below. */
    int64_t now_upfront_tokens;
    int64_t planned_upfront_tokens;
    /** Of a conversation that has called no tool yet. The proxy's part is an estimate. */
    int64_t now_memory_bytes;
    int64_t planned_memory_bytes;
} mcpw_slim_client;

/** The change to a config, to settings or to a policy. */
typedef struct mcpw_slim_file {
    const char *path;
    const char *diff;   /**< Unified, without secrets or the values of variables and headers. */
    const char *backup; /**< Where the old contents are, once it is applied. */
} mcpw_slim_file;

/** Launch and weigh the servers that are ready, and plan what to do. Changes nothing. */
MCPW_API mcpw_status mcpw_slim_plan(mcpw_slim **out, const mcpw_config *config,
                                    const mcpw_slim_options *options, mcpw_error **error);

/**
 * Plan to unwrap the entries of the files that `selection` names, or else of all files that were
 * ever wrapped or that discovery finds. Launches nothing, and changes nothing. A wrapped entry
 * that cannot be found any more is listed with MCPW_SLIM_LEAVE. Pruning is taken back too.
 */
MCPW_API mcpw_status mcpw_slim_plan_undo(mcpw_slim **out, mcpw_context *ctx,
                                         const mcpw_config_options *selection, mcpw_error **error);

/**
 * Carry out a plan, once. Each wrapped entry is launched and listed before it is written, and each
 * file is edited as it is by then. If some entries fail, the rest is done and the result is
 * MCPW_ERR_IO.
 */
MCPW_API mcpw_status mcpw_slim_apply(mcpw_slim *slim, mcpw_error **error);
MCPW_API void mcpw_slim_free(mcpw_slim *slim);

/** NULL past the end. Applying updates the servers, and lists only the files that it changed. */
MCPW_API const mcpw_slim_server *mcpw_slim_server_at(const mcpw_slim *slim, size_t index);
MCPW_API const mcpw_slim_file *mcpw_slim_file_at(const mcpw_slim *slim, size_t index);
MCPW_API const mcpw_slim_client *mcpw_slim_client_at(const mcpw_slim *slim, size_t index);
MCPW_API size_t mcpw_slim_client_count(const mcpw_slim *slim);
MCPW_API size_t mcpw_slim_server_count(const mcpw_slim *slim);
MCPW_API size_t mcpw_slim_file_count(const mcpw_slim *slim);

/** The pins of a server that mcpw_slim_server_at() returned. `_at` is NULL past the end. */
MCPW_API size_t mcpw_slim_pin_count(const mcpw_slim_server *server);
MCPW_API const mcpw_slim_pin *mcpw_slim_pin_at(const mcpw_slim_server *server, size_t index);

MCPW_END_DECLS

#endif
