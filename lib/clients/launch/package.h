/* Finds what an entry really runs: the command behind its wrappers, and the package behind that. */
#pragma once

#include "clients/launch/launchers.h"
#include "clients/launch/wrapped.h"

/*
 * A command line without `cmd /c`, `env`, `mcpw serve` or a simple `sh -c` around it. A word that
 * was cut out of a longer value has its own `text`, and the place of that whole value.
 */
typedef struct mw_invocation {
    mw_settings argv;      /* Empty for a remote entry, or if a word was never expanded. */
    mw_settings variables; /* Each "NAME=value" that a wrapper sets. */
    const char *program;   /* A bare name such as "npx", or "" if `argv` is empty. */
    const char *directory; /* NULL if the entry has none */
    mw_wrapping proxy;     /* The outermost `mcpw serve`. */
} mw_invocation;

mw_invocation mw_unwrap(mw_arena *arena, const mw_entry *entry);

/* A flag of the launcher that bears on which registry is asked. */
typedef struct mw_registry_flag {
    const char *name;  /* The long form without dashes, such as "index-url". */
    const char *value; /* This is "" for a flag that takes no value. */
} mw_registry_flag;

typedef struct mw_package {
    mw_ecosystem ecosystem;
    const char *launcher; /* "npx", "pnpm dlx", "node" */
    const char *manager;  /* The package manager whose settings apply, such as "npm" or "uv". */
    const char *name;     /* The name in the registry, without alias or extras. */
    const char *stem;     /* The text before the version in the entry, with alias and extras. */
    /* A version, range or tag; for Python, specifiers such as "==1.2"; "" if there is none. */
    const char *request;
    bool pinned;        /* Every start runs the same release. */
    const char *folder; /* Where it is installed, or NULL. `request` is then the version there. */
    const char *binary; /* The command to run, if the entry names it apart; "" for a script. */
    mw_setting setting; /* The word that names the package. */
    mw_list(mw_registry_flag) flags;
    mw_invocation invocation;
    size_t first_argument; /* Where the server's own arguments start in `invocation.argv`. */
} mw_package;

/* All that an entry has its launcher install. */
typedef struct mw_bundle {
    mw_package main;
    mw_list(mw_package) others; /* The registry packages of further -p and --with flags. */
    bool has_several;           /* Here, paths and URLs count as packages too. */
    bool is_read;               /* The command is a known launcher or an installed script. */
    const char *gap;            /* Why the entry may install more than these, or NULL. */
    mw_setting spec;            /* The word that names the main package, also by a path or a URL. */
    /* These are indexes in `main.invocation.argv`, or 0. */
    size_t operand;      /* The package or command that ends the launcher's flags. */
    size_t unknown_flag; /* The first flag that the launcher is not known to have. */
} mw_bundle;

/* The only file that this reads is the package.json of an installed package. */
mw_bundle mw_entry_bundle(mw_arena *arena, const mw_entry *entry);

/* These fill in `name`, `stem`, `request` and `pinned`. They return false for a path or a URL. */
bool mw_npm_spec_read(mw_arena *arena, mw_package *package, const char *spec);
bool mw_python_spec_read(mw_arena *arena, mw_package *package, const char *spec);
/* This also fills in `folder`, from the path of a script in node_modules. */
bool mw_installed_read(mw_arena *arena, mw_package *package, const char *script);
