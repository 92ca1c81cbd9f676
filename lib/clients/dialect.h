/* The `config` part of an mw_ai_client: its config files, their keys, and how servers start. */
#pragma once

#include "core/base/arena.h"

#include <mcpw/config.h>

struct mw_ai_client;
struct mw_config_file;
struct mw_finder;
struct mw_plugin_format;

/* What a key of an entry is for, whatever a client calls it. */
typedef enum mw_role {
    MW_ROLE_TYPE,
    MW_ROLE_COMMAND,
    MW_ROLE_ARGS,
    MW_ROLE_ENV,
    MW_ROLE_ENV_FILE,
    MW_ROLE_ENV_NAMES, /* variables to pass on from the client */
    MW_ROLE_CWD,
    MW_ROLE_URL,
    MW_ROLE_HEADERS,
    MW_ROLE_HEADER_NAMES, /* for each header, the variable that holds its value */
    MW_ROLE_TOKEN_NAME,   /* the variable that holds a bearer token */
    MW_ROLE_ENABLED,
    MW_ROLE_DISABLED,
    MW_ROLE_ALLOW_TOOLS,
    MW_ROLE_DENY_TOOLS,
    MW_ROLE_COUNT,
} mw_role;

/* A role in a set of roles: `MW_IN(ARGS) | MW_IN(ENV)`. */
#define MW_IN(role) (1U << MW_ROLE_##role)

/* The ways to refer to a variable in a string. */
typedef enum mw_form {
    MW_FORM_BARE = 1 << 0,       /* $NAME */
    MW_FORM_BRACED = 1 << 1,     /* ${NAME} and ${NAME:-default} */
    MW_FORM_ENV = 1 << 2,        /* ${env:NAME} */
    MW_FORM_PLAIN_ENV = 1 << 3,  /* {env:NAME} */
    MW_FORM_FILE = 1 << 4,       /* ${file:PATH} */
    MW_FORM_PLAIN_FILE = 1 << 5, /* {file:PATH} */
    MW_FORM_WORKSPACE = 1 << 6,  /* ${workspaceFolder} */
    MW_FORM_EDITOR = 1 << 7,     /* ${userHome}, ${workspaceFolderBasename}, ${/} and the like */
    MW_FORM_INPUT = 1 << 8,      /* ${input:ID} */
    MW_FORM_SETTING = 1 << 9,    /* ${config:ID} and ${command:ID} */
    MW_FORM_OPTION = 1 << 10,    /* ${user_config.KEY}, in a plugin */
    MW_FORM_ANY = (1 << 11) - 1,
} mw_form;

/* Whether a client accepts a construct. Where that is unknown, we warn and report no error. */
typedef enum mw_acceptance {
    MW_UNKNOWN,
    MW_ACCEPTS,
    MW_REFUSES,
} mw_acceptance;

/*
 * The groups of fields that a dialect can mark as `unverified`. No error may be based on such a
 * group, so a rule reports a warning instead. A new client starts with MW_FACT_ALL.
 */
typedef enum mw_fact {
    MW_FACT_KEYS = 1 << 0,        /* that the client reads only the keys that we list */
    MW_FACT_TYPES = 1 << 1,       /* `types` */
    MW_FACT_VARIABLES = 1 << 2,   /* `forms`, `expanded` and `tilde` */
    MW_FACT_ENVIRONMENT = 1 << 3, /* `inherit` */
    MW_FACT_COMMAND = 1 << 4,     /* `command` */
    MW_FACT_TILDE = 1 << 5,       /* `tilde` alone */
    MW_FACT_ALL = (1 << 6) - 1,
} mw_fact;

/* The folders in which a client looks for a project's file. */
typedef enum mw_site_reach {
    MW_REACH_ROOT,       /* the working folder and the project's root */
    MW_REACH_HERE,       /* the working folder */
    MW_REACH_REPOSITORY, /* every folder from the working folder to the project's root */
    MW_REACH_ANCESTORS,  /* every folder above the working folder too */
} mw_site_reach;

typedef enum mw_site_kind {
    MW_SITE_SERVERS,
    MW_SITE_BORROWED,    /* another client's file, which counts only where this client is in use */
    MW_SITE_SETTINGS,    /* other settings; the client ignores servers here */
    MW_SITE_UNCONFIRMED, /* installers write servers here, which the client may not read */
    MW_SITE_INLINE,      /* the path is a $VARIABLE that holds the config's text */
    MW_SITE_PLUGIN,      /* a file of a plugin; no client's list of sites has this kind */
    MW_SITE_MISTAKEN,    /* one of `mistaken_sites` */
} mw_site_kind;

/* One place where a client looks for a config. */
typedef struct mw_site {
    mcpw_scope scope;
    /* The first path whose $VARIABLE is set counts, or else the first that exists. */
    const char *const *paths;
    mcpw_platform platform; /* 0 for all */
    mw_site_reach reach;
    mw_site_kind kind;
    const char *unless;               /* a file of the same project that takes its place */
    const char *read_alone_by;        /* a build of the client that then reads no other site */
    const struct mw_dialect *read_as; /* where the client reads this file by other rules */
} mw_site;

