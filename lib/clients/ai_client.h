/*
 * All that we know of one AI client. Each has a file in this folder, which defines one
 * mw_ai_client. A field that is left out means "none" or "not known". To add a client, follow
 * docs/reference/adding-a-client.md.
 *
 * A path starts at the value of $VARIABLE, at the home folder (~), at the system's folder for the
 * settings of applications (@), at the root (/), or else in a project. A list of strings ends in
 * NULL, and a list of rows in an empty row. The macros of notation.h add both endings.
 */
#pragma once

#include "clients/dialect.h"
#include "clients/presentation.h"

/* What a client does with a result that is larger than its limit. */
typedef enum mw_result_excess {
    MW_EXCESS_UNKNOWN,
    MW_EXCESS_CUT,     /* the model gets only a part */
    MW_EXCESS_TO_FILE, /* the model gets the path of a file that holds the result */
} mw_result_excess;

/* docs/reference/results.md says how these are measured. A limit of 0 is none. */
typedef struct mw_client_results {
    bool shows_text; /* of a result that has both text and structuredContent */
    bool shows_structured;
    mw_result_excess excess;
    size_t bytes;
    size_t characters; /* in UTF-16 */
    size_t lines;
    size_t tokens;
    const char *bytes_variable; /* variables that set other limits, and that servers inherit */
    const char *tokens_variable;
    size_t notice_tokens; /* of what it tells the model about a result that is too large */
    /* Settings with a list of the tools that run unasked, which may need read_ref added. */
    const char *const *allow_files;
    const char *const *managed_allow_files; /* an administrator's, which stay as they are */
    const char *allow_list; /* its keys, with dots between them; items are as in `model_view` */
} mw_client_results;

/*
 * Files or folders of a client. All that exist count.
 *
 * Each of `paths` is a glob, in which ** is any depth and "" the folder itself. It may go on with a
 * mark, keys as in mw_selector, the mark again and a further glob. It then leads through the paths
 * that a file lists at those keys. notation.h has macros for this.
 */
typedef struct mw_location {
    const char *const *folders;
    const char *const *paths;
} mw_location;

#define MW_LIST_MARK "|"         /* The listed paths start where the glob before them started. */
#define MW_PROJECT_LIST_MARK "^" /* They start in a project. */
#define MW_LIST_MARKS MW_LIST_MARK MW_PROJECT_LIST_MARK
/* Among the folders of a place, this stands for the folder of each of the client's plugins. */
#define MW_EACH_PLUGIN "+"

/*
 * How a permission rule names tools. The examples are for the tool "drop" of the server "hub". Case
 * and the kind of punctuation do not matter, and a name may be a glob. The prefix is the one in the
 * client's `model_view`, or "mcp" if that has none.
 */
typedef enum mw_notation {
    MW_NAMES_TOOL,      /* drop */
    MW_NAMES_QUALIFIED, /* hub_drop, @hub/drop or mcp_hub_drop */
    MW_NAMES_PREFIXED,  /* mcp__hub__drop; rules without the prefix are skipped */
    MW_NAMES_EITHER,    /* drop or hub_drop */
    MW_NAMES_LOOSELY,   /* drop, alone or after any words; it then counts for every server */
    MW_NAMES_HOOKS,     /* a map from events to hooks, with matchers and commands */
    MW_NAMES_CONDITION, /* a condition on the annotations or arguments of calls */
    MW_NAMES_HEADER,    /* a Markdown file, in whose front matter prefixed names count */
    MW_NAMES_SCRIPT,    /* a file of code that runs before every call */
} mw_notation;

/* Selects the values of a document that name tools. */
typedef struct mw_selector {
    /*
     * Keys with slashes between them. * is every child, and @ the member for our server. The path
     * ends at a string, an array of strings, or an object whose keys count; "" is the whole
     * document. In YAML, as in the front matter of Markdown, each word under the last key counts.
     */
    const char *path;
    mw_notation notation;
    const char *server_key; /* a key beside the last that, if present, says which server is meant */
} mw_selector;

/* Files that may hold permission rules or hooks. The first two fields are those of mw_location. */
typedef struct mw_permission_place {
    const char *const *folders;
    const char *const *files;
    const mw_selector *selectors;
} mw_permission_place;

/* A variable that holds rules itself, as JSON. */
typedef struct mw_permission_variable {
    const char *name;
    const mw_selector *selectors;
} mw_permission_variable;

/* How the file of an agent says which tools the agent has. */
typedef enum mw_agent_format {
    MW_AGENT_TOOL_LIST, /* a list under `tools` */
    MW_AGENT_VERDICTS,  /* a map from globs to verdicts, of which the last that matches decides */
} mw_agent_format;

