/**
 * @file
 * The servers that AI clients are configured with, read as each client reads them.
 *
 * Nothing here starts a process or uses the network. A mistake in a file is not a failure of the
 * call: it becomes a finding, and costs only its own entry or file.
 *
 * A config must not outlive its context, and belongs to the same thread.
 */
#ifndef MCPW_CONFIG_H
#define MCPW_CONFIG_H

#include <mcpw/context.h>
#include <mcpw/endpoint.h>
#include <mcpw/finding.h>

MCPW_BEGIN_DECLS

typedef struct mcpw_config mcpw_config;

typedef enum mcpw_scope {
    MCPW_SCOPE_USER = 0,
    MCPW_SCOPE_PROJECT = 1, /**< A file that comes with the project. */
    MCPW_SCOPE_LOCAL = 2,   /**< The user's own settings for one project. */
    MCPW_SCOPE_SYSTEM = 3,
    MCPW_SCOPE_DIRECT = 4 /**< Given by the caller, without a file. */
} mcpw_scope;

typedef enum mcpw_entry_state {
    MCPW_ENTRY_READY = 0,
    MCPW_ENTRY_DISABLED = 1,  /**< Switched off in its client. */
    MCPW_ENTRY_SHADOWED = 2,  /**< Its client uses another entry of the same name. */
    MCPW_ENTRY_UNTRUSTED = 3, /**< From a discovered project file, and not yet agreed to. */
    MCPW_ENTRY_INVALID = 4    /**< It cannot be launched as it is written. */
} mcpw_entry_state;

/** One server in one client. Read-only; it lives as long as its config. */
typedef struct mcpw_entry {
    const char *name;
    const char *client;  /**< Such as "claude-code"; "custom" where no client is known. */
    const char *project; /**< The project of a local entry, otherwise NULL. */
    mcpw_scope scope;
    mcpw_entry_state state;
    const char *reason;            /**< Why the state is not ready, otherwise NULL. */
    const char *hint;              /**< What to do about `reason`, or NULL. */
    const mcpw_location *location; /**< Without an excerpt; NULL for a direct entry. */
    const struct mcpw_entry *shadowed_by;
    bool remote; /**< It has a URL, not a command. */
    /** All that it would run or contact, before expansion, with secrets masked; for people. */
    const char *summary;
    const char *const *env_keys;    /**< Ends in NULL. */
    const char *const *header_keys; /**< Ends in NULL. */
    const mcpw_endpoint *endpoint;  /**< As its client would launch it; NULL unless ready. */
    const char *plugin;             /**< The plugin or extension that brings it, otherwise NULL. */
} mcpw_entry;

/**
 * Decide whether a project's entry may run. A yes is remembered until the entry changes.
 *
 * During the call, `summary` also shows what looks secret but could be code, so show it to the user
 * and keep it out of logs.
 */
typedef bool (*mcpw_consent_fn)(void *data, const mcpw_entry *entry);

/** Which servers to use. Each array ends in NULL. */
typedef struct mcpw_config_options {
    size_t size;
    const char *const *files;    /**< Read these, which counts as consent. Default: discover. */
    const char *dialect;         /**< Read `files` as this client. Default: judge by the path. */
    const char *const *clients;  /**< Keep only these clients' entries. */
    const char *const *servers;  /**< Keep only entries of these names. */
    const mcpw_endpoint *direct; /**< One server without a config, in place of discovery. */
    const char *direct_name;     /**< Default: derived from its command, URL or file. */
    mcpw_consent_fn consent;     /**< Asked once for each untrusted entry. Default: no. */
    void *consent_data;
    bool trust_project; /**< Agree to all project entries, for this config only. */
    const char *proxy; /**< The servers of the running proxy with this id, in place of discovery. */
} mcpw_config_options;

/** Read the files that `options` names, or discover those of all known clients. */
MCPW_API mcpw_status mcpw_config_load(mcpw_config **out, mcpw_context *ctx,
                                      const mcpw_config_options *options, mcpw_error **error);

/** Read `text` as if it were the file at `path`, which need not exist. */
MCPW_API mcpw_status mcpw_config_parse(mcpw_config **out, mcpw_context *ctx, const char *path,
                                       const char *text, size_t len,
                                       const mcpw_config_options *options, mcpw_error **error);
MCPW_API void mcpw_config_free(mcpw_config *config);

/** The entries, grouped by client and then in file order. `_at` is NULL past the end. */
MCPW_API size_t mcpw_config_entry_count(const mcpw_config *config);
MCPW_API const mcpw_entry *mcpw_config_entry_at(const mcpw_config *config, size_t index);

/** What was wrong while reading. `_at` is NULL past the end. */
MCPW_API size_t mcpw_config_finding_count(const mcpw_config *config);
MCPW_API const mcpw_finding *mcpw_config_finding_at(const mcpw_config *config, size_t index);

/** MCPW_ERR_NOT_FOUND, with the likely cause, if it has no entry at all. */
MCPW_API mcpw_status mcpw_config_require_entries(const mcpw_config *config, mcpw_error **error);

/** Whether the entry's tool filters let the model see `tool`. */
MCPW_API bool mcpw_entry_allows_tool(const mcpw_entry *entry, const char *tool);

/** Forget the consent given to this project's files. `count` may be NULL. */
MCPW_API mcpw_status mcpw_trust_revoke(mcpw_context *ctx, size_t *count, mcpw_error **error);

/** The names of the known clients, for `clients` and `dialect`. NULL past the end. */
MCPW_API const char *mcpw_dialect_name(size_t index);

/** How a client writes its transcripts; see usage.h. */
typedef enum mcpw_transcript_format {
    MCPW_TRANSCRIPT_AUTO = 0,   /**< Judge each record by its shape. */
    MCPW_TRANSCRIPT_SIMPLE = 1, /**< OpenAI-style messages. */
    MCPW_TRANSCRIPT_CLAUDE_CODE = 2,
    MCPW_TRANSCRIPT_CODEX = 3,
    MCPW_TRANSCRIPT_GEMINI_CLI = 4,
    MCPW_TRANSCRIPT_COPILOT_CLI = 5,
    MCPW_TRANSCRIPT_OPENCODE = 6,
    MCPW_TRANSCRIPT_CLINE = 7,
    MCPW_TRANSCRIPT_CURSOR = 8,
    MCPW_TRANSCRIPT_VSCODE = 9
} mcpw_transcript_format;

MCPW_END_DECLS

#endif
