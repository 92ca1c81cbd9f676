/* Answers a query for part of a stored result. */
#include "text/result/ref.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "text/result/exact.h"
#include "text/result/payload.h"
#include "text/result/selector.h"
#include "text/result/store.h"

enum {
    MOST_MATCH_BYTES = 256,
    MOST_PATH_BYTES = 4096,
    MOST_QUOTED_BYTES = 40,
};

typedef struct range {
    bool of_bytes;
    uint64_t first;
    uint64_t last; /* included; UINT64_MAX if it is open */
} range;

typedef struct reading {
    const mw_meter *meter;
    int64_t budget;
    mw_ref_query query; /* An empty field is NULL. */
    mw_needle match;
    bool prefers_exact;
    range range;
    mw_selected selected;
    bool is_flattened; /* The keys of the selection are paths. */
    mw_str text;       /* The selection as text. */
} reading;

static mcpw_status parse_range(range *out, const char *text, mcpw_error **error)
{
    *out = (range){.last = UINT64_MAX};
    if (!text)
        return MCPW_OK;
    mw_str first = mw_trim(mw_cstr(text));
    out->of_bytes = mw_starts_with(first, "b");
    first = mw_str_skip(first, out->of_bytes);
    mw_str last = first;
    const char *dash = memchr(first.ptr, '-', first.len);
    if (dash) {
        last = mw_trim(mw_str_between(dash + 1, first.ptr + first.len));
        first = mw_trim(mw_str_between(first.ptr, dash));
    }
    if (mw_parse_u64(first, &out->first) && (last.len == 0 || mw_parse_u64(last, &out->last)) &&
        out->first <= out->last)
        return MCPW_OK;
    mw_error_set(error, MCPW_ERR_ARGUMENT, "\"%.*s\" is not a range",
                 MW_STR_ARG(mw_utf8_prefix(mw_cstr(text), MOST_QUOTED_BYTES)));
    mw_error_hint(error, "write 10-20, 10- or 10 for items (from 0) or lines (from 1), and "
                         "b0-999 for bytes");
    return MCPW_ERR_ARGUMENT;
}

static mcpw_status check_start(const reading *r, size_t count, const char *unit, size_t base,
                               mcpw_error **error)
{
    if (r->range.first <= base || r->range.first - base < count)
        return MCPW_OK;
    return mw_fail(error, MCPW_ERR_ARGUMENT,
                   "the range starts past the end: %s has %zu %s, counted from %zu",
                   r->query.path ? r->query.path : "the result", count, unit, base);
}

static bool decoded_holds(const mw_node *node, const mw_needle *wanted)
{
    mw_each_child(child, node)
        if (mw_matches(wanted, child->key) || decoded_holds(child, wanted))
            return true;
    return node->kind == MW_STRING && mw_matches(wanted, node->text);
}

/* The source of a gathered container holds more than the container does. */
static bool holds(const reading *r, const mw_node *node)
{
    if (!r->selected.gathered || !mw_is_container(node))
        return mw_matches(&r->match, node->raw) || decoded_holds(node, &r->match);
    mw_each_child(child, node)
        if (holds(r, child))
            return true;
    return false;
}

static bool member_holds(const reading *r, const mw_node *member)
{
    return holds(r, member) || mw_matches(&r->match, member->key);
}

static mw_view view_of(const reading *r, const mw_node *node)
{
    return (mw_view){.meter = r->meter,
                     .node = node,
                     .query = r->query,
                     .is_gathered = r->selected.gathered || r->is_flattened};
}

/* Give the `exact` selection if that is preferred and fits. Otherwise `make` an excerpt. */
static mw_excerpt answer(const reading *r, mw_excerpt exact, mw_excerpt_fn make, void *data)
{
    exact.is_exact = true;
    if (r->prefers_exact && mw_fits(r->meter, exact.text, r->budget - 1))
        return exact;
    return mw_excerpt_within(r->meter, r->budget, "", "\n", make, data);
}

