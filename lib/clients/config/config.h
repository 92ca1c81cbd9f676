/*
 * The inside of a config: its files and entries, with the place of every value, for all that
 * judges or rewrites configs. The stages that fill them in are in config/stages.h.
 */
#pragma once

#include "clients/config/dialect.h"
#include "core/base/digest.h"
#include "core/doc/node.h"
#include "core/findings/findings.h"
#include "core/os/context.h"

/* A file as one client reads it. A file that several clients read has one of these for each. */
typedef struct mw_config_file {
    mw_source source;
    const char *client;
    const mw_dialect *dialect;
    const mw_site *site; /* NULL if it is in none of the client's usual places */
    mcpw_scope scope;
    const char *project; /* the folder that a project's file belongs to, otherwise NULL */
    size_t rank;         /* among the client's files, the greater wins */
    bool named;          /* by the caller, and not discovered */
    bool toml;
    bool refused;        /* the client loads nothing from it; a finding says why */
    mw_doc doc;          /* without a root if the file is unreadable or does not parse */
    size_t server_count; /* before the caller's filter of names */
} mw_config_file;

/* A value of an entry, and where it was written. Without `node` if the entry has none. */
typedef struct mw_setting {
    const mw_node *node;
    mw_config_file *file;
    mw_str written;   /* a scalar's text; for a command line that is split, one word of it */
    const char *text; /* after expansion; NULL for what is no scalar, or is never expanded */
} mw_setting;

typedef mw_list(mw_setting) mw_settings;

/* A file that an entry pulls in, by `envFile` or by a reference. */
typedef struct mw_include {
    const char *path;
    mw_setting from;
    mw_str contents; /* `ptr` is NULL until it may be read */
    mw_str part;     /* if only a part of the file counts, and has been read already */
} mw_include;

/* The variables that one of a client's files of settings gives to the client itself. */
typedef struct mw_settings_env {
    const char *path;
    const mw_node *env;
    bool is_projects;
} mw_settings_env;

typedef mw_list(mw_settings_env) mw_settings_envs;

/* The client's own consent, which has no bearing on ours. */
typedef enum mw_approval {
    MW_APPROVAL_UNKNOWN, /* also where none is needed */
    MW_APPROVAL_GIVEN,
    MW_APPROVAL_PENDING,
    MW_APPROVAL_FOLDER_UNTRUSTED,
    MW_APPROVAL_REJECTED, /* the client acts as if the entry were not there */
} mw_approval;

/* A rule outside the entry that shows or hides tools by the name that the client gives them. */
typedef struct mw_tool_rule {
    const char *pattern;
    bool allow;
} mw_tool_rule;

typedef mw_list(mw_tool_rule) mw_tool_rules;

typedef struct mw_entry {
    mcpw_entry base;
    const mw_dialect *dialect; /* its file's, or the generic one under a wrong root key */
    mw_config_file *file;      /* NULL for a direct entry, and so is `node` */
    const mw_node *node;       /* the member of the map of servers */
    const char *workspace;     /* ${workspaceFolder} */
    size_t rank;
    const struct mw_entry *extends; /* the weaker entry that a deep merge took values from */

    /* After a deep merge, each value keeps its own file. The key of a member is in its node. */
    mw_setting roles[MW_ROLE_COUNT];
    mw_settings argv;
    mw_settings env;
    mw_settings headers;
    mw_settings header_names;

    mw_findings findings; /* those of the config that are about it */
    bool malformed;       /* one of them is an error */
    mw_map unset;         /* the names of the variables that its client looked for in vain */
    mw_settings_envs settings_envs; /* weakest first */
    mw_approval approval;
    const char *approval_hint; /* how to approve it in the client */
    const char *tool_prefix;
    mw_tool_rules tool_rules; /* the last that matches decides */

    /*
     * Filled in whatever the state, as far as the values allow, but without includes unless it is
     * ready. Launch only through `base.endpoint`, which points here once that is allowed.
     */
    mcpw_endpoint launch;
    mw_list(mw_include) includes;
    /* Equal for ready entries that start the same server, whatever their clients add. */
    mw_digest identity;
} mw_entry;

struct mcpw_config {
    mw_arena arena;
    mcpw_context *ctx;
    mcpw_config_options options; /* only while loading */
    bool discovered;
    const char *root; /* of the repository around the working folder, else that folder */
    mw_list(mw_config_file *) files;
    mw_list(mw_entry *) entries;
    mw_strings names; /* of all servers, before the caller's filter of names */
    mw_findings findings;
};

MW_DEFINE_AUTO(mcpw_config, mcpw_config_free)

static inline const mw_entry *mw_entry_of(const mcpw_entry *entry)
{
    return (const mw_entry *)entry;
}

/* A member of the entry, or of one that it extends, such as "alwaysLoad". */
mw_setting mw_entry_get(const mw_entry *entry, const char *key);

/*
 * Expand a further value of an entry as its client would, and set `setting->text`. Returns the name
 * of a variable that has no value; its `ptr` is NULL if none is missing.
 */
mw_str mw_entry_expand(mcpw_config *config, mw_entry *entry, mw_role role, mw_setting *setting);
/* Returns the folder in which the entry's client is taken to run. */
const char *mw_client_directory(const mcpw_config *config, const mw_entry *entry);
/* Returns the strongest of the client's settings that sets a variable, or NULL. */
const mw_settings_env *mw_settings_env_of(const mw_entry *entry, mw_str name);
/* Whether the node has a key by which some client reaches a server. */
bool mw_looks_like_server(const mw_node *node);

/* Equal for two launches of one server. Of the variables, only `own_env` counts. */
mw_digest mw_launch_identity(mw_arena *arena, const mcpw_endpoint *launch, mw_strings own_env);

/* The place of a value, of its key, and of an entry's name. */
mw_place mw_setting_place(mw_setting setting);
mw_place mw_setting_key_place(mw_setting setting);
mw_place mw_entry_place(const mw_entry *entry);
