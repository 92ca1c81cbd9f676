/* The permission rules that were found in the places that clients list. */
#pragma once

#include "clients/ai_client.h"
#include "clients/permissions/guard.h"

typedef enum mw_guard_kind {
    MW_GUARD_GLOB,  /* for the plain spelling of server and tool; see mw_plain_spelling() */
    MW_GUARD_REGEX, /* for the name that `client` gives a tool of `server` */
    MW_GUARD_TEXT,  /* a script, or a file that does not parse */
    MW_GUARD_ALL,   /* every tool; the pattern says why */
} mw_guard_kind;

typedef struct mw_guard {
    mw_guard_kind kind;
    const char *file;
    mw_str pattern;
    const char *client;
    const char *server;     /* for a glob, what precedes the tool's name */
    const char *project_of; /* the client, if the file is one of a project's */
} mw_guard;

struct mw_guards {
    mw_list(mw_guard) rules;
};

/*
 * In lower case, with one _ for each run of punctuation but * and ?, and none at the ends. So the
 * many ways to write server and tool, such as Mcp(a:b), mcp__a__b and @a/b, nearly coincide.
 */
const char *mw_plain_spelling(mw_arena *arena, mw_str name);

/* Take the next run of letters, digits, _ and - off `rest`. */
bool mw_next_name(mw_str *rest, mw_str *word);

/* Whether each agent that has some of the entry's tools in its list also has `tool`. */
bool mw_agents_show(mw_arena *arena, const mcpw_context *ctx, const mw_entry *entry,
                    const char *tool);

/* Whether a rule catches `call_tool` as it does any other tool, and so names none. */
bool mw_guard_is_for_whole_server(const mw_guard *rule, mw_arena *scratch);
