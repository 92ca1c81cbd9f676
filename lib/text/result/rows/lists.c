/* Finds lists in JSON, and the names of their columns. */
#include "text/result/payload.h"
#include "text/result/rows/rows.h"
#include "text/result/selector.h"

enum {
    MOST_WRAPPING_ITEMS = 4
};

static bool is_list(const mw_node *node)
{
    return mw_has_items(node) && node->first;
}

/* Whether `list` may describe the columns of `rows`. */
static bool describes(const mw_node *list, const mw_node *rows)
{
    return mw_is(rows->first, MW_ARRAY) && !mw_is(list->first, MW_ARRAY) &&
           list->count == rows->first->count;
}

static bool is_larger(const mw_node *list, const mw_node *other)
{
    return describes(other, list) || (list->raw.len > other->raw.len && !describes(list, other));
}

/* The members of one record may hold lists too, but a list of records is never searched. */
static const mw_node *largest_in(const mw_node *node)
{
    if (is_list(node) && node->count > MOST_WRAPPING_ITEMS)
        return node;
    const mw_node *best = NULL;
    mw_each_child(child, node) {
        const mw_node *found = largest_in(child);
        if (found && (!best || is_larger(found, best)))
            best = found;
    }
    bool wraps = best && best->count > node->count &&
                 best->raw.len * 2 * node->count > node->raw.len && !mw_is(node->first, MW_ARRAY);
    return is_list(node) && !wraps && !(best && node->count == 1) ? node : best;
}

/* The nodes from `wanted` up to `node`, if it is in there. */
typedef mw_list(const mw_node *) ancestry;

static bool trace(ancestry *up, mw_arena *arena, const mw_node *node, const mw_node *wanted)
{
    bool is_within = node->first == wanted->first;
    for (const mw_node *child = node->first; child && !is_within; child = child->next)
        is_within = child->first && trace(up, arena, child, wanted);
    if (is_within)
        mw_push(arena, up, node);
    return is_within;
}

const mw_node *mw_largest_list(const char **path, mw_arena *arena, const mw_node *root)
{
    const mw_node *list = root ? largest_in(root) : NULL;
    ancestry up = {0};
    *path = "";
    if (list)
        trace(&up, arena, root, list);
    for (size_t i = up.count; i > 1; i--) {
        const mw_node *parent = up.items[i - 1];
        const mw_node *child = up.items[i - 2];
        size_t index = 0;
        for (const mw_node *at = parent->first; at != child; at = at->next)
            index++;
        *path = parent->kind == MW_ARRAY ? mw_format(arena, "%s[%zu]", *path, index)
                                         : mw_selector_join(arena, *path, child->key);
    }
    return list;
}

/* Each item of `array` is a name, or an object that has one. */
static mw_strings names_in(mw_arena *arena, const mw_node *array)
{
    mw_strings names = {0};
    mw_each_child(item, array) {
        const char *name = mw_string(item);
        mw_each_child(member, item)
            if (mw_is_listed_nocase(member->key, "name column_name"))
                name = mw_string(member);
        if (!name)
            return (mw_strings){0};
        mw_push(arena, &names, name);
    }
    return names;
}

static mw_strings names_within(mw_arena *arena, const mw_node *object, size_t width, unsigned depth)
{
    mw_strings names = {0};
    for (const mw_node *at = object->first; at && names.count == 0; at = at->next) {
        bool is_header = mw_find_nocase(at->key, MW_STR("col")) ||
                         mw_find_nocase(at->key, MW_STR("field")) ||
                         mw_find_nocase(at->key, MW_STR("head"));
        if (at->kind == MW_ARRAY && at->count == width && is_header)
            names = names_in(arena, at);
        else if (at->kind == MW_OBJECT && depth > 0)
            names = names_within(arena, at, width, depth - 1);
    }
    return names;
}

mw_strings mw_names_beside(mw_arena *arena, const mw_node *list, const mw_node *root)
{
    ancestry up = {0};
    if (root && mw_is(list->first, MW_ARRAY))
        trace(&up, arena, root, list);
    return up.count > 1 ? names_within(arena, up.items[1], list->first->count, 1) : (mw_strings){0};
}
