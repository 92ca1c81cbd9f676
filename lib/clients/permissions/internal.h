/* The permission rules that clients keep, and the calls that collect them. */
#pragma once

#include "clients/config/places.h"
#include "clients/permissions/permissions.h"

/* This stands for any server or tool in a test of a rule, since no real rule spells it out. */
#define MW_ARBITRARY_NAME "q0"

/* The name of a tool may hold these besides letters and digits. */
#define MW_NAME_SYMBOLS "_-"

typedef enum mw_permission_kind {
    MW_PERMISSION_GLOB,  /* It matches server and tool in mw_plain_spelling(). */
    MW_PERMISSION_REGEX, /* It matches the name that `client` gives a tool of `server`. */
    MW_PERMISSION_TEXT,  /* It is a script or other free text, which `client` reads. */
    MW_PERMISSION_ALL,   /* It names every tool, and the pattern says why. */
} mw_permission_kind;

typedef struct mw_permission_rule {
    mw_permission_kind kind;
    const char *file;
    mw_str pattern;
    const char *client;
    const char *server;     /* For a glob, this is what precedes the tool's name. */
    const char *kept_by;    /* The client that reads the file. */
    const char *project_of; /* The client, if the file belongs to a project. */
} mw_permission_rule;

struct mw_permissions {
    mw_list(mw_permission_rule) rules;
};

/*
 * Returns `name` in lower case, with one _ for each inner run of punctuation other than * and ?.
 * The many ways to write server and tool, such as Mcp(a:b), mcp__a__b and @a/b, then nearly
 * coincide.
 */
const char *mw_plain_spelling(mw_arena *arena, mw_str name);

/* Returns the YAML header of a Markdown file, or an empty string. */
static inline mw_str mw_front_matter(mw_str text)
{
    const char *end = mw_find(text, MW_STR("\n---"));
    return end ? mw_str_between(text.ptr, end) : MW_STR("");
}

/* Returns the lines of YAML that have `key`, at any depth, and the lines below them. */
mw_str mw_yaml_under(mw_arena *arena, mw_str text, const char *key);

/* Whether each agent that has some of the entry's tools in its list also has `tool`. */
bool mw_agents_show(mw_arena *arena, const mcpw_context *ctx, const mw_entry *entry,
                    const char *tool);

/* Whether a rule catches `call_tool` as it does any other tool, and so names none. */
bool mw_is_for_whole_server(const mw_permission_rule *rule, mw_arena *scratch);

enum {
    MW_LONGEST_RULE = 1024 /* A longer rule is treated as free text. */
};

/* The state of collecting rules from files (read.c), names (names.c) and hooks (hooks.c). */
typedef struct mw_permission_reader {
    mw_arena *arena;
    mw_permissions *permissions;
    mw_arena *scratch;
    mw_finder finder;
    const char *entry;
    const char *plain_entry;
    mw_map scripts; /* Maps each script that was read to what it does. */
    const mw_ai_client *client;
    const char *file;
    bool in_project;
    bool met_whole_server; /* A rule was dropped because it is for the whole server. */
} mw_permission_reader;

/* names.c */

void mw_collect_rule(mw_permission_reader *self, mw_permission_kind kind, mw_str pattern,
                     const char *client, const char *server);
/* `why` completes the sentence "FILE has ...". */
void mw_collect_all_tools(mw_permission_reader *self, const char *why);
void mw_collect_name(mw_permission_reader *self, mw_str written, mw_notation notation);
void mw_collect_prefixed_words(mw_permission_reader *self, mw_str text);
void mw_collect_text(mw_permission_reader *self, mw_str text);
bool mw_names_our_server(mw_permission_reader *self, mw_str server);

/* hooks.c */

void mw_collect_hooks(mw_permission_reader *self, const mw_node *events);
/* Collect the hooks in the front matter of an agent or a skill, from the text under `hooks`. */
void mw_collect_yaml_hooks(mw_permission_reader *self, mw_str text);
/* Collect from code that runs before every call. */
void mw_collect_script(mw_permission_reader *self, mw_str code);
