/*
 * Shows a tree breadth first, much as `ls -R` does: a heading with the path of a branch, and then a
 * line for each of its children. The branches of the last level share what room is left.
 */
#include "text/result/json/tree.h"

#include "core/base/unicode.h"
#include "text/result/json/layout.h"
#include "text/result/payload.h"
#include "text/result/selector.h"

enum {
    MOST_MEMBERS_IN_LINE = 10,
    MOST_INLINE_BYTES = 40,
    MOST_VALUE_BYTES = 100,
    LEAST_CHILDREN = 3,
    MOST_COMPARED_LEVELS = 6,
    MOST_RECORD_FIELDS = 600,
    MOST_DEEP_FIELDS = 150,
    DEEP = 3,
    LEAST_SPARSE_COLUMNS = 40,
    SPARSE_PERCENT = 15,
};

typedef struct ancestor {
    const mw_node *node;
    const struct ancestor *above;
} ancestor;

static bool start_alike(const mw_node *a, const mw_node *b)
{
    return a->kind == MW_OBJECT && b->kind == MW_OBJECT && a->count > 1 && b->count > 1 &&
           mw_str_equal(a->first->key, b->first->key) &&
           mw_str_equal(a->first->next->key, b->first->next->key);
}

/* An item that starts like an object above it recurs, and so does a key within the same key. */
static bool recurs(const mw_node *node, const ancestor *parent)
{
    size_t levels = 0;
    for (const ancestor *at = parent; at && levels++ < MOST_COMPARED_LEVELS; at = at->above) {
        if (parent->node->kind == MW_ARRAY
                ? start_alike(node, at->node)
                : mw_str_equal(node->key, at->node->key) && !mw_is_wrapper_key(node->key))
            return true;
    }
    return false;
}

static size_t recurring_bytes(const mw_node *node, const ancestor *parent)
{
    if (recurs(node, parent))
        return node->raw.len;
    size_t bytes = 0;
    mw_each_child(child, node)
        bytes += child->first ? recurring_bytes(child, &(ancestor){node, parent}) : 0;
    return bytes;
}

bool mw_is_tree(const mw_node *root)
{
    return recurring_bytes(root, NULL) > root->raw.len / 2;
}

bool mw_is_deep_map(const mw_json_tables *tables)
{
    mw_each(at, tables) {
        const mw_json_table *table = *at;
        size_t columns = table->columns.count;
        size_t deep = 0;
        size_t filled = 0;
        mw_each(column, &table->columns) {
            deep += (*column)->depth >= DEEP;
            filled += (*column)->survey.filled;
        }
        if (!table->is_list && (columns > MOST_RECORD_FIELDS || deep > MOST_DEEP_FIELDS))
            return true;
        if (table->is_map && columns >= LEAST_SPARSE_COLUMNS &&
            filled * 100 < columns * table->rows * SPARSE_PERCENT)
            return true;
    }
    return false;
}

typedef struct branch {
    const mw_node *node;
    const char *path;
    const char *names; /* Of the objects above it, such as "lib/text". */
} branch;

typedef mw_list(branch) branches;

typedef struct level {
    const mw_meter *meter;
    int64_t room;
    branches all;
    size_t shown;    /* How many of the branches. */
    size_t children; /* How many of each. */
} level;

static branch branch_to(mw_arena *arena, const branch *parent, const mw_node *child, size_t index)
{
    branch to = {child,
                 parent->node->kind == MW_ARRAY ? mw_format(arena, "%s[%zu]", parent->path, index)
                                                : mw_selector_join(arena, parent->path, child->key),
                 parent->names};
    mw_str name = mw_string_bytes(mw_get(child, "name"));
    if (name.len > 0 && name.len <= MOST_VALUE_BYTES)
        to.names = mw_format(arena, "%s%s%s", to.names, *to.names ? "/" : "", name.ptr);
    return to;
}

/* Returns false if it only wrote how large `node` is. */
static bool write_value(mw_buf *out, const mw_node *node)
{
    if (!node->first) {
        mw_write_cut(out, node->text.len > 0 ? node->text : node->raw, MOST_VALUE_BYTES);
        return true;
    }
    mw_auto(mw_buf) compact = MW_CHILD_OF(out);
    mw_write_compact(&compact, node, MOST_INLINE_BYTES);
    if (compact.len <= MOST_INLINE_BYTES)
        mw_buf_add_printable(out, mw_buf_str(&compact));
    else
        mw_buf_printf(out, node->kind == MW_ARRAY ? "[…%u]" : "{…%u}", node->count);
    return compact.len <= MOST_INLINE_BYTES;
}

