/*
 * The stages of loading a config, in their order, and what they share. A mistake in a file becomes
 * a finding, and a failed allocation stays in the config's arena, so most stages cannot fail.
 */
#pragma once

#include "clients/config/consents.h"
#include "clients/config/support.h"
#include "core/base/map.h"

/* sites.c: from a client's usual places to paths, and back. */

/* The client and site of a path, for the client `only` or for any. The file is not yet read. */
mw_config_file mw_recognize(mcpw_config *config, const char *path, const mw_dialect *only);
mw_config_file mw_file_at_site(const mw_dialect *dialect, const mw_site *site, const char *path,
                               const char *project);

/* discover.c: which files count. */

void mw_discover(mcpw_config *config);
/* `text.ptr` is NULL to read the text from the file. */
void mw_add_named_file(mcpw_config *config, const char *path, mw_str text);

/* read.c: from a file to its tree and its maps of servers. */

void mw_read_file(mcpw_config *config, mw_config_file *file);

/* entry.c: from a map of servers to entries. */

/* Fill in what follows from the roles, once they are merged. */
void mw_entry_gather(mcpw_config *config, mw_entry *entry);
/* Report an issue of an entry. An error makes it invalid. */
void mw_entry_report(mcpw_config *config, mw_entry *entry, mw_issue issue, const char *format, ...)
    MW_PRINTF(4, 5);

/* validate.c: whether the client can use an entry as it is written. */

void mw_validate(mcpw_config *config, mw_entry *entry);

/* expand.c and launch.c: from values to an endpoint. */

/* The state of expanding one entry's values. */
typedef struct mw_expansion {
    mcpw_config *config;
    mw_entry *entry;
    mw_secrets secrets;
    mw_map includes;             /* from a path to its mw_include, once they are read */
    const char *const *env_file; /* the pairs of the client's own .env */
    mw_reference unresolved;     /* the last that had no value */
} mw_expansion;

/* Set `setting->text`. */
void mw_expand(mw_expansion *expansion, mw_role role, mw_setting *setting);
/* The contents of a file that the entry pulls in; before they are read, note the file instead. */
mw_str mw_include_file(mw_expansion *expansion, const char *path, mw_setting from);
/* Fill in `launch`, with the includes if they have been read. */
void mw_build_launch(mcpw_config *config, mw_entry *entry);
void mw_read_includes(mcpw_config *config, mw_entry *entry);

/* environment.c: the child's variables, as "NAME=value". */

/* A variable of the entry's client, which may come from its files; NULL if it is unset. */
const char *mw_client_variable(mw_expansion *expansion, mw_str name, mw_setting from);
/* The NAME=value pairs that servers inherit from the client's settings, weakest first. */
mw_strings mw_settings_variables(mw_arena *arena, const mw_entry *entry);
mw_strings mw_own_environment(mw_expansion *expansion, mw_str env_file);
const char *const *mw_child_environment(mcpw_config *config, const mw_entry *entry, mw_strings own);

/* summary.c: an entry for people. */

/* Whether a word of a command line could be the server: no flag, variable or launcher. */
bool mw_names_server(const char *word);
/* With `for_consent`, what could be code is shown even where it looks like a secret. */
const char *mw_summarize(mcpw_config *config, const mw_entry *entry, bool for_consent);

/* precedence.c: which entry of a name counts. It runs the stages above for each entry. */

void mw_resolve_entries(mcpw_config *config);

/* trust.c: the user's agreement to what a project wants to run. */

/* Starts as {0}. */
typedef struct mw_trust {
    bool loaded;
    mw_consents stored;
    mw_list(mw_consent) given;
} mw_trust;

bool mw_needs_trust(mcpw_config *config, const mw_entry *entry);
/* Leave a ready entry ready if the user agrees to it, and make it untrusted otherwise. */
void mw_trust_decide(mcpw_config *config, mw_trust *trust, mw_entry *entry);
void mw_trust_save(mcpw_config *config, const mw_trust *trust);

/* direct.c: a server without a file. `name` may be NULL. */

mcpw_status mw_add_endpoint(mcpw_config *config, const mcpw_endpoint *endpoint, const char *name,
                            mcpw_error **error);
