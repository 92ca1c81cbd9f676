/**
 * @file
 * A policy: which tools a proxy allows, pins and hides, and what it keeps of their results.
 *
 * A policy never changes and needs no context, so any number of threads may read one.
 */
#ifndef MCPW_POLICY_H
#define MCPW_POLICY_H

#include <mcpw/context.h>

MCPW_BEGIN_DECLS

typedef struct mcpw_policy mcpw_policy;

/** How a proxy advertises tools. */
typedef enum mcpw_mode {
    MCPW_MODE_DEFAULT = 0, /**< The policy's, or else auto. */
    MCPW_MODE_AUTO = 1,    /**< Full; past the list budget, brief for one server and else search. */
    MCPW_MODE_FULL = 2,
    MCPW_MODE_GROUPED = 3,
    MCPW_MODE_SEARCH = 4,
    MCPW_MODE_CODE = 5,
    MCPW_MODE_BRIEF = 6 /**< Every tool under its own name, with a short definition. */
} mcpw_mode;

/** For a budget, where 0 stands for the default: no tokens of listing, or no limit on results. */
#define MCPW_BUDGET_ZERO (-1)

/** Any mistake, an unknown key too, is MCPW_ERR_SYNTAX with its line and column. */
MCPW_API mcpw_status mcpw_policy_load(mcpw_policy **out, const mcpw_context *ctx, const char *path,
                                      mcpw_error **error);
/** The same for `text`. Errors call it `name`. */
MCPW_API mcpw_status mcpw_policy_parse(mcpw_policy **out, const char *name, const char *text,
                                       size_t len, mcpw_error **error);
MCPW_API void mcpw_policy_free(mcpw_policy *policy);

/**
 * Whether a tool may be called at all. A name cannot show that a tool only reads, so this is false
 * for every tool of a server that is `readOnly`.
 */
MCPW_API bool mcpw_policy_allows(const mcpw_policy *policy, const char *server, const char *tool);

MCPW_END_DECLS

#endif