static mcpw_status read_items(mw_excerpt *out, const reading *r, mcpw_error **error)
{
    mw_arena *arena = r->meter->arena;
    const mw_node *all = r->selected.node;
    MW_TRY(check_start(r, all->count, "items", 0, error));
    mw_builder chosen = mw_builder_like(all);
    mw_list(size_t) indexes = {0};
    size_t index = 0;
    for (const mw_node *item = all->first; item && index <= r->range.last; item = item->next) {
        if (index >= r->range.first &&
            (!r->query.match || r->is_flattened ||
             (all->kind == MW_OBJECT ? member_holds(r, item) : holds(r, item)))) {
            mw_builder_add(arena, &chosen, item);
            mw_push(arena, &indexes, index);
        }
        index++;
    }
    MW_TRY(mw_arena_status(arena, error));
    mw_item_view view = {view_of(r, &chosen.node),
                         indexes.items,
                         all->count,
                         index < all->count ? mw_format(arena, "%zu", index - 1) : "",
                         r->is_flattened,
                         !r->selected.gathered};
    *out =
        answer(r, r->prefers_exact ? mw_exact_items(&view) : (mw_excerpt){0}, mw_view_items, &view);
    return MCPW_OK;
}

static mcpw_status read_text(mw_excerpt *out, const reading *r, mcpw_error **error)
{
    mw_pager pager = {.meter = r->meter,
                      .text = r->text,
                      .query = r->query,
                      .match = &r->match,
                      .by_lines = !r->range.of_bytes && !mw_is_container(r->selected.node)};
    size_t past_last = (size_t)MW_MIN(r->range.last, r->text.len) + 1;
    if (r->range.of_bytes) {
        MW_TRY(check_start(r, r->text.len, "bytes", 0, error));
        pager.from = mw_utf8_prefix(r->text, (size_t)r->range.first).len;
        for (pager.to = MW_MIN(past_last, r->text.len);
             mw_utf8_prefix(r->text, pager.to).len < pager.to;)
            pager.to++;
    } else {
        MW_TRY(check_start(r, mw_line_count(r->text), "lines", 1, error));
        pager.from = mw_line_start(r->text, (size_t)r->range.first);
        pager.to = mw_line_start(r->text, MW_MAX(past_last, 2));
    }
    *out = answer(r, r->prefers_exact ? mw_exact_text(&pager) : (mw_excerpt){0},
                  r->query.match ? mw_page_matches : mw_page, &pager);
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

/* The members of a wrapper, and of the objects in it, that hold the match. */
typedef struct hits {
    mw_list(mw_node) members; /* with their paths as keys */
    size_t lists;
} hits;

static void find_hits(hits *found, const reading *r, const mw_node *object, const char *path)
{
    mw_arena *arena = r->meter->arena;
    mw_each_child(member, object) {
        if (!member_holds(r, member))
            continue;
        mw_node hit = *member;
        hit.key = mw_cstr(mw_selector_join(arena, path, member->key));
        bool is_within = member->first && holds(r, member);
        if (is_within && !mw_has_items(member)) {
            find_hits(found, r, member, hit.key.ptr);
            continue;
        }
        found->lists += is_within;
        mw_push(arena, &found->members, hit);
    }
}

static void add_by_path(mw_arena *arena, mw_builder *flat, const mw_node *value, const char *path)
{
    mw_node named = *value;
    named.key = mw_cstr(path);
    mw_builder_add(arena, flat, &named);
}

/* Select the matching items of all lists, and the other values that match, as one list. */
static void flatten(reading *r, const hits *found)
{
    mw_arena *arena = r->meter->arena;
    mw_builder flat = mw_builder_like(r->selected.node);
    mw_each(hit, &found->members) {
        if (!mw_has_items(hit) || !holds(r, hit)) {
            add_by_path(arena, &flat, hit, hit->key.ptr);
            continue;
        }
        size_t index = 0;
        for (const mw_node *item = hit->first; item; item = item->next, index++)
            if (member_holds(r, item))
                add_by_path(arena, &flat, item,
                            hit->kind == MW_ARRAY
                                ? mw_format(arena, "%s[%zu]", hit->key.ptr, index)
                                : mw_selector_join(arena, hit->key.ptr, item->key));
    }
    r->selected.node = mw_builder_finish(arena, &flat);
    r->is_flattened = true;
}

/* A match in a wrapper, or a range where that is a single line, is meant for what it wraps. */
static void enter_wrapper(reading *r)
{
    const mw_node *node = r->selected.node;
    const char *path = r->query.path ? r->query.path : "";
    if (!mw_is(node, MW_OBJECT) || mw_has_items(node) || r->selected.gathered ||
        (!r->query.match && mw_line_count(r->text) > 1))
        return;
    hits found = {0};
    if (r->query.match)
        find_hits(&found, r, node, path);
    if (found.lists > 0 && found.members.count > 1) {
        flatten(r, &found);
    } else if (found.lists > 0) {
        enter(r, found.members.items, found.members.items->key.ptr);
    } else if (found.members.count <= 1) {
        while (mw_is(node, MW_OBJECT) && !mw_has_items(node)) {
            node = mw_bulk_of(node);
            path = node ? mw_selector_join(r->meter->arena, path, node->key) : path;
        }
        if (node && (!r->query.match || holds(r, node)))
            enter(r, node, path);
    }
}

static mcpw_status select_value(reading *r, mcpw_error **error)
{
    mw_payload payload = mw_payload_read(r->meter->arena, r->text);
    MW_TRY(mw_arena_status(r->meter->arena, error));
    if (!r->query.path) {
        /* Only a search by lines sees the words around the JSON. */
        bool is_around =
            mw_matches(&r->match, payload.before) || mw_matches(&r->match, payload.after);
        r->selected.node = is_around ? NULL : payload.root;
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
    bool narrows = (r->query.range || r->query.match) && !r->range.of_bytes;
    if (narrows)
        enter_wrapper(r);
    MW_TRY(mw_arena_status(r->meter->arena, error));
    if (narrows && (r->is_flattened || mw_has_items(r->selected.node)))
        return read_items(out, r, error);
    if (!r->query.path || r->query.range || r->query.match || !mw_is_container(r->selected.node))
        return read_text(out, r, error);
    mw_view view = view_of(r, r->selected.node);
    *out =
        answer(r, r->prefers_exact ? mw_exact_value(r->meter->arena, view.node) : (mw_excerpt){0},
               mw_view_value, &view);
    return MCPW_OK;
}

static const char *given(const char *text)
{
    return text && *text ? text : NULL;
}

mcpw_status mw_ref_excerpt(mw_excerpt *out, const mw_meter *meter, mw_str text,
                           const mw_ref_query *query, int64_t budget, bool prefers_exact,
                           mcpw_error **error)
{
    reading r = {
        .meter = meter,
        .budget = mw_budget_or_none(budget),
        .query = {mw_selector_start(query->path).len > 0 ? query->path : NULL, given(query->range),
                  given(query->match), query->reader, NULL},
        .prefers_exact = prefers_exact,
        .text = text,
    };
    if (mw_cstr(r.query.match).len > MOST_MATCH_BYTES ||
        mw_cstr(r.query.path).len > MOST_PATH_BYTES)
        return mw_fail(error, MCPW_ERR_LIMIT, "a match may have %d bytes, and a path %d",
                       MOST_MATCH_BYTES, MOST_PATH_BYTES);
    MW_TRY(parse_range(&r.range, r.query.range, error));
    r.match = mw_needle_for(meter->arena, r.query.match);
    if (r.query.path || !r.range.of_bytes)
        MW_TRY(select_value(&r, error));
    MW_TRY(read_selected(out, &r, error));
    return mw_arena_status(meter->arena, error);
}

mcpw_status mw_ref_select(mw_str *out, mw_arena *arena, const mcpw_context *ctx,
                          const mcpw_tokenizer *tokenizer, const char *path,
                          const mw_ref_query *query, int64_t budget, mcpw_error **error)
{
    *out = MW_STR("");
    mw_auto(mw_arena) scratch = {0};
    mw_str text;
    MW_TRY(mw_store_get(&text, &scratch, ctx, path, error));
    mw_excerpt excerpt;
    MW_TRY(mw_ref_excerpt(&excerpt, &(mw_meter){&scratch, tokenizer, budget}, text, query, budget,
                          false, error));
    mw_auto(mw_buf) written = {0};
    mw_excerpt_write(&written, &scratch, &excerpt);
    MW_TRY(mw_arena_status(&scratch, error));
    *out = mw_buf_keep(arena, &written);
    return mw_arena_status(arena, error);
}
