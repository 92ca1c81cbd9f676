/*
 * The stages of loading a config, in their order, and what they share. A mistake in a file becomes
 * a finding, and a failed allocation stays in the config's arena, so most stages cannot fail.
 */
#pragma once

#include "clients/config/consents.h"
#include "clients/config/plugins.h"
#include "clients/config/support.h"
#include "core/base/map.h"

/* sites.c */

/* The rank of a client's weakest site. There is room below it for the files of plugins. */
enum {
    MW_LOWEST_RANK = 1 << 22
};

/* Find the client and site of a path from its name alone. `only` may fix the client. */
mw_config_file mw_recognize(mcpw_config *config, const char *path, const mw_dialect *only);
mw_config_file mw_file_at_site(const mw_dialect *dialect, const mw_site *site, const char *path,
                               const char *project);

/* discover.c */

void mw_discover(mcpw_config *config);
/* Whether the caller's filter keeps this client. */
bool mw_is_wanted(const mcpw_config *config, const char *client);
/* Read a file and add it to the config. Returns NULL if it is there already. */
mw_config_file *mw_add_file(mcpw_config *config, mw_config_file found);
/* Returns a finder whose results live as long as the config. */
mw_finder mw_config_finder(mcpw_config *config, mw_map *files);
/* If `text.ptr` is NULL, the text is read from the file. */
void mw_add_named_file(mcpw_config *config, const char *path, mw_str text);

/* read.c */

/* For a plugin's file, this adds no entries; plugins.c knows where they are. */
void mw_read_file(mcpw_config *config, mw_config_file *file);
/* Report it if the servers of a plugin's file are in the wrong place. */
void mw_explain_no_servers(mcpw_config *config, mw_config_file *file);

/* entry.c */

/* Fill in what follows from the roles, once they are merged. */
void mw_entry_gather(mcpw_config *config, mw_entry *entry);
/* Report an issue of an entry. An error makes it invalid. */
void mw_entry_report(mcpw_config *config, mw_entry *entry, mw_issue issue, const char *message);

/* validate.c */

void mw_validate(mcpw_config *config, mw_entry *entry);

/* expand.c and launch.c */

/* The state of expanding one entry's values. */
typedef struct mw_expansion {
    mcpw_config *config;
    mw_entry *entry;
    mw_secrets secrets;
    mw_map includes;             /* Maps a path to its mw_include, once those are read. */
    const char *const *env_file; /* The pairs of the client's own .env file. */
    mw_reference unresolved;     /* The last reference that had no value. */
} mw_expansion;

/* Set `setting->text`. */
void mw_expand(mw_expansion *expansion, mw_role role, mw_setting *setting);
/* Returns the contents of an include. Before includes are read, it only notes the path. */
mw_str mw_include_file(mw_expansion *expansion, const char *path, mw_setting from);
/* Fill in `launch`, with the includes if they have been read. */
void mw_build_launch(mcpw_config *config, mw_entry *entry);
void mw_read_includes(mcpw_config *config, mw_entry *entry);

/* environment.c. Variables are "NAME=value" pairs. */

/* Returns a variable of the entry's client, which may come from its files; NULL if unset. */
const char *mw_client_variable(mw_expansion *expansion, mw_str name, mw_setting from);
/* Returns the pairs that servers inherit from the client's settings, weakest first. */
mw_strings mw_settings_variables(mw_arena *arena, const mw_entry *entry);
mw_strings mw_own_environment(mw_expansion *expansion, mw_str env_file);
/* The variables that choose a remote entry's proxy and authorities; NULL for the context's. */
const char *const *mw_remote_environment(mcpw_config *config, mw_entry *entry);

/* summary.c */

/* Whether a word of a command line could be the server: no flag, variable or launcher. */
bool mw_names_server(const char *word);
/* With `for_consent`, what could be code is shown even where it looks like a secret. */
const char *mw_summarize(mcpw_config *config, const mw_entry *entry, bool for_consent);

/* precedence.c runs the stages above for each entry. */

void mw_resolve_entries(mcpw_config *config);

/* trust.c */

/* Starts as {0}. */
typedef struct mw_trust {
    bool loaded;
    mw_consents stored;
    mw_list(mw_consent) given;
} mw_trust;

bool mw_needs_trust(mcpw_config *config, const mw_entry *entry);
/* Make a ready entry untrusted if it needs the user's consent and does not get it. */
void mw_trust_decide(mcpw_config *config, mw_trust *trust, mw_entry *entry);
void mw_trust_save(mcpw_config *config, const mw_trust *trust);

/* direct.c adds a server without a file. `name` may be NULL. */

mcpw_status mw_add_endpoint(mcpw_config *config, const mcpw_endpoint *endpoint, const char *name,
                            mcpw_error **error);
