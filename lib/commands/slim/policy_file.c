/* Names and writes the policy of a wrapped entry. Its layout is for people, who may edit it. */
#include "commands/slim/slim.h"
#include "core/doc/json.h"
#include "core/os/file.h"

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
        mw_format(arena, MW_POLICY_FOLDER "%s-%.10s.json", stem, mw_sha256(mw_cstr(identity)).hex);
    return mw_own_path(&row->base.policy, arena, slim->ctx, MW_XDG_CONFIG, name, error);
}

static mw_str with_mode(mw_arena *arena, mw_str text, mcpw_mode mode)
{
    mw_doc doc = {0};
    if (mw_json_read(&doc, arena, text, MW_JSON_FILE) != MCPW_OK)
        return text;
    const mw_node *old = mw_get(doc.root, "mode");
    const char *name = mw_mode_names[mode];
    if (mw_equal(old ? mw_string(old) : mw_mode_names[MCPW_MODE_AUTO], name))
        return text;
    mw_edit edit = {{doc.root->raw.ptr + 1, 0},
                    mw_format(arena, " \"mode\": \"%s\"%s", name, doc.root->first ? "," : " ")};
    if (old)
        edit = (mw_edit){old->raw, mw_quoted(arena, mw_cstr(name))};
    return mw_edits_apply(arena, text, &(mw_edits){&edit, 1, 1});
}

mw_str mw_slim_policy_text(mcpw_slim *slim, const mw_slim_row *row, mcpw_mode mode)
{
    mw_arena *arena = &slim->arena;
    if (row->policy_is_edited)
        return with_mode(arena, row->old_policy, mode);
    bool lists_all = mode == MCPW_MODE_FULL;
    mw_auto(mw_buf) body = {0};
    mw_buf_printf(&body, "{\n  \"version\": 1,\n  \"mode\": \"%s\",\n", mw_mode_names[mode]);
    mw_buf_printf(&body, "  \"listBudget\": %lld,\n",
                  (long long)MW_DEFAULT_LIST_BUDGET + (lists_all ? 0 : row->pinned_tokens));
    if (row->cannot_trim)
        mw_buf_puts(&body, "  \"resultBudget\": 0,\n");
    mw_buf_puts(&body, "  \"servers\": {\n    \"*\": {\n      \"pin\": [");
    for (size_t i = 0; !lists_all && i < row->pinned.count; i++)
        mw_buf_printf(&body, "%s%s", i > 0 ? ", " : "",
                      mw_quoted(arena, mw_cstr(row->pinned.items[i])));
    /* The client's own denials are not copied, since a copy would outlive them. */
    mw_buf_puts(&body, "],\n      \"deny\": []\n    }\n  }\n}\n");
    return mw_policy_seal(arena, mw_buf_keep(arena, &body));
}
