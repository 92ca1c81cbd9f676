/* Shows a JSON value or some of its items, with the query that reads the rest. */
#include "text/result/json/view.h"

#include "core/base/unicode.h"
#include "text/result/json/tree.h"
#include "text/result/payload.h"

static const char *path_of(const mw_view *v)
{
    return mw_cstr(v->query.path).ptr;
}

/* The query for the exact text, which reaches every byte. */
static mw_ref_query exact_query(const mw_view *v)
{
    return (mw_ref_query){.path = v->query.path, .range = "b0-", .reader = v->query.reader};
}

/* Tell how to read a part whole: as the next query if there is no other, else in the note. */
static void point_to_detail(mw_excerpt *excerpt, const mw_view *v, const char *path)
{
    mw_arena *arena = v->meter->arena;
    mw_ref_query detail = {.path = path, .reader = v->query.reader};
    if (!path && mw_excerpt_continues(excerpt))
        return;
    if (!path || v->is_gathered)
        detail = exact_query(v);
    if (mw_excerpt_continues(excerpt))
        excerpt->note =
            mw_format(arena, "%s; in full: %s", excerpt->note, mw_query_words(arena, &detail));
    else
        excerpt->next = detail;
}

mw_excerpt mw_view_value(void *view, int64_t room)
{
    mw_view *v = view;
    mw_arena *arena = v->meter->arena;
    mw_auto(mw_buf) whole = MW_CHILD_OF(arena);
    mw_write_compact(&whole, v->node, mw_most_bytes(room));
    if (mw_buf_fits(v->meter, &whole, room))
        return (mw_excerpt){.text = mw_buf_keep(arena, &whole)};

    /* The fields of a keep rule, and values from many items, have no paths of their own. */
    bool may_be_tree = !v->is_gathered && !v->layout.is_all_wanted;
    if (v->layout.tables.count == 0 && !(may_be_tree && mw_is_tree(v->node)))
        v->layout.tables =
            mw_outline(arena, v->node, path_of(v), mw_most_rows(room), false, v->names);
    if (v->layout.tables.count == 0 || (may_be_tree && mw_is_deep_map(&v->layout.tables)))
        return mw_tree_view(v->meter, v->node, &v->query, room);
    mw_excerpt excerpt = {.text = mw_fit(v->meter, &v->layout, room), .note = "abridged"};
    mw_gap gap = mw_fit_gap(arena, &v->layout);
    if (excerpt.text.len == 0) {
        excerpt.next = exact_query(v);
        return excerpt;
    }
    if (gap.unfinished && (!v->is_gathered || mw_equal(gap.unfinished->path, path_of(v))))
        excerpt.next = (mw_ref_query){
            .path = gap.unfinished->path,
            .range = mw_format(arena, "%zu-", gap.unfinished->shown),
            .reader = v->query.reader,
        };
    point_to_detail(&excerpt, v, gap.path);
    return excerpt;
}

static void write_items(mw_buf *out, const mw_item_view *v, size_t most)
{
    const mw_strings *names = &v->items.names;
    for (size_t i = 0; i < names->count; i++) {
        mw_buf_puts(out, i > 0 ? ", " : "columns: ");
        mw_buf_add_printable(out, mw_cstr(names->items[i]));
        mw_buf_puts(out, i + 1 < names->count ? "" : "\n");
    }
    const size_t *index = v->indexes;
    for (const mw_node *item = v->items.node->first; item && out->len <= most; item = item->next) {
        mw_buf_printf(out, "[%zu] ", *index++);
        if (v->items.node->kind == MW_OBJECT) {
            mw_buf_add(out, item->raw_key);
            mw_buf_putc(out, ':');
        }
        mw_write_compact(out, item, most);
        mw_buf_putc(out, '\n');
    }
}

const char *mw_item_view_count(const mw_item_view *v)
{
    return mw_format(v->items.meter->arena, "%zu of %zu items", (size_t)v->items.node->count,
                     v->total);
}

mw_excerpt mw_view_items(void *view, int64_t room)
{
    mw_item_view *v = view;
    mw_view *items = &v->items;
    mw_arena *arena = items->meter->arena;
    size_t count = items->node->count;
    mw_excerpt excerpt = {.note = mw_item_view_count(v)};
    mw_auto(mw_buf) whole = MW_CHILD_OF(arena);
    write_items(&whole, v, mw_most_bytes(room));
    if (count == 0 || mw_buf_fits(items->meter, &whole, room)) {
        excerpt.text = mw_buf_keep(arena, &whole);
        return excerpt;
    }

    if (items->layout.tables.count == 0)
        items->layout.tables =
            mw_outline(arena, items->node, path_of(items), mw_most_rows(room), true, items->names);
    items->layout.indexes = v->indexes;
    excerpt.text = mw_fit(items->meter, &items->layout, room);
    excerpt.note = mw_format(arena, "%s, abridged", excerpt.note);
    mw_gap gap = mw_fit_gap(arena, &items->layout);
    if (excerpt.text.len == 0 || (gap.unfinished && gap.unfinished->shown == 0)) {
        excerpt.next = exact_query(items);
        return excerpt;
    }
    if (gap.unfinished) {
        excerpt.next = items->query;
        excerpt.next.range = mw_format(arena, "%zu-%s", v->indexes[gap.unfinished->shown], v->end);
    }
    point_to_detail(&excerpt, items, gap.path);
    return excerpt;
}
