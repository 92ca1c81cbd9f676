/* What a proxy advertises, and where each name leads. Making a listing has no side effects. */
#pragma once

#include "clients/launch/serve.h"
#include "clients/permissions/permissions.h"
#include "clients/presentation.h"
#include "core/base/map.h"
#include "gateway/connect/weight.h"
#include "gateway/policy/marks.h"
#include "gateway/policy/policy.h"
#include "protocol/rpc/definer.h"

#include <mcpw/config.h>

/* What a listing needs to know of one server. */
typedef struct mw_listed_server {
    const char *name;
    const mcpw_entry *entry; /* for its client's tool filters; may be NULL */
    mw_server_rules rules;
    mw_str tools;        /* a JSON array; empty while they are unknown */
    mw_definer *definer; /* NULL unless `tools` are outlines */
    mw_str instructions;
    bool runs_tasks; /* see mw_runs_tasks() */
} mw_listed_server;

/* A tool of a server, with the names that lead to it. */
typedef struct mw_route {
    const mw_listed_server *server;
    const mw_node *tool; /* one level deep, and perhaps an outline; see mw_route_tree() */
    const char *own_name;
    const char *name;        /* as it is advertised; see mw_listing_name() */
    const char *long_name;   /* its server's prefix and `own_name`; usually the same as `name` */
    const char *server_note; /* see mw_listing_server_note() */
    mw_strings aliases;
    mw_marks marks;
    bool has_output_schema; /* and the client can take it */
    bool is_denied;
    bool is_read_only;
    bool is_hidden;        /* by a condition */
    bool is_named_by_rule; /* a client's rule or hook names it */
    bool is_advertised;    /* with `definition` */
    bool is_shortened;     /* `definition` is not the whole one */
    mw_str definition;
} mw_route;

typedef enum mw_own_kind {
    MW_OWN_SEARCH,
    MW_OWN_CALL_READONLY,
    MW_OWN_CALL,
    MW_OWN_READ_REF,
    MW_OWN_SHELL,
    MW_OWN_READ_GROUP,
    MW_OWN_WRITE_GROUP,
} mw_own_kind;

/* A tool of the proxy itself. */
typedef struct mw_own_tool {
    mw_own_kind kind;
    const char *name;
    const char *definition;
    const mw_listed_server *server; /* of a group */
} mw_own_tool;

typedef struct mw_listing_settings {
    const mcpw_context *ctx;
    const mcpw_tokenizer *tokenizer;
    mcpw_mode mode; /* not the default */
    int64_t list_budget;
    int64_t result_budget;
    bool has_result_budget; /* The user has given it, so it holds for every result. */
    int64_t view_budget;    /* what a result over the budget is trimmed to */
    bool is_client_modern;
    bool is_client_program; /* No model is behind it, so short definitions would only mislead. */
    bool client_defers;     /* It keeps definitions from its model until they are needed. */
    /* Called only if a tool could be reached under another name. */
    const mw_permissions *(*permissions)(void *data);
    void *data;
} mw_listing_settings;

/* A listing borrows its servers, and starts as {0}. */
typedef struct mw_listing {
    mw_arena arena;
    mw_listing_settings settings;
    mw_token_counter counter;
    mcpw_mode mode; /* never auto */
    const mw_listed_server *const *servers;
    size_t server_count;
    mw_strings labels;        /* for each server */
    mw_list(mw_route) routes; /* in the order of the servers, and then of the servers' lists */
    mw_map by_name;           /* and by long name and alias */
    mw_map by_own_name;       /* see mw_listing_find() */
    mw_list(mw_own_tool) own;
    mw_str instructions;
} mw_listing;

enum {
    MW_DEFAULT_LIST_BUDGET = 1000,
    MW_DEFAULT_RESULT_BUDGET = 8000,
    MW_DEFAULT_VIEW_BUDGET = 2000,
};

/* Whether the mode advertises every tool under its own name, and the instructions with them. */
static inline bool mw_mode_lists_all(mcpw_mode mode)
{
    return mode == MCPW_MODE_FULL || mode == MCPW_MODE_BRIEF;
}

