/* Answers a query for part of a stored result. */
#include "text/result/ref.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "text/result/exact.h"
#include "text/result/matches.h"
#include "text/result/payload.h"
#include "text/result/selector.h"
#include "text/result/sql.h"
#include "text/result/store.h"

enum {
    MOST_MATCH_BYTES = 256,
    MOST_PATH_BYTES = 4096,
};

typedef struct reading {
    const mw_meter *meter;
    mw_ref_sizes sizes;
    mw_ref_query query; /* An empty field is NULL. */
    mw_range range;
    const mw_node *root; /* NULL unless the result is JSON. */
    mw_selected selected;
    mw_str text; /* The selection as text. */
} reading;

/* Where the range starts among `count` things that are numbered from `base`. */
static mcpw_status find_start(size_t *start, const reading *r, size_t count, const char *unit,
                              size_t base, mcpw_error **error)
{
    uint64_t first = mw_range_first(&r->range, count, base);
    *start = (size_t)first;
    if (first == base || first - base < count)
        return MCPW_OK;
    return mw_fail(error, MCPW_ERR_ARGUMENT,
                   "the range starts past the end: %s has %zu %s, counted from %zu",
                   r->query.path ? r->query.path : "the result", count, unit, base);
}

static mw_view view_of(const reading *r, const mw_node *node)
{
    return (mw_view){.meter = r->meter,
                     .node = node,
                     .query = r->query,
                     .is_gathered = r->selected.gathered,
                     .names = mw_names_beside(r->meter->arena, r->selected.node, r->root)};
}

/* Give the `exact` selection if that is preferred and fits. Otherwise `make` an excerpt. */
static mw_excerpt answer(const reading *r, mw_excerpt exact, mw_excerpt_fn make, void *data)
{
    exact.is_exact = true;
    if (r->sizes.prefers_exact && mw_fits(r->meter, exact.text, r->sizes.budget - 1))
        return exact;
    bool names_part = (r->query.path || r->query.range) && !r->query.match;
    if (names_part && r->sizes.whole_part > r->sizes.budget) {
        mw_excerpt whole = mw_excerpt_within(r->meter, r->sizes.whole_part, "", "\n", make, data);
        if (!mw_excerpt_continues(&whole))
            return whole;
    }
    return mw_excerpt_within(r->meter, r->sizes.budget, "", "\n", make, data);
}

static mcpw_status read_items(mw_excerpt *out, const reading *r, mcpw_error **error)
{
    mw_arena *arena = r->meter->arena;
    const mw_node *all = r->selected.node;
    size_t first;
    MW_TRY(find_start(&first, r, all->count, "items", 0, error));
    mw_builder chosen = mw_builder_like(all);
    mw_list(size_t) indexes = {0};
    size_t index = 0;
    for (const mw_node *item = all->first; item && index <= r->range.last; item = item->next) {
        if (index >= first) {
            mw_builder_add(arena, &chosen, item);
            mw_push(arena, &indexes, index);
        }
        index++;
    }
    MW_TRY(mw_arena_status(arena, error));
    mw_item_view view = {.items = view_of(r, &chosen.node),
                         .indexes = indexes.items,
                         .total = all->count,
                         .end = index < all->count ? mw_format(arena, "%zu", index - 1) : ""};
    *out = answer(r, r->sizes.prefers_exact ? mw_exact_items(&view) : (mw_excerpt){0},
                  mw_view_items, &view);
    return MCPW_OK;
}