/* With `below`, also collect the branches that the line only counts. */
static void write_child(mw_buf *out, mw_arena *arena, const branch *child, branches *below)
{
    const mw_node *node = child->node;
    if (node->kind != MW_OBJECT || node->count == 0 || node->count > MOST_MEMBERS_IN_LINE) {
        mw_buf_puts(out, " = ");
        if (!write_value(out, node) && below)
            mw_push(arena, below, *child);
        return;
    }
    mw_each_child(member, node) {
        mw_buf_putc(out, member == node->first ? ' ' : '\t');
        mw_write_cut(out, member->key, MOST_VALUE_BYTES);
        mw_buf_putc(out, '=');
        if (!write_value(out, member) && below)
            mw_push(arena, below, branch_to(arena, child, member, 0));
    }
}

static void write_branch(mw_buf *out, level *l, const branch *b, branches *below)
{
    mw_arena *arena = l->meter->arena;
    size_t start = out->len;
    mw_buf_puts(out, *b->path ? b->path : "The top");
    if (*b->names) {
        mw_buf_puts(out, " (");
        mw_buf_add_printable(out, mw_cstr(b->names));
        mw_buf_putc(out, ')');
    }
    mw_buf_printf(out, " has %u", b->node->count);
    if (l->children < b->node->count)
        mw_buf_printf(out, ", %zu shown", l->children);
    mw_buf_putc(out, ':');
    mw_layout_end_line(out, start);
    size_t index = 0;
    for (const mw_node *at = b->node->first;
         at && index < l->children && out->len <= mw_most_bytes(l->room); at = at->next, index++) {
        start = out->len;
        if (b->node->kind == MW_ARRAY)
            mw_buf_printf(out, " [%zu]", index);
        else
            mw_buf_printf(out, " %s", mw_selector_join(arena, "", at->key));
        branch child = below && at->first ? branch_to(arena, b, at, index) : (branch){.node = at};
        write_child(out, arena, &child, below);
        mw_layout_end_line(out, start);
    }
}

static void write_level(mw_buf *out, level *l, branches *below)
{
    for (size_t i = 0; i < l->shown && out->len <= mw_most_bytes(l->room); i++)
        write_branch(out, l, &l->all.items[i], below);
}

static bool level_fits(level *l)
{
    mw_auto(mw_buf) text = MW_CHILD_OF(l->meter->arena);
    write_level(&text, l, NULL);
    return mw_buf_fits(l->meter, &text, l->room);
}

static bool children_fit(void *data, size_t children)
{
    ((level *)data)->children = children;
    return level_fits(data);
}

static bool branches_fit(void *data, size_t shown)
{
    ((level *)data)->shown = shown;
    return level_fits(data);
}

/* Choose as much of a level as fits. Returns the first branch that is not shown whole, or NULL. */
static const branch *fit_level(level *l)
{
    l->shown = l->all.count;
    if (children_fit(l, SIZE_MAX))
        return NULL;
    l->children = mw_largest(LEAST_CHILDREN, (size_t)l->room, children_fit, l);
    if (!level_fits(l))
        l->shown = mw_largest(0, l->all.count, branches_fit, l);
    size_t at = 0;
    while (at + 1 < l->all.count && at < l->shown && l->all.items[at].node->count <= l->children)
        at++;
    return &l->all.items[at];
}

mw_excerpt mw_tree_view(const mw_meter *meter, const mw_node *root, const mw_ref_query *query,
                        int64_t room)
{
    mw_auto(mw_buf) out = MW_CHILD_OF(meter->arena);
    mw_excerpt excerpt = {.note = "top levels; […3] and {…3} count what is within",
                          .next = {.path = query->path, .range = "b0-", .reader = query->reader}};
    level l = {.meter = meter, .room = room};
    mw_push(meter->arena, &l.all, (branch){root, mw_cstr(query->path).ptr, ""});
    for (const branch *unfinished = NULL; !unfinished && l.all.count > 0;) {
        size_t start = out.len;
        branches below = {0};
        unfinished = fit_level(&l);
        write_level(&out, &l, &below);
        l.room -= mw_tokens(meter, mw_str_skip(mw_buf_str(&out), start), l.room);
        if (unfinished && unfinished < l.all.items + l.shown && mw_has_items(unfinished->node))
            excerpt.next = (mw_ref_query){.path = unfinished->path,
                                          .range = mw_format(meter->arena, "%zu-", l.children),
                                          .reader = query->reader};
        else if (unfinished && unfinished->node != root)
            excerpt.next = (mw_ref_query){.path = unfinished->path, .reader = query->reader};
        l.all = below;
    }
    excerpt.text = mw_buf_keep(meter->arena, &out);
    return excerpt;
}