/* The mode and the budgets: those that are asked for, else the policy's, else the defaults. */
mw_listing_settings mw_listing_settings_of(const mcpw_policy *policy, mcpw_mode mode,
                                           int64_t list_budget, int64_t result_budget);

mcpw_status mw_listing_make(mw_listing *listing, const mw_listing_settings *settings,
                            const mw_listed_server *const *servers, size_t count,
                            mcpw_error **error);
void mw_listing_cleanup(mw_listing *listing);
/* The tokens of the tools and instructions, or some number above `limit`. */
int64_t mw_listing_weigh(mw_listing *listing, int64_t limit);

/* names.c */

void mw_listing_add_labels(mw_listing *listing);
/* A server's name as it stands in the names of tools. No two servers have the same. */
const char *mw_listing_label(const mw_listing *listing, const mw_listed_server *server);
/* What stands before the names of a server's tools and prompts: "server__", or "". */
const char *mw_listing_prefix(const mw_listing *listing, mw_arena *arena,
                              const mw_listed_server *server);
/* "[server] " if its label does not tell a model which server it is, else "". */
const char *mw_listing_server_note(const mw_listing *listing, mw_arena *arena,
                                   const mw_listed_server *server);
/* The server with the longest prefix that starts `name`, or NULL. */
const mw_listed_server *mw_listing_owner(const mw_listing *listing, const char *name);
/*
 * The name for a server's tool or prompt: its own, behind the prefix. One that would be too long,
 * invalid or another server's is cut, and ends in a hash.
 */
const char *mw_listing_name(const mw_listing *listing, mw_arena *arena,
                            const mw_listed_server *server, const char *own_name);

/* routes.c */

/* Add the tools of all servers. */
void mw_listing_add_routes(mw_listing *listing);
/* Whether a model may learn of the tool. */
static inline bool mw_route_is_visible(const mw_route *route)
{
    return !route->is_denied && !route->is_hidden;
}
/* Whether a model that knows the tool's name gets its definition. */
static inline bool mw_route_is_explained(const mw_route *route)
{
    return !route->is_denied && !(route->marks.set & MW_MARK_NOT_FOUND);
}
/* Whether search and help lead to the tool. */
static inline bool mw_route_is_findable(const mw_route *route)
{
    return mw_route_is_explained(route) && !route->is_hidden;
}
/* Whether only `name` may reach the tool, so that the client sees what is called. */
static inline bool mw_route_is_direct_only(const mw_route *route)
{
    return route->is_named_by_rule || route->marks.set & MW_MARK_OWN_NAME;
}
/* Whether a permission rule names the tool, in any of its spellings. */
bool mw_route_is_named(const mw_route *route, const mw_permissions *permissions);
/* Why the tool has no definition and cannot be called, or NULL. Only an outline can lack one. */
const char *mw_route_fault(mw_arena *arena, const mw_route *route);
/* The whole tree of the server's own definition, or NULL if it has none. */
const mw_node *mw_route_tree(mw_arena *arena, const mw_route *route);
/* The definition as we would advertise it under `name`; empty if it has none. */
mw_str mw_route_define(mw_arena *arena, const mw_route *route, const char *name);
/* Find a tool by its server's name for it, or by an alias. NULL if there is none. */
const mw_route *mw_listing_find(const mw_listing *listing, const mw_listed_server *server,
                                const char *own_name);
/* Find a tool, even a denied one, by any name that a model may use. NULL if there is none. */
const mw_route *mw_listing_resolve(const mw_listing *listing, const char *name);

/* brief.c */

/* The definition with one sentence and its outermost types. `ptr` is NULL if it is short already.
 */
mw_str mw_route_shorten(mw_arena *arena, const mw_route *route);

/* own_tools.c */

/* The name of one of our tools, which gives way to a server's tool of that name. */
const char *mw_own_name(const mw_listing *listing, mw_arena *arena, mw_own_kind kind);
/* Define one of our tools. `more` is added to its description. */
mw_own_tool mw_own_define(const mw_listing *listing, mw_arena *arena, mw_own_kind kind,
                          const mw_listed_server *server, unsigned number, const char *more);

/* groups.c */

void mw_listing_add_groups(mw_listing *listing, const mw_listed_server *server);