/* A value of `type`. */
typedef struct mw_transport_type {
    const char *name;
    mcpw_transport transport;
    bool unsupported; /* the client speaks it, but we do not */
} mw_transport_type;

/* What a client takes as the value of `command`. */
typedef enum mw_command_shape {
    MW_COMMAND_PROGRAM, /* one string that names the program */
    MW_COMMAND_LINE,    /* one string, which may hold arguments too */
    MW_COMMAND_ARRAY,   /* the program and its arguments */
    MW_COMMAND_EITHER,  /* a program or an array */
} mw_command_shape;

/* Which of its own variables a client passes to a server. */
typedef enum mw_inherit {
    MW_INHERIT_ALL,
    MW_INHERIT_BASELINE, /* the few that the MCP SDKs pass */
    MW_INHERIT_LOCALE,   /* those, and the locale, time zone and temporary folder */
    MW_INHERIT_PUBLIC,   /* all that do not look secret */
} mw_inherit;

/* The folder in which a client starts a server whose entry names none. */
typedef enum mw_start_folder {
    MW_START_LAUNCH,    /* where the client was started */
    MW_START_WORKSPACE, /* the project's root */
    MW_START_UNDEFINED, /* anywhere, so relative paths are unsafe; we use the working folder */
} mw_start_folder;

/* How a client starts a batch file on Windows, where npx and its like are batch files. */
typedef enum mw_batch_start {
    MW_BATCH_WORKS,
    MW_BATCH_NEEDS_CMD, /* only if the entry says `cmd /c` */
    MW_BATCH_UNQUOTED,  /* by a `cmd /c` of its own, without the quotes that cmd needs */
    MW_BATCH_ALWAYS,    /* like that, and so is every other program */
} mw_batch_start;

typedef enum mw_time_unit {
    MW_MILLISECONDS,
    MW_SECONDS,
} mw_time_unit;

/* A key of an entry that sets a timeout. */
typedef struct mw_timeout_key {
    const char *key;
    mw_time_unit unit;
} mw_timeout_key;

/* How a client signs in to a remote server. Keys are dotted paths, and each member may be NULL. */
typedef struct mw_sign_in_facts {
    /* Its redirect URI, for which a client id in an entry was registered. Any port, if it has none.
     */
    const char *redirect;
    const char *redirect_key;
    const char *metadata_key; /* the URL of the issuer's metadata */
    const char *issuer_key;
    const char *resource_key;
} mw_sign_in_facts;

/* The kinds of value that a client may take for a key. */
typedef enum mw_takes {
    MW_TAKES_TRUE = 1 << 0,
    MW_TAKES_FALSE = 1 << 1,
    MW_TAKES_BOOL = MW_TAKES_TRUE | MW_TAKES_FALSE,
    MW_TAKES_TEXT = 1 << 2,
    MW_TAKES_FILLED_TEXT = 1 << 3,
    MW_TAKES_HTTPS_URL = 1 << 4,
    MW_TAKES_NUMBER = 1 << 5,
    MW_TAKES_AMOUNT = 1 << 6,   /* a number from 0 */
    MW_TAKES_COUNT = 1 << 7,    /* a whole number from 0 */
    MW_TAKES_POSITIVE = 1 << 8, /* a whole number from 1 */
    MW_TAKES_NUMBERS = MW_TAKES_NUMBER | MW_TAKES_AMOUNT | MW_TAKES_COUNT | MW_TAKES_POSITIVE,
    MW_TAKES_LIST = 1 << 9,
    MW_TAKES_MAP = 1 << 10,
} mw_takes;

/* A key that the client reads, and the values that it was seen to take there. */
typedef struct mw_typed_key {
    const char *path;         /* dotted; "*" stands for each member, and "#" for each item */
    unsigned shapes;          /* a set of mw_takes */
    const char *const *words; /* strings that it takes besides */
    bool remote;              /* it is read only beside a URL */
    bool tolerated;           /* the server starts even with another value */
} mw_typed_key;

