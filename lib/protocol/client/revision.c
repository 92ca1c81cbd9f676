/* The revisions of MCP, and what a modern request says in place of a handshake. */
#include "protocol/client/revision.h"

#include "core/doc/json.h"
#include "core/doc/writer.h"

/* Newest first. Early servers name the draft 2024-10-07, which is 2024-11-05 on the wire. */
static const char *const *const revisions[] = {
    [MCPW_PROTOCOL_LEGACY] =
        MW_WORDS("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"),
    [MCPW_PROTOCOL_MODERN] = MW_WORDS("2026-07-28"),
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
    return mw_strv_has(MW_WORDS("tools/call", "prompts/get", "resources/read"), method);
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
    static const char *const round_keys[] = {"_meta", "requestState", "inputResponses", NULL};
    static const char *const our_keys[] = {MW_META "protocolVersion", MW_META "clientCapabilities",
                                           MW_META "clientInfo", NULL};
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    const mw_node *meta = mw_get(params, "_meta");
    meta = meta ? mw_json_tree(&arena, meta->raw, 1) : NULL;
    mw_put_object(out, NULL) {
        mw_put_members(out, params, additions->round ? round_keys : MW_WORDS("_meta"));
        mw_put_members(out, additions->round, NULL);
        mw_put_object(out, "_meta") {
            mw_put_members(out, meta, additions->revision ? our_keys : NULL);
            if (additions->progress_token)
                mw_put_json(out, "progressToken", mw_cstr(additions->progress_token));
            if (additions->revision) {
                if (!mw_get(meta, MW_META "logLevel"))
                    mw_put_string(out, MW_META "logLevel", additions->log_level);
                mw_put_string(out, our_keys[0], additions->revision);
                mw_put_json(out, our_keys[1], mw_cstr(additions->capabilities));
                mw_put_json(out, our_keys[2], mw_cstr(additions->client_info));
            }
        }
    }
}
