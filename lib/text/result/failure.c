/* Trimming the "error" of a JSON-RPC response, which many clients hand to their model. */
#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/members.h"
#include "core/os/prune.h"
#include "text/result/marks.h"
#include "text/result/page.h"
#include "text/result/store.h"
#include "text/result/trim.h"

/* The message, and after it `data` if that is given. */
static mw_str text_of(mw_arena *arena, const mw_node *message, const mw_node *data)
{
    mw_auto(mw_buf) text = {0};
    mw_buf_add(&text, message->text);
    if (data) {
        mw_buf_putc(&text, '\n');
        mw_buf_add(&text, data->kind == MW_STRING ? data->text : data->raw);
    }
    return mw_buf_keep(arena, &text);
}

static mw_str abridge(const mw_meter *meter, mw_str text, const char *reader, const char *ref,
                      int64_t budget)
{
    mw_arena *arena = meter->arena;
    const char *head =
        mw_format(arena, MW_PARTIAL_OPENING ". " MW_PARTIAL_CLOSING "\n", reader, "");
    const char *tail = mw_format(arena, "\nref: %s", ref);
    mw_pager pager = {.meter = meter, .text = text, .to = text.len, .query.reader = reader};
    mw_excerpt ends = mw_excerpt_within(meter, budget, head, tail, mw_page_ends, &pager);
    mw_auto(mw_buf) out = {0};
    mw_buf_puts(&out, head);
    mw_excerpt_write(&out, arena, &ends);
    mw_buf_puts(&out, tail);
    return mw_buf_keep(arena, &out);
}

mw_trimmed mw_trim_failure(mw_arena *arena, const mw_trimming *how, mw_str failure)
{
    mw_trimmed whole = {.json = failure};
    if (how->budget <= 0 || failure.len <= (uint64_t)how->budget)
        return whole;
    mw_auto(mw_arena) scratch = {0};
    mw_meter meter = {&scratch, how->tokenizer, how->budget};
    const mw_node *root = mw_json_tree(&scratch, failure, 1);
    const mw_node *message = mw_get(root, "message");
    const mw_node *data = mw_get(root, "data");
    if (!mw_is(message, MW_STRING) ||
        mw_fits(&meter, text_of(&scratch, message, data), how->budget))
        return whole;

    /* A client may act on small data. */
    int64_t data_tokens = data ? mw_tokens(&meter, data->raw, how->budget) : 0;
    bool keeps_data = data_tokens <= how->budget / 2;
    mw_str text = text_of(&scratch, message, keeps_data ? NULL : data);
    mw_auto(mcpw_error) *store_error = NULL;
    const char *ref = NULL;
    if (mw_store_put(&ref, &scratch, how->ctx, text, &store_error) != MCPW_OK) {
        whole.problem = mw_trim_problem(arena, store_error);
        return whole;
    }
    mw_cache_prune(how->ctx, MW_CACHE_REFS, text.len);

    const char *const replaced[] = {"message", keeps_data ? NULL : "data", NULL};
    int64_t room = how->budget - (keeps_data ? data_tokens : 0);
    mw_auto(mw_buf) out = {0};
    mw_buf_putc(&out, '{');
    mw_write_members(&out, root, replaced);
    mw_write_text_member(&out, "message", abridge(&meter, text, how->reader, ref, room));
    mw_write_end(&out, '}');
    if (out.failed || scratch.failed || arena->failed || out.len >= failure.len)
        return whole;
    mw_trimmed trimmed = {.json = mw_buf_keep(arena, &out)};
    mw_push(arena, &trimmed.refs, mw_strdup(arena, ref));
    if (!arena->failed)
        return trimmed;
    arena->failed = false; /* nothing that the caller holds is incomplete */
    return whole;
}
