/* Chooses between a whole result and a view, by what the client would have shown its model. */
#include "gateway/proxy/session/budget.h"

#include "core/base/unicode.h"
#include "core/doc/stringify.h"
#include "gateway/proxy/listing/listing.h"
#include "text/result/meter.h"
#include "text/result/parts.h"
#include "text/result/payload.h"

enum {
    /* What passes of a named file, if we do not know what the client would show. */
    NAMED_FILE_TOKENS = 25000,
    /* In less, our own lines leave too little room, and the client's notice serves as well. */
    LEAST_VIEW_TOKENS = 300,
    /* What a page takes of a client's limit, since its text is not evenly dense. */
    SHOWN_PERCENT = 90,
};

static void read_limit(size_t *limit, const mcpw_context *ctx, const char *variable)
{
    uint64_t value = 0;
    if (variable && mw_parse_u64(mw_cstr(mw_getenv(ctx, variable)), &value) && value > 0)
        *limit = (size_t)MW_MIN(value, (uint64_t)INT32_MAX);
}

mw_client_results mw_client_results_in(const mcpw_context *ctx, const mw_ai_client *client)
{
    mw_client_results results = client->results;
    read_limit(&results.bytes, ctx, results.bytes_variable);
    read_limit(&results.tokens, ctx, results.tokens_variable);
    return results;
}

mw_shown_part mw_shown_part_of(const mw_client_results *client)
{
    if (client->shows_text)
        return client->shows_structured ? MW_SHOWS_BOTH : MW_SHOWS_TEXT;
    return client->shows_structured ? MW_SHOWS_STRUCTURED : MW_SHOWS_EITHER;
}

static void write_structured(mw_buf *out, const mw_node *structured)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(out);
    const mw_node *tree = mw_bounded_tree(&scratch, structured->raw);
    if (tree)
        mw_stringify(out, tree);
    else
        mw_buf_add(out, structured->raw);
}

/* A result as the client writes it for its model, before any limit. If in doubt, its larger part.
 */
static mw_str shown_text(mw_arena *arena, mw_shown_part shown, mw_str json)
{
    mw_parts parts;
    if (!mw_parts_read(&parts, arena, json))
        return json;
    mw_auto(mw_buf) text = MW_CHILD_OF(arena);
    mw_auto(mw_buf) structured = MW_CHILD_OF(arena);
    mw_each(part, &parts.texts) {
        mw_buf_puts(&text, text.len > 0 ? "\n" : "");
        mw_buf_add(&text, part->text->text);
    }
    if (!parts.structured || (shown == MW_SHOWS_TEXT && text.len > 0))
        return mw_buf_keep(arena, &text);
    write_structured(&structured, parts.structured);
    if (shown == MW_SHOWS_BOTH && !mw_str_equal(mw_buf_str(&text), mw_buf_str(&structured))) {
        mw_buf_puts(&text, "\n\n");
        mw_buf_add(&text, mw_buf_str(&structured));
    }
    /* The text of a failed call says why, so it counts in any client. */
    bool is_structured =
        (shown == MW_SHOWS_STRUCTURED && !parts.is_error) || structured.len > text.len;
    return mw_buf_keep(arena, is_structured ? &structured : &text);
}

/* The start of `text` that is within the client's limits on its length. */
static mw_str within_length(const mw_client_results *client, mw_str text)
{
    mw_str start = client->bytes ? mw_utf8_prefix(text, client->bytes) : text;
    mw_str rest = start;
    for (size_t units = 0; client->characters && rest.len > 0;) {
        const char *at = rest.ptr;
        units += mw_utf8_next(&rest) > UINT16_MAX ? 2 : 1;
        if (units > client->characters)
            return mw_str_between(text.ptr, at);
    }
    if (!client->lines)
        return start;
    /* A client that counts lines shows only whole ones. */
    mw_str lines = {text.ptr, 0};
    mw_str line;
    rest = text;
    for (size_t n = 0; n < client->lines && mw_split(&rest, '\n', &line); n++) {
        if (line.ptr + line.len > start.ptr + start.len)
            break;
        lines = mw_str_between(text.ptr, line.ptr + line.len);
    }
    return lines;
}

int64_t mw_budget_to_show(const mw_meter *meter, const mw_client_results *client, mw_str text)
{
    mw_str start = within_length(client, text);
    int64_t limit = mw_budget_or_none((int64_t)client->tokens);
    if (start.len + mw_ends_with(text, "\n") >= text.len && mw_fits(meter, text, limit))
        return 0;
    return MW_MIN(mw_tokens(meter, start, limit), limit) * SHOWN_PERCENT / 100 + 1;
}

/* The tokens that the model would get of `text` without us, counted up to `most`. */
static int64_t tokens_without_us(const mw_meter *meter, const mw_client_results *client,
                                 mw_str text, int64_t most)
{
    mw_str start = within_length(client, text);
    bool is_over =
        start.len < text.len || (client->tokens && !mw_fits(meter, text, (int64_t)client->tokens));
    int64_t notice = is_over ? (int64_t)client->notice_tokens : 0;
    if (is_over && client->excess == MW_EXCESS_TO_FILE)
        return notice;
    return MW_MIN(notice + mw_tokens(meter, start, most), most);
}

/* A client whose limit we know applies it to a named file itself, exactly as it does without us. */
static bool passes_as_file(const mw_meter *meter, const mw_default_budget *rule, mw_str text)
{
    return rule->names_file &&
           (rule->client.excess != MW_EXCESS_UNKNOWN || mw_fits(meter, text, NAMED_FILE_TOKENS));
}

mw_trimmed mw_trim_by_default(mw_arena *arena, const mw_trimming *how,
                              const mw_default_budget *rule, mw_trim_fn trim, mw_str json)
{
    mw_trimming chosen = *how;
    if (how->budget <= 0 || json.len <= (uint64_t)how->budget)
        return trim(arena, how, json);

    mw_auto(mw_arena) scratch = {0};
    mw_meter meter = {.arena = &scratch, .tokenizer = how->tokenizer};
    mw_str text = shown_text(&scratch, how->shows, json);
    bool is_whole = passes_as_file(&meter, rule, text) || mw_fits(&meter, text, how->budget);
    /* With a keep rule the user has said what to show, so that is not cut down to a view. */
    if (is_whole || how->keep) {
        chosen.budget = is_whole ? 0 : how->budget;
        return trim(arena, &chosen, json);
    }

    int64_t most = tokens_without_us(&meter, &rule->client, text, how->budget);
    if (most < LEAST_VIEW_TOKENS || scratch.failed)
        return (mw_trimmed){.json = json};
    chosen.budget = chosen.view_budget = MW_MIN(most, (int64_t)MW_DEFAULT_VIEW_BUDGET);
    mw_trimmed view = trim(arena, &chosen, json);
    if (view.json.ptr == json.ptr || rule->client.excess == MW_EXCESS_UNKNOWN)
        return view;
    /* A schema may pin more than the budget, and then the view can cost more than the whole. */
    mw_arena_reset(&scratch);
    bool is_no_larger = mw_fits(&meter, shown_text(&scratch, how->shows, view.json), most);
    return is_no_larger ? view : (mw_trimmed){.json = json};
}