static mcpw_status read_text(mw_excerpt *out, const reading *r, mcpw_error **error)
{
    bool of_bytes = r->range.unit == MW_RANGE_BYTES;
    mw_pager pager = {.meter = r->meter,
                      .text = r->text,
                      .query = r->query,
                      .by_lines = !of_bytes && !mw_is_container(r->selected.node)};
    size_t first;
    size_t past_last = (size_t)MW_MIN(r->range.last, r->text.len) + 1;
    if (of_bytes) {
        MW_TRY(find_start(&first, r, r->text.len, "bytes", 0, error));
        pager.from = mw_utf8_prefix(r->text, first).len;
        for (pager.to = MW_MIN(past_last, r->text.len);
             mw_utf8_prefix(r->text, pager.to).len < pager.to;)
            pager.to++;
    } else {
        MW_TRY(find_start(&first, r, mw_line_count(r->text), "lines", 1, error));
        pager.from = mw_line_start(r->text, first);
        pager.to = mw_line_start(r->text, MW_MAX(past_last, 2));
    }
    *out = answer(r, r->sizes.prefers_exact ? mw_exact_text(&pager) : (mw_excerpt){0}, mw_page,
                  &pager);
    return MCPW_OK;
}

/* The view of a blob numbers the lines of its decoded text, so a range names those. */
static mcpw_status read_decoded(mw_excerpt *out, reading *r, mw_str decoded, mcpw_error **error)
{
    r->text = decoded;
    MW_TRY(read_text(out, r, error));
    mw_arena *arena = r->meter->arena;
    out->note = out->note ? mw_format(arena, "decoded, %s", out->note) : "decoded";
    /* A range of bytes would read on in the encoded text. */
    if (mw_starts_with(mw_cstr(out->next.range), "b")) {
        out->next = (mw_ref_query){0};
        out->note = mw_format(arena, "%s; use match for the rest of this line", out->note);
    }
    return MCPW_OK;
}

static mcpw_status read_matches(mw_excerpt *out, const reading *r, mcpw_error **error)
{
    bool is_json = mw_is_container(r->selected.node) && r->range.unit != MW_RANGE_BYTES;
    mw_matches matches = {.meter = r->meter,
                          .query = r->query,
                          .text = r->text,
                          .node = is_json ? r->selected.node : NULL,
                          .is_gathered = r->selected.gathered};
    MW_TRY(mw_matches_find(&matches, &r->range, error));
    *out = answer(r, r->sizes.prefers_exact ? mw_matches_exact(&matches) : (mw_excerpt){0},
                  mw_matches_view, &matches);
    return MCPW_OK;
}

/* Make `node`, which is at `path`, the selection. */
static void enter(reading *r, const mw_node *node, const char *path)
{
    r->selected.node = node;
    r->query.path = path;
    r->text = node->kind == MW_STRING || mw_is_opened(node) ? node->text : node->raw;
    if (r->selected.gathered)
        r->text = mw_exact_value(r->meter->arena, node).text;
}

/* A range is meant for what a wrapper wraps, unless it can name lines of the wrapper itself. */
static void enter_wrapper(reading *r)
{
    const mw_node *node = r->selected.node;
    const char *path = r->query.path ? r->query.path : "";
    if (!mw_is(node, MW_OBJECT) || mw_has_items(node) || r->selected.gathered ||
        (!r->range.from_end && mw_line_count(r->text) > 1))
        return;
    while (mw_is(node, MW_OBJECT) && !mw_has_items(node)) {
        node = mw_bulk_of(node);
        path = node ? mw_selector_join(r->meter->arena, path, node->key) : path;
    }
    if (node)
        enter(r, node, path);
}

static mcpw_status select_value(reading *r, mcpw_error **error)
{
    mw_payload payload = mw_payload_read(r->meter->arena, r->text);
    MW_TRY(mw_arena_status(r->meter->arena, error));
    r->root = payload.root;
    if (!r->query.path) {
        r->selected.node = payload.root;
        return MCPW_OK;
    }
    if (!payload.root) {
        mw_error_set(error, MCPW_ERR_ARGUMENT, "a path needs JSON, and this is %zu lines of text",
                     mw_line_count(r->text));
        mw_error_hint(error, "use range or match");
        return MCPW_ERR_ARGUMENT;
    }
    MW_TRY(mw_selector_follow(&r->selected, r->meter->arena, payload.root, r->query.path, error));
    enter(r, r->selected.node, r->query.path);
    return MCPW_OK;
}

