/*
 * Declares what the rules of a check share. The rules are listed in core/findings/check_rows.h.
 * The function of an ON_VALUE row looks like this, and those of other rows take only `self`:
 *
 *     void mw_check_example(mw_checker *self, mw_entry_value *value)
 *     {
 *         if (value->role == MW_ROLE_ARGS && mw_equal(value->setting.text, "--old"))
 *             mw_check_report(self, false, mw_value_issue(MW_RULE_EXAMPLE, value, "write --new"),
 *                             "--old has no effect");
 *     }
 */
#pragma once

#include "clients/config/plugins.h"
#include "clients/launch/package.h"
#include "commands/check/check.h"

typedef enum mw_rule_trait {
    MW_NEEDS_MACHINE = 1,   /* The same files may break the rule on some machines only. */
    MW_BREAKS_SHAPE = 2,    /* An error makes a client with `drops_file` refuse the file. */
    MW_REPAIR_ADDS_KEY = 4, /* Two such repairs at once could give an entry the same key twice. */
    MW_IS_NOTE = 8,         /* Its findings only inform. */
    MW_IS_ADVICE = 16,      /* Its findings are notes, but a strict check fails on them. */
} mw_rule_trait;

bool mw_rule_has(const char *id, mw_rule_trait trait);

/* A finding together with the entry that it is about. */
typedef struct mw_remark {
    const mcpw_finding *finding;
    const mw_entry *entry; /* NULL for a finding about a file */
    bool restores;         /* The repair restores a key that restricts the entry. */
    size_t file_order;
    size_t order;
    const struct mw_remark *repeats; /* an equal finding for another client that reads the file */
    const mcpw_finding *shown;       /* as the caller sees it, or NULL if it is ignored */
} mw_remark;

typedef mw_list(mw_remark) mw_remarks;

/* Runs all rules, and returns the findings in the order of their files and lines. */
mw_remarks mw_check_remarks(mw_arena *arena, const mcpw_config *config, bool portable);

/* What a string is used for. With any use but the first, a wrong string breaks the launch. */
typedef enum mw_use {
    MW_USE_OTHER,
    MW_USE_PROGRAM,
    MW_USE_FILE,  /* a script */
    MW_USE_INPUT, /* a file that the program reads at its start */
    MW_USE_FOLDER,
    MW_USE_PATH, /* a file or a folder */
    MW_USE_URL,
} mw_use;

/* One string of an entry, or one word of a shell's script. */
typedef struct mw_entry_value {
    mw_setting setting; /* `written` is as in the file, and `text` is expanded and never NULL */
    mw_role role;
    mw_str name; /* its key or the flag before it, or empty */
    mw_use use;
    const struct mw_entry_value *base; /* the folder that the launcher changes to first, or NULL */
    bool for_shell;                    /* A shell reads it, and handles its quotes and variables. */
    bool in_script;                    /* It is only one word of `setting.node`. */
    bool explained;                    /* A finding explains it, so later rules skip it. */
} mw_entry_value;

typedef mw_list(mw_entry_value *) mw_entry_values;

/* The command that an entry really runs, behind wrappers such as `env` and `sh -c`. */
typedef struct mw_inner_command {
    mw_entry_value **words;
    size_t count;
    const char *program;         /* without folder and extension; "" if there is none */
    const mw_launcher *launcher; /* never NULL */
} mw_inner_command;

/* The values that `mcpw serve` reads. Each may be NULL. */
typedef struct mw_served {
    const mw_entry_value *program;
    const mw_entry_value *policy;
    const mw_entry_value *api_file;
    const mw_entry_value *command; /* the server's own command, after `--` */
} mw_served;

/* The state of a check, with the file and the entry that the rules now look at. */
typedef struct mw_checker {
    mw_arena *arena;
    const mcpw_config *config;
    const mcpw_context *ctx;
    bool portable; /* Findings of rules with MW_NEEDS_MACHINE are dropped. */
    mw_remarks remarks;
    mw_map sources; /* for mw_source_copy() */
    mw_map held;    /* the entries that were passed to mw_hold_entry() */

    mw_config_file *file;
    const mw_dialect *dialect;
    const mw_entry *entry;  /* This and the fields below are unset while a file is checked. */
    mw_entry_values values; /* all strings of the entry */
    mw_entry_values argv;   /* those that are its command and arguments */
    mw_map names;           /* its variables or headers in lower case, filled on first use */
    mw_bundle bundle;
    mw_inner_command run;
    mw_served served;
} mw_checker;

/* checker.c */

/*
 * Reports an issue of the current entry or file. Pass `certain` if the entry is sure to fail, which
 * makes it an error. Otherwise it is a warning, or a note if its rule has MW_IS_NOTE.
 */
void mw_check_report(mw_checker *self, bool certain, mw_issue issue, const char *format, ...)
    MW_PRINTF(4, 5);
