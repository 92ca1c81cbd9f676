/* The last large result of each tool, so that the view of its next one can show what changed. */
#include "gateway/proxy/session/internal.h"

enum {
    /* A smaller result, such as an error or "Done", is not what a view is compared with. */
    LEAST_BYTES = 4 * 1024,
    MOST_BYTES = 1024 * 1024,
};

static mw_recent_result *find(mw_conversation *self, const mw_upstream *upstream, const char *tool)
{
    for (size_t i = 0; i < MW_COUNT(self->recent); i++)
        if (self->recent[i].upstream == upstream &&
            mw_str_is(mw_buf_str(&self->recent[i].tool), tool))
            return &self->recent[i];
    return NULL;
}

static void forget(mw_recent_result *recent)
{
    mw_buf_cleanup(&recent->tool);
    mw_buf_cleanup(&recent->json);
    *recent = (mw_recent_result){0};
}

mw_str mw_recent_result_of(mw_conversation *self, const mw_upstream *upstream, const char *tool)
{
    const mw_recent_result *recent = find(self, upstream, tool);
    return recent && !recent->json.failed ? mw_buf_str(&recent->json) : MW_STR("");
}

void mw_recent_results_add(mw_conversation *self, const mw_upstream *upstream, const char *tool,
                           mw_str json)
{
    if (json.len < LEAST_BYTES)
        return;
    /* The newest comes first. It replaces the same tool's last, or else the oldest. */
    mw_recent_result *replaced = find(self, upstream, tool);
    replaced = replaced ? replaced : &self->recent[MW_COUNT(self->recent) - 1];
    forget(replaced);
    if (json.len > MOST_BYTES)
        return;
    for (; replaced > self->recent; replaced--)
        replaced[0] = replaced[-1];
    *replaced = (mw_recent_result){.upstream = upstream};
    mw_buf_puts(&replaced->tool, tool);
    mw_buf_add(&replaced->json, json);
}

void mw_recent_results_cleanup(mw_conversation *self)
{
    for (size_t i = 0; i < MW_COUNT(self->recent); i++)
        forget(&self->recent[i]);
}
