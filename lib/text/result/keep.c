/* Copies the parts of a tree that the paths of a keep rule name. */
#include "text/result/keep.h"

#include "text/result/payload.h"
#include "text/result/selector.h"

enum {
    MOST_WRAPPERS = 8,
    MOST_SMALL_BYTES = 400,
    MOST_CURSOR_BYTES = 2000,
};

typedef struct keeper {
    mw_arena *arena;
    size_t count;   /* The number of paths. */
    mw_str *starts; /* one for each path; `ptr` is NULL for a path that cannot match */
    bool *matched;
    mw_strings dropped;
    mw_list(mw_str *) levels; /* for each depth, what is left of each path there */
} keeper;

static bool take(mw_str *rest, mw_str key)
{
    return rest->ptr && (mw_selector_take(rest, key) || mw_selector_take(rest, MW_STR("*")));
}

static bool reaches(const mw_node *node, mw_str rest)
{
    mw_each_child(child, node) {
        mw_str after = rest;
        if ((node->kind == MW_ARRAY || take(&after, child->key)) &&
            (after.len == 0 || reaches(child, after)))
            return true;
    }
    return false;
}

/* How many of the paths lead somewhere from `node`. */
static size_t hits_at(const keeper *k, const mw_node *node)
{
    size_t hits = 0;
    for (size_t i = 0; i < k->count; i++)
        hits += k->starts[i].len > 0 && reaches(node, k->starts[i]);
    return hits;
}

/* Whether more than `hits` paths match in an array within `object`, or in its largest member. */
static bool wraps_better(const keeper *k, const mw_node *object, size_t hits, unsigned depth)
{
    mw_each_child(member, object)
        if (member->kind == MW_ARRAY ? hits_at(k, member) > hits
                                     : depth > 0 && wraps_better(k, member, hits, depth - 1))
            return true;
    return hits_at(k, mw_bulk_of(object)) > hits;
}

static mw_node project(keeper *k, const mw_node *node, const mw_str *rests, size_t depth)
{
    if (!mw_is_container(node))
        return *node;
    mw_builder kept = mw_builder_like(node);
    if (depth == k->levels.count)
        mw_push(k->arena, &k->levels, mw_new_array(k->arena, mw_str, k->count));
    for (const mw_node *child = node->first; child && !k->arena->failed; child = child->next) {
        mw_str *next = k->levels.items[depth];
        bool whole = false;
        bool onward = node->kind == MW_ARRAY;
        for (size_t i = 0; i < k->count; i++) {
            next[i] = rests[i];
            if (node->kind == MW_OBJECT && !take(&next[i], child->key))
                next[i].ptr = NULL;
            if (!next[i].ptr)
                continue;
            k->matched[i] |= next[i].len == 0;
            whole |= next[i].len == 0;
            onward |= mw_is_container(child) || child->kind == MW_NULL;
        }
        if (!whole && !onward)
            continue;
        mw_node part = project(k, child, next, depth + 1);
        mw_builder_add(k->arena, &kept, whole ? child : &part);
    }
    return kept.node;
}

static bool is_small(const mw_node *node)
{
    bool may_be_cursor = node->kind == MW_STRING && !memchr(node->raw.ptr, ' ', node->raw.len);
    return node->raw.len <= (may_be_cursor ? MOST_CURSOR_BYTES : MOST_SMALL_BYTES);
}

static bool reports_trouble(const mw_node *member)
{
    return mw_find_nocase(member->key, MW_STR("error")) ||
           mw_find_nocase(member->key, MW_STR("warning"));
}

/* False, leaving `out` alone, if no path matches in `node`. */
static bool unwrap(keeper *k, mw_node *out, const mw_node *node, bool is_item, unsigned depth)
{
    size_t hits = hits_at(k, node);
    if (hits > 0 && (is_item || node->kind == MW_ARRAY || hits == k->count ||
                     !wraps_better(k, node, hits, MOST_WRAPPERS))) {
        *out = project(k, node, k->starts, 0);
        return true;
    }
    if (depth == MOST_WRAPPERS)
        return false;
    mw_builder wrapper = mw_builder_like(node);
    bool any = false;
    size_t dropped = k->dropped.count;
    bool has_items = mw_has_items(node);
    mw_each_child(child, node) {
        mw_node part = *child;
        bool found = child->first && unwrap(k, &part, child, has_items, depth + 1);
        any |= found;
        bool stays =
            found || is_small(child) || (node->kind == MW_OBJECT && reports_trouble(child));
        if (!stays && mw_is_container(child))
            part = mw_builder_like(child).node;
        if (stays || node->kind == MW_ARRAY)
            mw_builder_add(k->arena, &wrapper, &part);
        else
            mw_push(k->arena, &k->dropped, child->key.ptr);
    }
    if (any)
        *out = wrapper.node;
    else
        k->dropped.count = dropped;
    return any;
}

mw_kept mw_keep(mw_arena *arena, const mw_node *root, const char *const *paths)
{
    keeper k = {.arena = arena, .count = mw_strv_count(paths)};
    k.starts = mw_new_array(arena, mw_str, k.count);
    k.matched = mw_new_array(arena, bool, k.count);
    mw_node *kept_root = mw_new(arena, mw_node);
    mw_kept kept = {0};
    if (!k.starts || !k.matched || !kept_root)
        return kept;
    for (size_t i = 0; i < k.count; i++) {
        mw_str start = mw_selector_start(paths[i]);
        k.starts[i] = start.len > 0 ? start : (mw_str){0};
    }
    kept.root = unwrap(&k, kept_root, root, false, 0) ? kept_root : NULL;
    kept.dropped = k.dropped;
    for (size_t i = 0; i < k.count; i++)
        if (!k.matched[i])
            mw_push(arena, &kept.unmatched, paths[i]);
    return kept;
}