/* Where the client's settings name tools or commands, which the proxy must not get around. */
typedef struct mw_client_permissions {
    const mw_permission_place *places;
    const mw_permission_variable *variables;
    const char *hook_prefix; /* hooks see this and the bare tool, and not the model's name for it */
    const char *hook_tool;   /* hooks may see this one name for every MCP tool */
    const char *const *agents; /* files of agents with tools of their own, or folders of those */
    mw_agent_format agent_format;
    const mw_location *command_lists; /* files that may allow or deny servers by their command */
    const char *command_list_mark;    /* such a file does so only if it holds this text */
    const char *machine_key; /* of an entry; unless it is "local", the server runs elsewhere */
    /* Whether settings that no field describes let the model see a tool of the entry. */
    bool (*shows_tool)(mw_arena *arena, const mcpw_context *ctx, const struct mw_entry *entry,
                       const char *tool);
} mw_client_permissions;

/* In the keys of a switch list, this stands for the path of the project. */
#define MW_PROJECT_KEY "@"

/* A list outside the entries, whose names are off. */
typedef struct mw_switch_list {
    const char *keys; /* with dots between them */
    bool is_map;      /* the names are keys, each with the value false */
    /* Where the list is. A user's file serves a project's entry only under MW_PROJECT_KEY. */
    bool beside_servers;
    const char *const *user_file;
    const char *project_file;
} mw_switch_list;

/* How to switch things off. Where no list serves an entry, its own keys in `config` do. */
typedef struct mw_client_switches {
    mw_switch_list servers;
    mw_switch_list tools; /* by the names that the model sees */
} mw_client_switches;

/* The text that the user writes for the model. Each path is a file or a folder of files. */
typedef struct mw_client_instructions {
    const char *const *project;
    const char *const *user;
    const char *const *on_demand; /* folders of skills and commands */
    /* The folder of skills, for a client that ignores ~/.agents/skills. */
    const char *const *skills;
} mw_client_instructions;

typedef struct mw_transcript_place {
    const char *const *paths; /* the first whose variable is set counts */
    const char *pattern;      /* a glob for the rest of a transcript's path */
    const char *within;       /* if set, no other folder at the second level is searched */
    bool is_unreadable;       /* these transcripts have a format that we do not know */
} mw_transcript_place;

/* Transcripts spell tools as `model_view` says. The format's reader knows resources and prompts. */
typedef struct mw_client_transcripts {
    mcpw_transcript_format format; /* without one, its transcripts are reported as unread */
    const mw_transcript_place *places;
    const char *file_name;       /* a glob that tells the client's transcripts wherever they lie */
    const char *not_transcripts; /* a glob for the paths of other files among them */
    const char *own_server;      /* the server that they name for the client's own resource tools */
    bool hides_prompts;          /* they do not say which server a prompt came from */
    bool hides_results;
    /* We never saw the client write them, so they count only once they show a call of MCP. */
    bool is_second_hand;
    const char *const *refusals; /* texts by which an error says that the call was not run */
    const char *const *scopes;   /* how a server's name starts if the client put words before it */
    const char
        *bookkeeping; /* the types or first keys of records that are no part of a conversation */
} mw_client_transcripts;

typedef struct mw_ai_client {
    const char *id;              /* as in --client and in reports */
    const char *title;           /* as in sentences */
    const char *initialize_name; /* `clientInfo.name` in its `initialize` request */
    /* Globs for the NAME=value pairs that it sets anew for each conversation or window. */
    const char *const *session_variables;
    mw_dialect config;          /* its config files and how it starts servers: dialect.h */
    mw_presentation model_view; /* what it shows its model: presentation.h */
    mw_client_results results;
    const mw_location
        *plugins; /* the folder of each plugin or extension, whether it is on or off */
    const mw_location *editor_settings; /* the user's files that may name a proxy for the editor */
    mw_client_permissions permissions;
    mw_client_switches switches;
    mw_client_instructions instructions;
    mw_client_transcripts transcripts;
} mw_ai_client;

/* The known clients, in the order of reports. */
extern const mw_ai_client *const mw_ai_clients[];
/* Stands for any other client. It is not in the list. */
extern const mw_ai_client mw_generic_client;
/* The client whose names for tools, mcp__SERVER__TOOL, most others copy or accept in hooks. */
extern const mw_ai_client *const mw_most_copied_client;
/* The rules within a server's entry, in any client's config. */
extern const mw_selector mw_entry_selectors[];
/* The keys of an entry whose lists allow single tools, besides its dialect's MW_ROLE_ALLOW_TOOLS.
 */
extern const char *const mw_entry_allow_lists[];

#define mw_each_ai_client(client)                                                      \
    for (const mw_ai_client *const *client##_at = mw_ai_clients, *client; /* NOLINT */ \
         ((client) = *client##_at); client##_at++)

/* The client with this id, or else the generic one. */
const mw_ai_client *mw_ai_client_of(const char *id);
/* The client that gives this name in `initialize`, or else the generic one. Accepts NULL. */
const mw_ai_client *mw_ai_client_named(const char *name);
/* Whether some client sets the variable of a NAME=value pair anew for each conversation. */
bool mw_is_session_variable(const char *pair);
/* Whether some client sets this variable itself for the config of a plugin. */
bool mw_is_plugin_variable(mw_str name);