/* Adds a finished finding to the current entry. NULL is ignored. */
void mw_check_adopt(mw_checker *self, const mcpw_finding *finding);
/* Makes a map key out of an address. */
mw_str mw_address_key(mw_arena *arena, const void *address);
/* Returns the place of a part of a value's written text. */
mw_place mw_value_part(const mw_entry_value *value, mw_str part);
/* Starts an issue that points at the whole of a value. */
mw_issue mw_value_issue(const char *rule, const mw_entry_value *value, const char *hint);
/* Writes `text` as a JSON string, which is also a valid TOML string. */
const char *mw_check_quote(mw_checker *self, mw_str text);
/* Makes an edit that replaces `part` with `text`. `text` is not escaped. */
mw_edit mw_value_replace(mw_checker *self, const mw_entry_value *value, mw_str part,
                         const char *text);
mw_edit mw_check_rename(mw_checker *self, mw_setting member, mw_str name);
/* Writes the words of `words` as the items of an array: "a", "b". */
const char *mw_check_items(mw_checker *self, mw_str words);
/* Returns words such as "Codex does not" or "Cursor may not". */
const char *mw_check_does_not(const mw_checker *self, bool certain);
/* Whether we have verified a fact about the entry's client. Without a client, all facts hold. */
bool mw_check_knows(const mw_checker *self, mw_fact fact);
/* Whether the name is that of a credential or an address, which a server cannot do without. */
bool mw_name_is_vital(mw_str name);
/* Whether the last word of a name is among `words`, in any case. */
bool mw_name_ends_in(mw_str name, const char *const *words);
bool mw_is_variable_name(mw_str text);
/* Whether `text` is a variable's name in capitals, as is usual in the environment. */
bool mw_is_conventional_name(mw_str text);

/* repairs.c */

/* Whether spaces, quotes or invisible characters around a value cannot be meant. */
bool mw_may_respell(const mw_checker *self, const mw_entry_value *value);
/* Whether the control characters in a Windows path may be turned back into backslashes. */
bool mw_may_repair_path(const mw_checker *self, const mw_entry_value *value);
/* Whether a reference in another syntax is surely for the client to expand. */
bool mw_may_expand(const mw_entry_value *value, const mw_reference *reference);
/* Whether a member may be renamed to `key`. `role` is MW_ROLE_COUNT if the key has none. */
bool mw_may_rename(const mw_checker *self, const mw_node *member, const char *key, mw_role role);
/* Whether a variable looks like a switch. We cannot know if such a switch grants or restricts. */
bool mw_is_switch(const mw_entry_value *value);
/*
 * Call this if the client ignores a key that may restrict the current entry. A repair could then
 * start the server with more rights than intended, so only repairs that restore such a key are
 * kept.
 */
void mw_hold_entry(mw_checker *self);
/* Removes all other repairs from the findings of held entries. This runs after the rules. */
void mw_hold_back_repairs(mw_checker *self);

/* invocation.c */

/* Fills in `values`, `argv`, `package`, `run` and `served` for the current entry. */
void mw_check_read_entry(mw_checker *self);
/* Returns the text of a word of `run`, or "" past the end. */
const char *mw_run_word(const mw_checker *self, size_t index);
/* Whether `run` starts a known interpreter or package runner, which is no server by itself. */
bool mw_runs_launcher(const mw_checker *self);
/* Whether the wrappers keep the folder and PATH as they are, so that we can look for files. */
bool mw_check_sees_files(const mw_checker *self);

/* options.c: checks the options around a word of `run`, which `noun` names, such as "image". */
void mw_check_option_sides(mw_checker *self, size_t operand, const char *noun);

/* variables.c, paths.c, folders.c and served.c */

/* Returns how the client writes a variable in values of `role`, or NULL if it expands none. */
const char *mw_check_spell_variable(const mw_checker *self, mw_role role, mw_str name);

/* Returns the absolute path that a value names, or NULL if that cannot be known. */
const char *mw_check_resolve(const mw_checker *self, const mw_entry_value *value);
/* Whether the entry also serves other projects, in which the path may exist. */
bool mw_check_varies_by_project(const mw_checker *self, const mw_entry_value *value);

/* Returns the index in `run` of the first folder given to the reference file server, or 0. */
size_t mw_check_served_folders(const mw_checker *self);

/* Fills in `served`, and gives the files that `mcpw serve` reads their use. */
void mw_check_read_served(mw_checker *self);

/* Checks an entry that comes from no file. No other rule runs for such an entry. */
void mw_check_direct(mw_checker *self);

/* Declare the functions that the rows name. */
#define RULE(name, id, traits, step, summary) step
#define ON_FILE(n, function) void function(mw_checker *self);
#define ON_ANY_ENTRY ON_FILE
#define ON_ENTRY ON_FILE
#define ON_VALUE(n, function) void function(mw_checker *self, mw_entry_value *value);
#define WITH(rule) _Static_assert(sizeof((rule)[0]), "there must be such a rule");
#define LOADER
#include "core/findings/check_rows.h"
