/* The programs that start other programs: shells, runtimes, package runners and containers. */
#pragma once

#include "core/base/str.h"

typedef enum mw_launcher_kind {
    MW_LAUNCHER_NONE,
    MW_LAUNCHER_PREFIX,      /* It runs the command that follows its options, as `env` does. */
    MW_LAUNCHER_SHELL,       /* It runs the script that follows -c. */
    MW_LAUNCHER_OTHER_SHELL, /* It hands all its arguments to a shell, as `cmd` and `ssh` do. */
    MW_LAUNCHER_RUNTIME,     /* It is an interpreter, or it runs packages. */
    MW_LAUNCHER_CONTAINER,
} mw_launcher_kind;

typedef enum mw_ecosystem {
    MW_ECOSYSTEM_NONE, /* This also stands for a path, a git repository or a URL. */
    MW_ECOSYSTEM_NPM,
    MW_ECOSYSTEM_PYTHON,
} mw_ecosystem;

/* How a command line names a script and other files. */
typedef struct mw_script_syntax {
    bool takes_script;  /* The first operand is a file, whatever its name. */
    bool takes_package; /* The first operand is a package, even if it ends in .js. */
    const char *const *folder_flags;
    const char *const *file_flags; /* Their value must exist, as a file or a folder. */
    const char *const *code_flags; /* No script follows these. */
} mw_script_syntax;

/* How a command line names packages. Each list holds globs for flags that take a value. */
typedef struct mw_package_syntax {
    mw_ecosystem ecosystem;
    bool runs_own_code; /* The operand is a script or a command, and not a package. */
    const char *const *package;
    const char *const *companion; /* The value is a package that is installed as well. */
    const char *const *listing;   /* The value is a file that names more such packages. */
    const char *const *registry;
    const char *const *other;
    const char *const *registry_switches; /* These take no value. */
    const char *const *switches; /* All other flags without a value; NULL if we do not know them. */
} mw_package_syntax;

/* A way to have a launcher run a package. */
typedef struct mw_package_command {
    const char *words; /* The program and its subcommands, such as "uv tool run". */
    const mw_package_syntax *syntax;
    bool takes_late_flags; /* Flags after the package are the launcher's too, up to `--`. */
} mw_package_command;

typedef struct mw_launcher {
    const char *const *programs; /* These are globs in lower case. */
    mw_launcher_kind kind;
    const mw_script_syntax *script;     /* NULL if we cannot tell which word is the script. */
    const char *manager;                /* The package manager whose settings apply, or NULL. */
    const mw_package_command *commands; /* NULL, or an array that ends in a row without words. */
} mw_launcher;

/* `command` may have a folder and a Windows extension. An unknown program gets an empty row. */
const mw_launcher *mw_launcher_of(mw_str command);
