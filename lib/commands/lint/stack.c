/* Checks all the tools that one client has together. */
#include "commands/lint/internal.h"

#include "clients/launch/wrapped.h"
#include "clients/presentation.h"

enum {
    USUAL_LIMIT = 128
};

#define FEWER "switch off servers, or filter their tools"

static const mw_fault over_client_limit = {
    .rule = "too-many-tools",
    MW_BY_THIS_CLIENT,
    .hint = FEWER,
};
static const mw_fault over_usual_limit = {
    .rule = "too-many-tools",
    .rejection = "OpenAI's API and some clients reject a request with more than 128",
    .only = MW_LIKE_OPENAI_API,
    .hint = FEWER,
};
static const mw_fault synonyms = {
    .rule = "similar-tools",
    .hint = "merge them, or name the difference; a model may pick the wrong one",
    .is_one_cause = true,
};
static const mw_fault rivals = {
    .rule = "similar-tools",
    .hint = "if they do the same, filter one out; a model may pick the wrong one",
    .is_one_cause = true,
};

/* The finding goes to the server that passes the limit. */
static void check_count(mw_inspection *self, mw_client_tools *stack, size_t added)
{
    const mw_presentation *client = mw_presentation_of(self->entry->base.client);
    size_t limit = client->tool_limit ? client->tool_limit : USUAL_LIMIT;
    bool passes = stack->tools_judged <= limit && stack->tools_judged + added > limit;
    stack->tools_judged += added;
    if (passes && client->tool_limit)
        mw_flag(self, &over_client_limit, NULL,
                "there are too many tools, %zu in all servers together, and %s takes %zu",
                stack->tool_count, self->entry->dialect->client->title, limit);
    else if (passes && client->deferral == MW_DEFER_NEVER)
        mw_flag(self, &over_usual_limit, NULL,
                "there are too many tools, %zu in all servers together", stack->tool_count);
}

void mw_lint_stack(mw_inspection *self, mw_arena *arena, mw_client_tools *stack,
                   const mw_tool_meanings *meanings)
{
    /* The operations of a document reach a client only through our proxy, which has search. */
    if (!self->entry->launch.openapi)
        check_count(self, stack, meanings->count);
    bool is_wrapped = mw_entry_wrapping(self->entry).wrapped;
    mw_each(named, meanings) {
        /* Each proxy adds this tool, so the same name in two servers is no fault of theirs. */
        if (is_wrapped && mw_equal(named->label, MW_TOOL_READ_REF))
            continue;
        const mw_tool_meaning *like = mw_map_get(&stack->meanings, named->meaning);
        self->tool.label = named->label;
        if (like && !mw_equal(like->server, named->server))
            mw_flag(self, &rivals, NULL, "the name means the same as %s.%s", like->server,
                    like->label);
        else if (like && !mw_equal(like->label, named->label))
            mw_flag(self, &synonyms, NULL, "the name means the same as %s", like->label);
        mw_map_put(arena, &stack->meanings, named->meaning, named);
    }
}
