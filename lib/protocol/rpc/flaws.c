/* Notes where a message departs from JSON-RPC 2.0 as MCP uses it. */
#include "protocol/rpc/flaws.h"

/* Returns NULL if the message has the right version, and only the members in `allowed`. */
static const char *flaw_of(mw_journal *journal, mw_arena *arena, const mw_node *message,
                           const char *const *allowed)
{
    if (!mw_equal(mw_string(mw_get(message, "jsonrpc")), "2.0"))
        return "does not have \"jsonrpc\": \"2.0\"";
    mw_each_child(member, message) {
        if (member->kind == MW_NULL)
            return mw_format(arena, "has \"%s\": null",
                             mw_journal_quote(journal, arena, member->key));
        if (!mw_strv_has_str(allowed, member->key))
            return mw_format(arena, "has the extra member \"%s\"",
                             mw_journal_quote(journal, arena, member->key));
    }
    return NULL;
}

void mw_note_invalid_reply(mw_journal *journal, const char *method, const char *flaw)
{
    mw_journal_warn(journal, "invalid-reply",
                    "report this to the server's author; the official TypeScript clients fail",
                    "the reply to %s %s", method, flaw);
}

void mw_note_reply_flaws(mw_journal *journal, const char *method, const mw_node *message)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(&journal->arena);
    const mw_node *error = mw_get(message, "error");
    const char *outcome = error && error->kind != MW_NULL ? "error" : "result";
    const char *flaw = flaw_of(journal, &arena, message, MW_WORDS("jsonrpc", "id", outcome));
    if (flaw)
        mw_note_invalid_reply(journal, method, flaw);
    if (mw_is(mw_get(message, "id"), MW_STRING))
        mw_journal_warn(journal, "changed-id",
                        "send the id back as it came; a client that compares types waits for ever",
                        "the reply to %s has its id as a string, but the request had a number",
                        method);
}

void mw_note_call_flaws(mw_journal *journal, const mw_node *message)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(&journal->arena);
    const char *flaw =
        flaw_of(journal, &arena, message, MW_WORDS("jsonrpc", "id", "method", "params"));
    if (flaw)
        mw_journal_warn(
            journal, "invalid-notification",
            "leave out what is null or extra; the official TypeScript clients drop the message",
            "the server's %s %s",
            mw_journal_quote(journal, &arena, mw_string_bytes(mw_get(message, "method"))), flaw);
}
