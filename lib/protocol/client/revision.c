/* The revisions of MCP, and what a modern request says in place of a handshake. */
#include "protocol/client/revision.h"

#include "core/doc/json.h"
#include "core/doc/members.h"

/* Newest first. Early servers name the draft 2024-10-07, which is 2024-11-05 on the wire. */
static const char *const *const revisions[] = {
    [MCPW_PROTOCOL_LEGACY] = (const char *const[]){"2025-11-25", "2025-06-18", "2025-03-26",
                                                   "2024-11-05", "2024-10-07", NULL},
    [MCPW_PROTOCOL_MODERN] = (const char *const[]){"2026-07-28", NULL},
};

const char *const *mw_revisions(mcpw_protocol era)
{
    return revisions[era];
}

const char *mw_revision_newest(mcpw_protocol era)
{
    return revisions[era][0];
}

const char *mw_revision_find(mcpw_protocol era, const char *name)
{
    const char *const *ours = revisions[era];
    while (*ours && !mw_equal(*ours, name))
        ours++;
    return *ours;
}

const char *mw_revision_choose(mcpw_protocol era, const mw_node *names)
{
    for (const char *const *ours = revisions[era]; *ours; ours++)
        mw_each_child(name, names)
            if (mw_equal(mw_string(name), *ours))
                return *ours;
    return NULL;
}

bool mw_method_is_work(const char *method)
{
    static const char *const methods[] = {"tools/call", "prompts/get", "resources/read", NULL};
    return mw_strv_has(methods, method);
}

const char *mw_question_capability(const char *method)
{
    static const char *const kinds[][2] = {
        {"elicitation/create", "elicitation"},
        {"roots/list", "roots"},
        {"sampling/createMessage", "sampling"},
    };
    for (size_t i = 0; i < MW_COUNT(kinds); i++)
        if (mw_equal(method, kinds[i][0]))
            return kinds[i][1];
    return NULL;
}

int mw_log_level(const char *name)
{
    static const char *const levels[] = {"debug", "info",     "notice", "warning",
                                         "error", "critical", "alert",  "emergency"};
    int level = (int)MW_COUNT(levels) - 1;
    while (level >= 0 && !mw_equal(levels[level], name))
        level--;
    return level;
}

void mw_revision_write_params(mw_buf *out, const mw_node *params, const mw_additions *additions)
{
    static const char *const meta_key[] = {"_meta", NULL};
    static const char *const round_keys[] = {"_meta", "requestState", "inputResponses", NULL};
    static const char *const our_keys[] = {MW_META "protocolVersion", MW_META "clientCapabilities",
                                           MW_META "clientInfo", NULL};
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    const mw_node *meta = mw_get(params, "_meta");
    meta = meta ? mw_json_tree(&arena, meta->raw, 1) : NULL;
    mw_buf_putc(out, '{');
    mw_write_members(out, params, additions->round.len ? round_keys : meta_key);
    mw_buf_add(out, additions->round);
    mw_buf_puts(out, "\"_meta\":{");
    mw_write_members(out, meta, additions->revision ? our_keys : NULL);
    if (additions->progress_token)
        mw_buf_printf(out, "\"progressToken\":%s,", additions->progress_token);
    if (additions->revision && additions->log_level && !mw_get(meta, MW_META "logLevel"))
        mw_buf_printf(out, "\"" MW_META "logLevel\":\"%s\",", additions->log_level);
    if (additions->revision)
        mw_buf_printf(out, "\"%s\":\"%s\",\"%s\":%s,\"%s\":%s,", our_keys[0], additions->revision,
                      our_keys[1], additions->capabilities, our_keys[2], additions->client_info);
    mw_write_end(out, '}');
    mw_buf_putc(out, '}');
}
