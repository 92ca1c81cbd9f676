/*
 * What the rules of preflight share. A rule is a function in one of the tables of collect.c, and
 * judges a file, an entry, or one value of an entry.
 */
#pragma once

#include "clients/launch/launchers.h"
#include "clients/launch/package.h"
#include "commands/check/check.h"

/* A finding, and what it is about. */
typedef struct mw_remark {
    const mcpw_finding *finding;
    const mw_entry *entry; /* or NULL */
    bool restores;         /* its repair gives the entry back a key that holds it back */
    size_t file_order;
    size_t order;
    const struct mw_remark *repeats; /* the same finding, for another reader of the file */
} mw_remark;

typedef mw_list(mw_remark) mw_remarks;

/* In file order. */
mw_remarks mw_check_remarks(mw_arena *arena, const mcpw_config *config, bool portable);

/* What a string is for, where the launch fails if it is wrong. */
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
    mw_setting setting; /* `text` is never NULL */
    mw_role role;
    mw_str name; /* its key, or the flag before it; may be empty */
    mw_use use;
    const struct mw_entry_value
        *base;      /* the folder that a launcher changes to before it reads this */
    bool for_shell; /* a shell reads it, and takes its quotes and variables */
    bool in_script; /* it is a word of `setting.node`, not all of it */
    bool explained; /* it has a finding that would make later ones repetitions */
} mw_entry_value;

typedef mw_list(mw_entry_value *) mw_entry_values;

/* The values of the command that an entry comes down to, behind `env`, `sh -c` and the like. */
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
    const mw_entry_value *manifest;
    const mw_entry_value *command; /* the original one */
} mw_served;

typedef struct mw_checker {
    mw_arena *arena;
    const mcpw_config *config;
    const mcpw_context *ctx;
    bool portable;
    mw_remarks remarks;
    mw_map sources; /* our copies, since locating writes to a source */
    mw_map held;    /* the set of the entries of mw_hold_entry() */

    mw_config_file *file;
    const mw_dialect *dialect;
    const mw_entry *entry;  /* NULL while a file is judged, and then so is the rest */
    mw_entry_values values; /* all its strings */
    mw_entry_values argv;
    mw_map names; /* of its variables or headers, in lower case; filled on first use */
    mw_package package;
    mw_inner_command run;
    mw_served served;
} mw_checker;

/* checker.c */

/* Report an issue of the current entry or file. It is a warning unless it is `certain`. */
void mw_check_report(mw_checker *self, bool certain, mw_issue issue, const char *format, ...)
    MW_PRINTF(4, 5);
void mw_check_note(mw_checker *self, mw_issue issue, const char *format, ...) MW_PRINTF(3, 4);
/* Take a finding that is already made, or NULL, as one about the current entry. */
void mw_check_adopt(mw_checker *self, const mcpw_finding *finding);
/* A key for a map of things by their address. */
mw_str mw_address_key(mw_arena *arena, const void *address);
/* The place of a value, and of a part of its written text. */
mw_place mw_value_place(const mw_entry_value *value);
mw_place mw_value_part(const mw_entry_value *value, mw_str part);
/* Start an issue that points at the whole of a value. */
mw_issue mw_value_issue(const char *rule, const mw_entry_value *value, const char *hint);
/* As a string of JSON, which is one of TOML too. */
const char *mw_check_quote(mw_checker *self, mw_str text);
/* The edit that puts `text`, which needs no escapes that `part` lacks, in place of `part`. */
mw_edit mw_value_replace(mw_checker *self, const mw_entry_value *value, mw_str part,
                         const char *text);
mw_edit mw_check_rename(mw_checker *self, mw_setting member, mw_str name);
/* The words of plain text as the items of an array: "a", "b". */
const char *mw_check_items(mw_checker *self, mw_str words);
/* "Codex does not" or "Cursor may not". */
const char *mw_check_does_not(const mw_checker *self, bool certain);
/* Whether a fact is known of the entry's client. Without a client, our own way is the fact. */
bool mw_check_knows(const mw_checker *self, mw_fact fact);
/* Whether a server is of no use without a value of this name: a credential or an address. */
bool mw_name_is_vital(mw_str name);
/* Whether the last word of a name is among `words`, in any case. */
bool mw_name_ends_in(mw_str name, const char *const *words);
bool mw_is_variable_name(mw_str text);
/* In capitals, as the names of the environment usually are. */
bool mw_is_conventional_name(mw_str text);

/* repairs.c */

/* Whether spaces, quotes or invisible characters around a value cannot be meant. */
bool mw_may_respell(const mw_checker *self, const mw_entry_value *value);
/* The same for the control characters in what looks like a Windows path. */
bool mw_may_repair_path(const mw_checker *self, const mw_entry_value *value);
/* Whether a reference in another syntax is surely for the client to expand. */
bool mw_may_expand(const mw_entry_value *value, const mw_reference *reference);
/* Whether a member may become `key`, whose role is MW_ROLE_COUNT if it has none. */
bool mw_may_rename(const mw_checker *self, const mw_node *member, const char *key, mw_role role);
/* Whether a variable looks like a switch, of which we cannot know whether it grants or confines. */
bool mw_is_switch(const mw_entry_value *value);
/*
 * The client does not read a key that may confine the current entry. Any repair could then start
 * it with more than its author allowed, so it gets only those that restore such a key.
 */
void mw_hold_entry(mw_checker *self);
/* The last step of a check: take the other repairs off the findings of held entries. */
void mw_hold_back_repairs(mw_checker *self);

/* invocation.c */

/* Fill in `values`, `argv`, `package`, `run` and `served` for the current entry. */
void mw_check_read_entry(mw_checker *self);
/* The text of a word of `run`; "" past the end. */
const char *mw_run_word(const mw_checker *self, size_t index);
/* Whether `run` starts a known interpreter or package runner, which is no server by itself. */
bool mw_runs_launcher(const mw_checker *self);
/* Whether the wrappers leave the command's files where we would look for them. */
bool mw_check_sees_files(const mw_checker *self);

/* variables.c */

/* How the client writes a variable in values of `role`; NULL if it expands none there. */
const char *mw_check_spell_variable(const mw_checker *self, mw_role role, mw_str name);

/* paths.c */

/* The absolute path that a value names; NULL where that cannot be known. */
const char *mw_check_resolve(const mw_checker *self, const mw_entry_value *value);
/* Whether the path may be right in other projects, for which the entry is meant too. */
bool mw_check_varies_by_project(const mw_checker *self, const mw_entry_value *value);

/* folders.c */

/* The index in `run` of the first folder that the reference file server is given, or 0. */
size_t mw_check_served_folders(const mw_checker *self);

/* served.c */

void mw_check_read_served(mw_checker *self);

/* For an entry without a file, in place of all other rules. */
void mw_check_direct(mw_checker *self);

/* The functions that the rows name. */
#define RULE(name, id, traits, step, summary) step
#define ON_FILE(n, function) void function(mw_checker *self);
#define ON_ANY_ENTRY ON_FILE
#define ON_ENTRY ON_FILE
#define ON_VALUE(n, function) void function(mw_checker *self, mw_entry_value *value);
#define WITH(rule) _Static_assert(sizeof &(rule), "there must be such a rule");
#define LOADER
#include "core/findings/check_rows.h"
