/* What an entry really runs: the command behind its wrappers, and the package behind that. */
#pragma once

#include "clients/launch/launchers.h"
#include "clients/launch/wrapped.h"

/*
 * A command line without `cmd /c`, `env`, `mcpw serve` or a simple `sh -c` around it. A word that
 * was cut out of a longer value has its own `text`, and the place of that whole value.
 */
typedef struct mw_invocation {
    mw_settings argv;      /* empty for a remote entry, or if a word was never expanded */
    mw_settings variables; /* each "NAME=value" that a wrapper sets */
    const char *program;   /* without folder or Windows extension, such as "npx"; or "" */
    const char *directory; /* NULL if the entry has none */
    mw_wrapping proxy;     /* the outermost `mcpw serve` */
} mw_invocation;

mw_invocation mw_unwrap(mw_arena *arena, const mw_entry *entry);

/* A flag of the launcher that bears on which registry is asked. */
typedef struct mw_registry_flag {
    const char *name;  /* in its long form, without dashes: "registry", "index-url" */
    const char *value; /* "" for a switch */
} mw_registry_flag;

typedef struct mw_package {
    mw_ecosystem ecosystem;
    const char *launcher; /* "npx", "pnpm dlx", "node" */
    const char *manager;  /* whose settings apply: "npm", "pnpm", "yarn", "bun", "uv", "pip" */
    const char *name;     /* as the registry knows it, so without alias or extras */
    const char *stem;     /* what precedes the version in the entry, so with them */
    /* A version, range or tag; for Python, specifiers such as "==1.2"; "" if there is none. */
    const char *request;
    bool pinned;        /* every start runs the same release */
    const char *folder; /* if it is installed; `request` is then the version there, if readable */
    const char *binary; /* the command to run, if the entry names that apart; "" for a script */
    mw_setting setting; /* the word that names it */
    mw_list(mw_registry_flag) flags;
    mw_invocation invocation;
    size_t first_argument; /* the index in `invocation.argv` of what goes to the server */
} mw_package;

/* All that an entry has its launcher install. */
typedef struct mw_bundle {
    mw_package main;
    mw_list(mw_package) others; /* of further -p and --with flags; only those from a registry */
    bool has_several;           /* also if some are paths or URLs */
    bool is_read;               /* the command is a launcher that we know, or an installed script */
    const char *gap;            /* why it may install more than these, or NULL */
} mw_bundle;

/* Reads the package.json of an installed package, and nothing else. */
mw_bundle mw_entry_bundle(mw_arena *arena, const mw_entry *entry);

static inline mw_package mw_entry_package(mw_arena *arena, const mw_entry *entry)
{
    return mw_entry_bundle(arena, entry).main;
}

/* package_spec.c: fill in `name`, `stem`, `request` and `pinned`. False for a path or a URL. */
bool mw_npm_spec_read(mw_arena *arena, mw_package *package, const char *spec);
bool mw_python_spec_read(mw_arena *arena, mw_package *package, const char *spec);
/* The same and `folder`, from the path of a script in node_modules. */
bool mw_installed_read(mw_arena *arena, mw_package *package, const char *script);
