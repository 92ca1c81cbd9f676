/* The inside of a policy. Every function takes NULL for a policy that says nothing. */
#pragma once

#include "core/doc/node.h"
#include "core/os/context.h"

#include <mcpw/config.h>
#include <mcpw/policy.h>

struct mcpw_policy {
    mw_arena arena;
    mcpw_mode mode;
    int64_t list_budget; /* as in public options: 0 if it is not given */
    int64_t result_budget;
    bool is_read_only;
    const mw_node *servers; /* valid, so look-ups need no checks */
};

MW_DEFINE_AUTO(mcpw_policy, mcpw_policy_free)

/* By the values of mcpw_mode; ends in NULL. */
extern const char *const mw_mode_names[];

/* The first of these budgets that is given, as a plain number. */
int64_t mw_budget(int64_t asked, int64_t in_policy, int64_t usual);

/* The rules for one server: its own, and those for "*". Both apply. */
typedef struct mw_server_rules {
    const mw_node *sections[2];
    bool is_read_only; /* only the tools that are marked read-only are allowed */
} mw_server_rules;

mw_server_rules mw_policy_rules(const mcpw_policy *policy, const char *server);

/* `definition` need only be one level deep. */
bool mw_rules_allow(const mw_server_rules *rules, const mw_node *definition);
/* Whether a tool is refused only because it is not marked read-only. */
bool mw_rules_refuse_as_write(const mw_server_rules *rules, const mw_node *definition);
bool mw_rules_pin(const mw_server_rules *rules, const char *tool);
/* Looks at the machine. A condition that cannot be evaluated hides nothing. */
bool mw_rules_hide(const mw_server_rules *rules, const mcpw_context *ctx, const char *tool);
/* Whether a condition decides if the tool is hidden. */
bool mw_rules_may_hide(const mw_server_rules *rules, const char *tool);
/* The allowed aliases of a tool. */
mw_strings mw_rules_aliases(mw_arena *arena, const mw_server_rules *rules, const char *tool);
/* The paths to keep of a tool's results: the policy's, else those of its definition, else NULL. */
const char *const *mw_rules_keep(mw_arena *arena, const mw_server_rules *rules,
                                 const mw_node *definition);

/* A letter for each condition on a file, so that a change shows. Empty if there are none. */
void mw_policy_write_state(mw_buf *out, const mcpw_policy *policy, const mcpw_context *ctx);

/* The tools, joined by commas, that a policy denies for "*" but the client allows; or NULL. */
const char *mw_denied_by_policy_alone(mw_arena *arena, const mcpw_policy *policy,
                                      const mcpw_entry *entry);