static mcpw_status read_selected(mw_excerpt *out, reading *r, mcpw_error **error)
{
    if (r->query.match)
        return read_matches(out, r, error);
    bool names_items = r->query.range && r->range.unit == MW_RANGE_ITEMS;
    if (names_items)
        enter_wrapper(r);
    MW_TRY(mw_arena_status(r->meter->arena, error));
    if (names_items && mw_has_items(r->selected.node))
        return read_items(out, r, error);
    mw_str hidden = names_items ? mw_decoded_text(r->meter, r->text) : MW_STR("");
    if (hidden.len > 0)
        return read_decoded(out, r, hidden, error);
    if (!r->query.path || r->query.range || !mw_is_container(r->selected.node))
        return read_text(out, r, error);
    mw_view view = view_of(r, r->selected.node);
    *out = answer(
        r, r->sizes.prefers_exact ? mw_exact_value(r->meter->arena, view.node) : (mw_excerpt){0},
        mw_view_value, &view);
    return MCPW_OK;
}

static const char *given(const char *text)
{
    return text && *text ? text : NULL;
}

static mcpw_status check_query(const reading *r, mcpw_error **error)
{
    const mw_ref_query *query = &r->query;
    if (mw_cstr(query->match).len > MOST_MATCH_BYTES || mw_cstr(query->path).len > MOST_PATH_BYTES)
        return mw_fail(error, MCPW_ERR_LIMIT, "a match may have %d bytes, and a path %d",
                       MOST_MATCH_BYTES, MOST_PATH_BYTES);
    if (query->sql && (query->match || query->range))
        return mw_fail(error, MCPW_ERR_ARGUMENT,
                       "sql takes no match or range; use where and limit in the query");
    if (r->range.unit == MW_RANGE_MATCHES && !query->match)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "a range that starts with m needs a match");
    return MCPW_OK;
}

mcpw_status mw_ref_excerpt(mw_excerpt *out, const mw_meter *meter, const mcpw_context *ctx,
                           mw_str text, const mw_ref_query *query, mw_ref_sizes sizes,
                           mcpw_error **error)
{
    MW_TRY(mw_selector_check(query->path, error));
    sizes.budget = mw_budget_or_none(sizes.budget);
    reading r = {
        .meter = meter,
        .sizes = sizes,
        .query = {.path = mw_selector_start(query->path).len > 0 ? query->path : NULL,
                  .range = given(query->range),
                  .match = given(query->match),
                  .sql = given(query->sql),
                  .reader = query->reader},
        .text = text,
    };
    MW_TRY(mw_range_parse(&r.range, r.query.range, error));
    MW_TRY(check_query(&r, error));
    if (r.query.sql) {
        /* Here "$" differs from no path, which stands for the largest list. */
        r.query.path = given(query->path);
        return mw_sql_query(out, meter, ctx, text, &r.query, sizes.budget, error);
    }
    if (r.query.path || r.range.unit != MW_RANGE_BYTES)
        MW_TRY(select_value(&r, error));
    MW_TRY(read_selected(out, &r, error));
    return mw_arena_status(meter->arena, error);
}

mcpw_status mw_ref_select(mw_str *out, mw_arena *arena, const mcpw_context *ctx,
                          const mcpw_tokenizer *tokenizer, const char *path,
                          const mw_ref_query *query, mw_ref_sizes sizes, mcpw_error **error)
{
    *out = MW_STR("");
    mw_auto(mw_arena) scratch = {0};
    mw_str text;
    MW_TRY(mw_store_get(&text, &scratch, ctx, path, error));
    mw_excerpt excerpt;
    mw_meter meter = {&scratch, tokenizer, sizes.budget};
    MW_TRY(mw_ref_excerpt(&excerpt, &meter, ctx, text, query, sizes, error));
    mw_auto(mw_buf) written = {0};
    mw_excerpt_write(&written, &scratch, &excerpt);
    MW_TRY(mw_arena_status(&scratch, error));
    *out = mw_buf_keep(arena, &written);
    return mw_arena_status(arena, error);
}
