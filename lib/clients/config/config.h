/*
 * The inside of a config, for code that checks or rewrites one: its files and entries, with the
 * place of every value.
 */
#pragma once

#include "clients/ai_client.h"
#include "clients/config/reference.h"
#include "core/base/digest.h"
#include "core/doc/node.h"
#include "core/findings/findings.h"
#include "core/os/context.h"

/* A file as one client reads it. A file that several clients read has a record for each. */
typedef struct mw_config_file {
    mw_source source;
    const char *client;
    const mw_dialect *dialect;
    const mw_site *site;            /* NULL if the file is in none of the client's usual places. */
    const struct mw_plugin *plugin; /* The plugin that the file is a part of, or NULL. */
    const char *dormant; /* Why the client does not read the file now, as in another profile. */
    mcpw_scope scope;
    const char *project; /* The folder that a project's file belongs to, otherwise NULL. */
    size_t rank;         /* Among a client's files, the greater rank wins. */
    bool named;          /* The caller named the file; it was not discovered. */
    bool toml;
    bool refused;        /* The client loads nothing from the file; a finding says why. */
    mw_doc doc;          /* It has no root if the file is unreadable or does not parse. */
    size_t server_count; /* This includes the servers that the caller filtered out. */
} mw_config_file;

/* A value of an entry, and where it was written. `node` is NULL if the entry lacks the value. */
typedef struct mw_setting {
    const mw_node *node;
    mw_config_file *file;
    mw_str written;   /* A scalar's text, or one word of a command line that was split. */
    const char *text; /* The expanded text; NULL for a container or if it is never expanded. */
} mw_setting;

typedef mw_list(mw_setting) mw_settings;

/* A file that an entry pulls in, by `envFile` or by a reference. */
typedef struct mw_include {
    const char *path;
    mw_setting from;
    mw_str contents; /* `ptr` is NULL until we are allowed to read the file. */
    mw_str part;     /* This is set if only a part of a loaded file counts. */
} mw_include;

/* The variables that one of a client's files of settings gives to the client itself. */
typedef struct mw_settings_env {
    const char *path;
    const mw_node *env;
    bool is_projects;
} mw_settings_env;

typedef mw_list(mw_settings_env) mw_settings_envs;

/* Whether the user has approved an entry in the client. Our own consent is separate. */
typedef enum mw_approval {
    MW_APPROVAL_UNKNOWN, /* This also stands where no approval is needed. */
    MW_APPROVAL_GIVEN,
    MW_APPROVAL_PENDING,
    MW_APPROVAL_FOLDER_UNTRUSTED,
    MW_APPROVAL_REJECTED, /* The client acts as if the entry were not there. */
} mw_approval;

/* A rule outside the entry that shows or hides tools by the name that the client gives them. */
typedef struct mw_tool_rule {
    const char *pattern;
    bool allow;
} mw_tool_rule;

typedef mw_list(mw_tool_rule) mw_tool_rules;

typedef struct mw_entry {
    mcpw_entry base;
    const mw_dialect *dialect; /* The file's dialect, or the generic under a wrong root key. */
    mw_config_file *file;      /* This and `node` are NULL for a direct entry. */
    const mw_node *node;       /* The member of the map of servers. */
    const char *workspace;     /* The value of ${workspaceFolder}. */
    size_t rank;
    const struct mw_entry *extends; /* The weaker entry that a deep merge took values from. */

    /* After a deep merge, each value keeps its own file. The key of a member is in its node. */
    mw_setting roles[MW_ROLE_COUNT];
    mw_settings argv;
    mw_settings env;
    mw_settings headers;
    mw_settings header_names;

    mw_findings findings; /* The config's findings that are about this entry. */
    bool malformed;       /* One of the findings is an error. */
    bool is_withheld;     /* It needs a value that only its client has. */
    mw_map unset;         /* The variables that the entry refers to but that are not set. */
    mw_settings_envs settings_envs; /* The weakest comes first. */
    mw_approval approval;
    const char *approval_hint; /* How to approve the entry in the client. */
    const char *tool_prefix;
    mw_tool_rules tool_rules; /* The last rule that matches decides. */

    /*
     * This is filled in for every state, but lacks the includes unless the entry is ready. Launch
     * only through `base.endpoint`, which points here once a launch is allowed.
     */
    mcpw_endpoint launch;
    mw_list(mw_include) includes;
    mw_strings own_env; /* the variables of `launch` that the entry itself sets */
    /* This is equal for ready entries that start the same server, whatever their clients add. */
    mw_digest identity;
} mw_entry;

struct mcpw_config {
    mw_arena arena;
    mcpw_context *ctx;
    mcpw_config_options options; /* These are valid only while loading. */
    bool discovered;
    bool is_of_some_clients; /* The caller chose clients, so others may have servers. */
    const char *root;        /* The repository around the working folder, or else that folder. */
    mw_list(mw_config_file *) files;
    mw_list(mw_entry *) entries;
    mw_strings names; /* The names of all servers, also those that the caller filtered out. */
    mw_findings findings;
};

MW_DEFINE_AUTO(mcpw_config, mcpw_config_free)

static inline const mw_entry *mw_entry_of(const mcpw_entry *entry)
{
    return (const mw_entry *)entry;
}

/* Returns a member such as "alwaysLoad" from the entry, or from an entry that it extends. */
mw_setting mw_entry_get(const mw_entry *entry, const char *key);

/*
 * Expand a further value of an entry as its client would, and set `setting->text`. Returns the name
 * of a variable that has no value; its `ptr` is NULL if none is missing.
 */
mw_str mw_entry_expand(mcpw_config *config, mw_entry *entry, mw_role role, mw_setting *setting);
/* Returns the folder in which the entry's client is taken to run. */
const char *mw_client_directory(const mcpw_config *config, const mw_entry *entry);
/* Returns the folder in which the server starts, or from which its relative cwd leads. */
const char *mw_base_folder(const mcpw_config *config, const mw_entry *entry);
/* Returns a server's whole environment: what its client passes on, and then `own`. */
const char *const *mw_child_environment(mcpw_config *config, const mw_entry *entry, mw_strings own);
/* Returns the strongest of the client's settings that sets a variable, or NULL. */
const mw_settings_env *mw_settings_env_of(const mw_entry *entry, mw_str name);
/* Whether the node has a key by which some client reaches a server. */
bool mw_looks_like_server(const mw_node *node);

/* Two launches of one server get the same digest. Of the variables, only `own_env` counts. */
mw_digest mw_launch_identity(mw_arena *arena, const mcpw_endpoint *launch, mw_strings own_env);

/* These return the place of a value, of its key, and of an entry's name. */
mw_place mw_setting_place(mw_setting setting);
mw_place mw_setting_key_place(mw_setting setting);
mw_place mw_entry_place(const mw_entry *entry);
/* Whether a fault in the shape of this entry makes its client refuse the whole file. */
bool mw_entry_drops_file(const mw_entry *entry);

/* The manifest or the OpenAPI document that an endpoint names, or NULL. */
static inline const char *mw_api_file(const mcpw_endpoint *endpoint)
{
    return endpoint->manifest ? endpoint->manifest : endpoint->openapi;
}
