/* Names and writes the policy of a wrapped entry. Its layout is for people, who may edit it. */
#include "commands/slim/slim.h"
#include "core/doc/json.h"
#include "core/os/file.h"

/* This ends a line whose value a later plan must not choose anew. */
#define ASKED " // as you asked"

enum {
    LONGEST_STEM = 40
};

const char *mw_policy_stem(mw_arena *arena, const char *server)
{
    char stem[LONGEST_STEM + 1] = "";
    for (size_t i = 0; i < LONGEST_STEM && server[i]; i++)
        stem[i] = (char)(mw_is_alnum(server[i]) ? server[i] : '_');
    return mw_strdup(arena, stem);
}

mcpw_status mw_slim_policy_path(mcpw_slim *slim, mw_slim_row *row, mcpw_error **error)
{
    mw_arena *arena = &slim->arena;
    const mcpw_slim_server *server = &row->base;
    const char *stem = mw_policy_stem(arena, server->name);
    const char *identity = mw_format(arena, "%s\n%s\n%s", mw_path_real(arena, server->file),
                                     mw_cstr(server->project).ptr, server->name);
    const char *name =
        mw_format(arena, MW_POLICY_FOLDER "/%s-%.10s.json", stem, mw_sha256(mw_cstr(identity)).hex);
    return mw_own_path(&row->base.policy, arena, slim->ctx, MW_XDG_CONFIG, name, error);
}

/* Whether the line of that key says that its value was asked for. */
static bool was_asked(const mw_slim_row *row, const char *key)
{
    const char *start = mw_find(row->old_policy, mw_cstr(key));
    return start && mw_ends_with(mw_until(mw_cstr(start), "\n"), ASKED);
}

void mw_slim_read_wishes(const mcpw_slim *slim, mw_slim_row *row, const mcpw_policy *old)
{
    bool is_edited = row->policy_is_edited;
    if (old && (is_edited || !mw_mode_lists_all(old->mode) || was_asked(row, "\"mode\"")))
        row->asked_mode = old->mode ? old->mode : MCPW_MODE_AUTO;
    if (old && (is_edited || was_asked(row, "\"resultBudget\"")))
        row->asked_budget = old->result_budget;
    if (slim->options.mode)
        row->asked_mode = slim->options.mode;
    if (slim->options.result_budget)
        row->asked_budget = slim->options.result_budget;
}

/* `usual` is the value that the key has if it is left out, or NULL. */
static mw_str with_value(mw_arena *arena, mw_str text, const char *key, const char *value,
                         const char *usual)
{
    mw_doc doc = {0};
    if (mw_json_read(&doc, arena, text, MW_JSON_FILE) != MCPW_OK)
        return text;
    const mw_node *old = mw_get(doc.root, key);
    if (!old && mw_equal(usual, value))
        return text;
    mw_edit edit = {{doc.root->raw.ptr + 1, 0},
                    mw_format(arena, " \"%s\": %s%s", key, value, doc.root->first ? "," : " ")};
    if (old)
        edit = (mw_edit){old->raw, value};
    return mw_edits_apply(arena, text, &(mw_edits){&edit, 1, 1});
}

static const char *budget_text(mw_arena *arena, int64_t budget)
{
    return mw_format(arena, "%lld", (long long)mw_budget(budget, 0, 0));
}

static mw_str revised_policy(mcpw_slim *slim, const mw_slim_row *row, mcpw_mode mode, bool trims)
{
    mw_arena *arena = &slim->arena;
    mw_str text = with_value(arena, row->old_policy, "mode",
                             mw_quoted(arena, mw_cstr(mw_mode_names[mode])), "\"auto\"");
    if (!slim->options.result_budget)
        return text;
    return with_value(arena, text, "resultBudget",
                      budget_text(arena, trims ? slim->options.result_budget : 0), NULL);
}

mw_str mw_slim_policy_text(mcpw_slim *slim, const mw_slim_row *row, mcpw_mode mode, bool trims)
{
    mw_arena *arena = &slim->arena;
    if (row->policy_is_edited)
        return revised_policy(slim, row, mode, trims);
    bool has_pins = mode != MCPW_MODE_FULL;
    int64_t budget = trims ? row->asked_budget : MCPW_BUDGET_ZERO;
    mw_auto(mw_buf) body = {0};
    mw_buf_printf(&body, "{\n  \"version\": 1,\n  \"mode\": \"%s\",%s\n", mw_mode_names[mode],
                  mode == row->asked_mode ? ASKED : "");
    mw_buf_printf(&body, "  \"listBudget\": %lld,\n",
                  (long long)MW_DEFAULT_LIST_BUDGET +
                      (mw_mode_lists_all(mode) ? 0 : row->pinned_tokens));
    if (budget)
        mw_buf_printf(&body, "  \"resultBudget\": %s,%s\n", budget_text(arena, budget),
                      budget == row->asked_budget ? ASKED : "");
    mw_buf_puts(&body, "  \"servers\": {\n    \"*\": {\n      \"pin\": [");
    for (size_t i = 0; has_pins && i < row->pinned.count; i++)
        mw_buf_printf(&body, "%s%s", i > 0 ? ", " : "",
                      mw_quoted(arena, mw_cstr(row->pinned.items[i])));
    /* The client's own denials are not copied, since a copy would outlive them. */
    mw_buf_puts(&body, "],\n      \"deny\": []\n    }\n  }\n}\n");
    return mw_policy_seal(arena, mw_buf_keep(arena, &body));
}
