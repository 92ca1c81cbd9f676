/* Declares how we learn from flags, variables and files which registry a package manager asks. */
#pragma once

#include "clients/launch/package.h"
#include "protocol/http/network.h"

#include <mcpw/audit.h>

/* Says why a package's health is unknown. A NULL `reason` means that nothing is in the way. */
typedef struct mw_unknown {
    const char *reason;
    const char *hint;
} mw_unknown;

#define MW_NAME_A_REGISTRY "name one with --registry URL"

typedef struct mw_registry {
    const char *url;
    const char *authorization; /* the header's value, or NULL */
    const char *password;      /* the password in the header, for masking, or NULL */
    mw_unknown if_absent;      /* why a 404 from it would prove nothing */
    mw_network network;
} mw_registry;

/* The registries to ask, in order, until one has the package. */
typedef struct mw_registry_list {
    mw_list(mw_registry) registries;
    mw_unknown unknown;       /* If this is set, no registry is asked. */
    const char *install_flag; /* what `npm install` needs to reach this registry, or NULL */
    const char *tag;          /* the tag to use in place of "latest", or NULL */
} mw_registry_list;

/* A settings file, which an audit reads and parses only once. */
typedef struct mw_settings_file {
    mw_str text;                  /* empty if the file is missing or cannot be read */
    const char *failure;          /* why it cannot be read, or NULL */
    struct mw_npmrc_table *npmrc; /* NULL until it is parsed as such a file */
    mw_map *logins;               /* by host, and NULL until it is parsed as a .netrc */
} mw_settings_file;

/* What all entries of an audit share. */
typedef struct mw_machine {
    mw_arena *arena;
    const mcpw_context *ctx;
    mcpw_audit_options options;
    mw_map files;   /* from a path to its mw_settings_file */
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

/* This view has only the variables of this machine, and does not trust the project. */
mw_settings_view mw_plain_view(mw_machine *machine, const mw_package *package);
mw_registry_list mw_registries_of(mw_machine *machine, const mcpw_config *config,
                                  const mw_entry *entry, const mw_package *package);
/* Whether the entry is the user's own, or the user has agreed to it. */
bool mw_entry_is_trusted(const mcpw_config *config, const mw_entry *entry);

/* npm_settings.c and python_settings.c */
mw_registry_list mw_npm_registries(const mw_settings_view *view);
mw_registry_list mw_python_registries(const mw_settings_view *view);

/* `user` and `password` may each be NULL. */
void mw_use_password(mw_arena *arena, mw_registry *registry, const char *user,
                     const char *password);
/* Uses the login that the user's .netrc has for the registry's host, if there is one. */
void mw_use_netrc(const mw_settings_view *view, mw_registry *registry, mw_unknown *unknown);

/* These return NULL for a value that is unset or empty. A variable's name may have any case. */
const char *mw_view_variable(const mw_settings_view *view, const char *name);
const char *mw_view_flag(const mw_settings_view *view, const char *name);
/* The proxies and authorities that the view's variables name. */
mw_network mw_view_network(const mw_settings_view *view);
/* These return a path below the home folder or XDG_CONFIG_HOME, or NULL without that folder. */
const char *mw_view_home_path(const mw_settings_view *view, const char *name);
const char *mw_view_config_path(const mw_settings_view *view, const char *name);
/* Returns `name` in the folder that a variable such as APPDATA names, or NULL on other systems. */
const char *mw_view_windows_path(const mw_settings_view *view, const char *variable,
                                 const char *name);
/* Returns a path below each folder of XDG_CONFIG_DIRS, in their order. */
mw_strings mw_view_system_paths(const mw_settings_view *view, const char *name);
/* Returns NULL without a path. If the file exists but cannot be read, `unknown` says so. */
mw_settings_file *mw_view_open(const mw_settings_view *view, const char *path, mw_unknown *unknown);
/* Returns only the text of such a file, which may be empty. */
mw_str mw_view_file(const mw_settings_view *view, const char *path, mw_unknown *unknown);

/* Sets `unknown` if a file that we do not parse holds one of `words`. `path` may be NULL. */
void mw_flag_unparsed(const mw_settings_view *view, const char *path, const char *const *words,
                      mw_unknown *unknown);
/* Does so for each file of that name in `folder` and above it. */
void mw_flag_unparsed_above(const mw_settings_view *view, const char *folder, const char *name,
                            const char *const *words, mw_unknown *unknown);

/* Returns the first URL after `marker` in a command's output, or NULL. A command runs only once. */
const char *mw_ask_tool(mw_machine *machine, const char *const *argv, const char *marker);

/* These are the settings of npm, pnpm, yarn and bun: flags, then variables, then .npmrc files. */

/* The first file that has a key wins. */
enum {
    MW_NPMRC_MEMBER,  /* of a pnpm workspace */
    MW_NPMRC_PROJECT, /* in a workspace, its root */
    MW_NPMRC_PNPM_AUTH,
    MW_NPMRC_USER,
    MW_NPMRC_GLOBAL,
    MW_NPMRC_PNPM,
    MW_NPMRC_COUNT
};

typedef struct mw_npmrc {
    const mw_settings_view *view;
    mw_settings_file *files[MW_NPMRC_COUNT]; /* each may be NULL */
    const char *unset;                       /* an unset variable that the last value needed */
    mw_unknown unknown;
} mw_npmrc;

/* The project's files count only if the view trusts the project. */
mw_npmrc mw_npmrc_read(const mw_settings_view *view);
/* Returns a setting with its variables expanded, or NULL if it is unset or empty. */
const char *mw_npmrc_get(mw_npmrc *self, const char *key);
/* The same for a setting that may also be written as lines of `key[]=`, which it joins. */
const char *mw_npmrc_list(mw_npmrc *self, const char *key, char separator);
/* npm_network.c */
mw_network mw_npm_network(mw_npmrc *self);
/* Returns the path of one of pnpm's own files, or NULL for another package manager. */
const char *mw_pnpm_path(const mw_settings_view *view, const char *name);
