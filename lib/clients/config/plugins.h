/*
 * Plugins, which some clients call extensions, bundles or powers. A client's mw_plugin_format says
 * how they are laid out and which are switched on. Their servers then become ordinary entries.
 */
#pragma once

#include "clients/config/places.h"
#include "clients/config/support.h"

/* Among `override_keys`, this stands for the plugin's id. */
#define MW_PLUGIN_KEY "+"

typedef struct mw_plugin mw_plugin;

/* What counts if a plugin has a file of servers, and its manifest declares some too. */
typedef enum mw_plugin_sources {
    MW_SOURCES_BOTH,
    MW_SOURCES_MANIFEST,
    MW_SOURCES_FILE,
} mw_plugin_sources;

typedef struct mw_plugin_format {
    /* Files. Of several paths below the plugin's folder, the first that exists counts. */
    const char *const *manifests;
    const char *manifest_mark; /* a dotted key that tells a manifest from other files of its name */
    const char *const *server_files;
    const char *servers_key; /* in the manifest: a map of servers, a path, or a list of those */
    bool has_one_server;     /* that key holds one server, which has the plugin's name */
    mw_plugin_sources sources;
    const char *const *other_keys; /* of an entry, which the client takes only from a plugin */
    const char *catalog; /* in a folder above, it lists plugins, which then need no manifest */

    /* Names. With a prefix, a server's name is the prefix, the plugin's name and the key. */
    const char *name_prefix;
    const char *name_separator;
    bool later_wins; /* a plugin's entry beats the user's and earlier plugins' of the same name */
    bool merges;     /* the user's entry of the same name is merged into the plugin's */
    bool drops_duplicates; /* it is dropped if a configured entry has the same command or URL */

    /* Values. */
    const char *options_key; /* in the manifest: declares the options of ${user_config.KEY} */
    bool hides_secrets;      /* options that are marked sensitive are in the system's keychain */
    const char *encrypted;   /* the start of a value that only the client can read */
    bool starts_inside;      /* a server without a cwd starts in the plugin's folder */
    bool cwd_inside;         /* a relative cwd starts there */
    const char *own_program; /* a program that comes with the client */

    /* The user's file that overrides a plugin's servers, and the keys that lead to their names. */
    const char *const *override_file;
    const char *override_keys; /* with dots between them */

    /* Call mw_add_plugin() for each plugin that is installed and switched on. */
    void (*find)(mcpw_config *config, mw_finder *finder);
    /* Set the plugin's variables, once its manifest is read. */
    void (*prepare)(mcpw_config *config, mw_finder *finder, mw_plugin *plugin);
    /* Apply what overrides the keys of one of its entries. */
    void (*adjust)(mcpw_config *config, mw_entry *entry);
} mw_plugin_format;

struct mw_plugin {
    /* The format's `find` sets the first two, and those of the others that it knows. */
    const mw_dialect *dialect;
    const char *folder;
    const char *name; /* By default this is the manifest's name, or else the folder's. */
    const char *marketplace;
    mcpw_scope scope;
    const char *project;    /* The project whose own files bring or enable the plugin. */
    const mw_node *options; /* The user's values for its options. */
    const char *catalog;    /* The path of a file whose list of plugins declares its servers. */

    const mw_plugin_format *format;
    const char *id; /* NAME@MARKETPLACE, or the name alone. */
    const mw_node *manifest;
    bool is_named;        /* The caller named one of its files; it was not discovered. */
    bool is_source;       /* It is installed nowhere, so its files are their author's. */
    mw_strings variables; /* The NAME=value pairs for ${NAME} in its files. */
    mw_strings exported;  /* The pairs that its servers get. */
    mw_strings withheld;  /* The variables that the client asks for, and we have no value of. */
};

/* Returns the plugin that brings an entry, or the entry that it is merged with; or NULL. */
static inline const mw_plugin *mw_plugin_of(const mw_entry *entry)
{
    while (entry->extends)
        entry = entry->extends;
    return entry->file ? entry->file->plugin : NULL;
}

static inline bool mw_plugin_reads_key(const mw_plugin *plugin, const char *key)
{
    return plugin && mw_strv_has(plugin->format->other_keys, key);
}

/* The formats, in clients/plugins. */
extern const mw_plugin_format mw_claude_code_plugins, mw_claude_desktop_plugins, mw_codex_plugins,
    mw_copilot_cli_plugins, mw_gemini_cli_plugins, mw_kiro_plugins;

/* plugins.c */

void mw_add_plugin(mcpw_config *config, mw_finder *finder, mw_plugin found);
/* Returns the manifest of the plugin in `folder`, or NULL. */
const mw_node *mw_plugin_manifest(mw_finder *finder, const mw_plugin_format *format,
                                  const char *folder);
/* Returns the item of a catalog's list that has this name, or NULL. */
const mw_node *mw_catalog_item(const mw_node *catalog, const char *name);
/* Returns the subfolder with the highest version as its name, or NULL. */
const char *mw_newest_version(mw_arena *arena, const char *folder);
/* Let the members of `node`, which is in `file`, replace the entry's values for a set of roles. */
void mw_entry_override(mw_entry *entry, mw_config_file *file, const mw_node *node, unsigned roles);
/* Returns the name that the client gives to the server at `key`. */
const char *mw_plugin_server_name(mw_arena *arena, const mw_plugin *plugin, const char *key);
/* Read a file that the caller named as a part of its plugin. Returns false if it has no plugin. */
bool mw_add_named_plugin(mcpw_config *config, const mw_config_file *recognized);

/* plugin_values.c */

/* Give the plugin a variable for its files, and with `exported` for its servers too. */
void mw_plugin_set(mw_arena *arena, mw_plugin *plugin, const char *name, const char *value,
                   bool exported);
/* The same for a path, which the client writes as its system does. */
void mw_plugin_set_path(mw_arena *arena, mw_plugin *plugin, const char *name, const char *path,
                        bool exported);
/* Whether the client takes the reference from the plugin, which may be NULL. */
bool mw_plugin_supplies(const mcpw_context *ctx, const mw_plugin *plugin,
                        const mw_reference *reference);
/* Returns the value of such a reference. `ptr` is NULL if only the client has it. */
mw_str mw_plugin_value(mw_arena *arena, const mw_plugin *plugin, const mw_reference *reference,
                       mw_secrets *secrets);
/* Replace each argument that is an option with several values by those values. */
void mw_plugin_spread_arguments(mw_arena *arena, mw_entry *entry);
