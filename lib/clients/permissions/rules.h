/* Where clients name tools (places.c), what was found there (read.c), and its use (guard.c). */
#pragma once

#include "clients/config/dialect.h"
#include "clients/permissions/guard.h"

/* How a place names tools. */
typedef enum mw_notation {
    MW_NAMES_TOOL,      /* a name or glob, without the server */
    MW_NAMES_QUALIFIED, /* the same after the server's name, in whatever punctuation */
    MW_NAMES_PREFIXED,  /* the same after "mcp", among rules for other things */
    MW_NAMES_EITHER,    /* with or without the server */
    MW_NAMES_LOOSELY,   /* with or without a name for the server that we cannot know */
    MW_NAMES_HOOKS,     /* a map from events to hooks, with matchers and commands */
    MW_NAMES_CONDITION, /* a condition on calls, in a rule of Gemini CLI */
    MW_NAMES_HEADER,    /* a Markdown file, in whose front matter prefixed names count */
} mw_notation;

/* Some values in a document. */
typedef struct mw_selector {
    /*
     * Keys with slashes between them. * is every child, and @ the member for our server. It ends at
     * a string, an array of them, or an object whose keys count.
     */
    const char *path;
    mw_notation notation;
    const char *server_key; /* a key beside the last that, if present, says which server is meant */
} mw_selector;

typedef struct mw_guard_place {
    const char *client;
    const char *const *folders; /* as the paths of an mw_site, but all count */
    const char *const
        *files; /* below each folder; any part may be a glob, and ** any folders before the last */
    const mw_selector *selectors; /* ends in a row without a path */
} mw_guard_place;

/* Ends in a row without a client. */
extern const mw_guard_place mw_guard_places[];
/* Within a server's entry, in any client's config. */
extern const mw_selector mw_entry_selectors[];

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
