/* When to trim a result for which the user has given no budget. docs/reference/results.md has the
 * rules. */
#pragma once

#include "clients/ai_client.h"
#include "text/result/meter.h"
#include "text/result/trim.h"

/* What the default depends on, besides the result. A worker thread may use a copy. */
typedef struct mw_default_budget {
    mw_client_results client;
    bool names_file;
} mw_default_budget;

/* The limits of the client, as its variables have changed them. */
mw_client_results mw_client_results_in(const mcpw_context *ctx, const mw_ai_client *client);
mw_shown_part mw_shown_part_of(const mw_client_results *client);
/* The budget with which to write `text` anew if the client would not show all of it, else 0. */
int64_t mw_budget_to_show(const mw_meter *meter, const mw_client_results *client, mw_str text);
/* Whether the call reads a file that it names by a path. `arguments.ptr` may be NULL. */
bool mw_call_names_file(const char *tool, mw_str arguments);

/* mw_trim_result() or mw_trim_failure(). */
typedef mw_trimmed (*mw_trim_fn)(mw_arena *arena, const mw_trimming *how, mw_str json);

/* Trim `json` if it is over the budget of `how`, and if the model is better off for it. */
mw_trimmed mw_trim_by_default(mw_arena *arena, const mw_trimming *how,
                              const mw_default_budget *rule, mw_trim_fn trim, mw_str json);