typedef struct mw_dialect {
    const struct mw_ai_client *client; /* the one that this is a part of */
    unsigned unverified;               /* a set of mw_fact */

    /* Files. A pattern is a lower-case glob for the last parts of a path. */
    const mw_site *sites;          /* entries of a later site win over those of an earlier one */
    const mw_site *mistaken_sites; /* where people put servers that it never reads */
    const char *const *aliases;    /* patterns of its files wherever they lie */
    const char *const *lookalikes; /* patterns of files shown as its own, but read generically */
    const char *folder;            /* a folder in which people mistakenly put files of servers */
    const char *usual_file;        /* where we then advise them to put the servers */
    bool toml;                     /* its files are TOML, and not JSON */
    bool general_file;             /* the file holds the client's other settings too */
    mw_acceptance bom;             /* a byte order mark */
    mw_acceptance comments;
    mw_acceptance trailing_commas;
    const char *const *roots; /* dotted paths to the map of servers; "" is the document itself */
    const struct mw_plugin_format *plugin_format; /* config/plugins.h */
    const char *unseen_servers; /* the servers that no file shows, as a sentence names them */

    /* Entries. */
    const char *const *keys[MW_ROLE_COUNT]; /* dotted paths; the first that is present counts */
    const char *const *other_keys;          /* the client reads these too, but they have no role */
    const mw_typed_key *typed_keys;   /* these too, with their types; may refine a role's key */
    const char *const *ignored_keys;  /* known to have no effect, though people write them */
    const char *const *refused_keys;  /* these make the entry invalid */
    const char *refused_hint;         /* what to write instead */
    const mw_transport_type *types;   /* ends in a row without a name */
    unsigned type_required;           /* the roles that need a `type`: MW_IN(COMMAND), MW_IN(URL) */
    mcpw_transport bare_url;          /* the transport of a URL without a `type` */
    const char *http_key;             /* a key for the URL that also says Streamable HTTP */
    const char *const *other_schemes; /* URLs that the client reaches, but we do not */
    const mw_timeout_key *timeouts;
    mw_command_shape command;
    mw_acceptance scalars;      /* a number, boolean or null as a value of `env` */
    bool refuses_long_timeouts; /* those of more than an hour */
    bool null_is_absent;        /* null counts as absent, although other scalars are refused */
    bool unmixed;               /* refuses the keys of one transport beside the other */
    bool one_sided;   /* reads only the keys of one transport: by `type`, or else the command's */
    bool lenient;     /* a URL always wins; a bad `type` or a number in `args` stops nothing */
    bool extensions;  /* an entry without a transport belongs to an extension */
    bool bare_switch; /* takes a malformed entry with "enabled" for that switch alone */
    bool drops_file;  /* one malformed entry makes it refuse the whole file */

    mw_sign_in_facts sign_in;

    /* Names of servers. */
    const char *name_symbols; /* all that it takes besides letters and digits; NULL for anything */
    const char *unwise_symbols;        /* it takes them, but they confuse its rules */
    const char *const *reserved_names; /* it skips servers with these names */
    const char *replacing_root;        /* a root whose entries are exempt from `deep_merge` */
    bool names_ignore_case;
    bool deep_merge; /* entries with one name are merged; otherwise the stronger replaces */

    /* Variables. Each "where" below is a set of roles, such as MW_IN(ARGS) | MW_IN(ENV). */
    unsigned forms;        /* the set of mw_form that it expands */
    unsigned expanded;     /* where it expands them */
    unsigned emptied;      /* where an unset variable becomes empty; elsewhere its text stays */
    unsigned tilde;        /* where a leading ~ is the home folder */
    bool default_if_empty; /* ${NAME:-default} also replaces an empty value */
    bool env_by_name;      /* a value of `env` that names a set variable becomes its value */
    /* The nearest such file, upwards or at home, supplies variables that are not set. */
    const char *const *env_files;
    const char *plugin_variables; /* the prefix of those that it sets for a plugin's config */

    /* The child process. */
    mw_inherit inherit;
    const char *baseline_switch;     /* a variable that, when 1, asks for MW_INHERIT_BASELINE */
    const char *const *extra_env;    /* the NAME=value pairs that it adds */
    const char *directory_variable;  /* is given the folder in which the client runs */
    const char *workspaces_variable; /* is given the open folders, with commas between them */
    bool appends_path;               /* PATH in `env` is added to the client's */
    bool desktop;                    /* a desktop app, which lacks a login shell's PATH */
    bool through_shell;              /* a shell may read the command and its arguments */
    mw_start_folder start;
    mw_batch_start batch;

    /* Functions for what only this client does. They may call what config/support.h declares. */

    /* Call mw_add_profile() for the file of each profile. */
    void (*find_profiles)(mcpw_config *config, struct mw_finder *finder);
    /* Add the entries that a file holds outside `roots`. */
    void (*collect)(mcpw_config *config, struct mw_config_file *file);
    /* Approve entries, switch them off or hide their tools, once all files are read. */
    void (*review)(mcpw_config *config, const struct mw_dialect *dialect);
    /* Files that it may merge with the user's file `own`, in another project or profile. */
    mw_strings (*other_layers)(mw_arena *arena, const mcpw_context *ctx,
                               const struct mw_config_file *own);
} mw_dialect;

/* The dialect of the client with this id, which may be "custom", or NULL. */
const mw_dialect *mw_dialect_find(const char *name);
/* The row for a value of `type`, or NULL. */
const mw_transport_type *mw_dialect_type(const mw_dialect *dialect, const char *name);

static inline bool mw_dialect_verified(const mw_dialect *dialect, mw_fact fact)
{
    return !(dialect->unverified & fact);
}

/* The set of mw_form that the client expands in values of `role`. */
static inline unsigned mw_dialect_forms(const mw_dialect *dialect, mw_role role)
{
    return dialect->expanded & (1U << role) ? dialect->forms : 0;
}
