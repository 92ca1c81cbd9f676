/* Which registry a package manager would ask, by its flags, variables and files. */
#pragma once

#include "clients/launch/package.h"

#include <mcpw/audit.h>

/* Why there is no verdict. Without `reason`, there is no unknown. */
typedef struct mw_unknown {
    const char *reason;
    const char *hint;
} mw_unknown;

#define MW_NAME_A_REGISTRY "name one with --registry URL"

typedef struct mw_registry {
    const char *url;
    const char *authorization; /* the header's value, or NULL */
    const char *password;      /* the one within it, to be masked too; or NULL */
    mw_unknown if_absent;      /* why a 404 from it would prove nothing */
} mw_registry;

/* The registries to ask, in order, until one has the package. */
typedef struct mw_registry_list {
    mw_list(mw_registry) registries;
    mw_unknown unknown;       /* ask none */
    const char *install_flag; /* that a plain `npm install` needs to go the same way, or NULL */
    const char *tag;          /* that stands for a missing version in place of "latest", or NULL */
} mw_registry_list;

/* A settings file, which an audit reads and parses only once. */
typedef struct mw_settings_file {
    mw_str text;                  /* empty if the file is missing or cannot be read */
    const char *failure;          /* why it cannot be read, or NULL */
    struct mw_npmrc_table *npmrc; /* NULL until it is parsed as such a file */
    mw_map *logins;               /* the same for .netrc, by host */
} mw_settings_file;

/* What all entries of an audit share. */
typedef struct mw_machine {
    mw_arena *arena;
    const mcpw_context *ctx;
    mcpw_audit_options options;
    mw_map files; /* from a path to its mw_settings_file */

    mw_map answers; /* from a tool to the URL that it gave, or "" */
} mw_machine;

/* The settings of one entry. */
typedef struct mw_settings_view {
    mw_machine *machine;
    mw_arena *arena;
    mw_package package;   /* without flags unless the entry is trusted */
    mw_strings variables; /* "NAME=value"; the last wins */
    bool trusts_project;
} mw_settings_view;

/* With the variables of this machine alone, and no trust in the project. */
mw_settings_view mw_plain_view(mw_machine *machine, const mw_package *package);
mw_registry_list mw_registries_of(mw_machine *machine, const mcpw_config *config,
                                  const mw_entry *entry, const mw_package *package);
/* Whether the entry is the user's own, or the user has agreed to it. */
bool mw_entry_is_trusted(const mcpw_config *config, const mw_entry *entry);

/* npm_settings.c and python_settings.c */
mw_registry_list mw_npm_registries(const mw_settings_view *view);
mw_registry_list mw_python_registries(const mw_settings_view *view);

/* Either may be NULL. */
void mw_use_password(mw_arena *arena, mw_registry *registry, const char *user,
                     const char *password);
/* netrc.c: use the login that the user's .netrc has for the registry's host, if there is one. */
void mw_use_netrc(const mw_settings_view *view, mw_registry *registry, mw_unknown *unknown);

/* Each is NULL if unset or empty. The name of a variable may have any case. */
const char *mw_view_variable(const mw_settings_view *view, const char *name);
const char *mw_view_flag(const mw_settings_view *view, const char *name);
/* A path below the home folder, and below XDG_CONFIG_HOME; NULL without such a folder. */
const char *mw_view_home_path(const mw_settings_view *view, const char *name);
const char *mw_view_config_path(const mw_settings_view *view, const char *name);
/* A path below each folder of XDG_CONFIG_DIRS, in their order. */
mw_strings mw_view_system_paths(const mw_settings_view *view, const char *name);
/* NULL without a path. If the file exists but cannot be read, `unknown` says so. */
mw_settings_file *mw_view_open(const mw_settings_view *view, const char *path, mw_unknown *unknown);
/* Only the text of such a file, which may be empty. */
mw_str mw_view_file(const mw_settings_view *view, const char *path, mw_unknown *unknown);

/* A file that we do not parse leaves a unknown if it holds one of `words`. `path` may be NULL. */
void mw_flag_unparsed(const mw_settings_view *view, const char *path, const char *const *words,
                      mw_unknown *unknown);
/* The same for each file of that name in `folder` and above it. */
void mw_flag_unparsed_above(const mw_settings_view *view, const char *folder, const char *name,
                            const char *const *words, mw_unknown *unknown);

/* tool.c: the first URL after `marker` in a command's output, or NULL. It runs at most once. */
const char *mw_ask_tool(mw_machine *machine, const char *const *argv, const char *marker);
