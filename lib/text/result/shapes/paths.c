/* Merges a document by its paths, and offers them breadth first. */
#include "text/result/shapes/paths.h"

#include "text/result/shapes/words.h"

enum {
    MOST_UNMAPPED_CHILDREN = 8,
    MOST_COUNTED_VALUES = 8,
    RARE_ONE_IN = 8,
    LEAST_ITEMS_FOR_RARE = 16,
    MOST_LABELS = 3,
    NAME_BYTES = 60,
    VALUE_BYTES = 100,
    LINE_BYTES = 200,
};

/* The cheapest lines are shown. A path costs more for each level, and for each sibling before it.
 */
enum {
    LEVEL_COST = 8,
    RARE_COST = 2 * LEVEL_COST,
    RARE_PATH_COST = 2,
    RARE_VALUE_COST = 3,
    FURTHER_VALUE_COST = 5 * LEVEL_COST,
    FURTHER_BYTES_PER_COST = 40,
    LEAST_COST_LIMIT = 16 * LEVEL_COST,
    TOKENS_PER_COST = 8,
};

/* One place in the text where a path occurs. */
typedef struct occurrence {
    struct occurrence *parent;
    struct occurrence *next; /* of the same path */
    struct path *path;
    mw_str value;
    mw_str label; /* the name, id or title that it has */
    size_t line;
    size_t index; /* among those of the same path in its parent */
    bool has_entities;
} occurrence;

typedef struct path {
    mw_str name;
    struct path *first_child, *last_child, *next;
    mw_map *by_name; /* only where there are many children */
    size_t children;
    occurrence *first, *last;
    size_t count;
    bool repeats; /* within one parent */
} path;

struct mw_paths {
    mw_arena *arena;
    path root;
    occurrence *current;
    size_t depth; /* This includes the levels that are too deep to keep. */

    mw_str text;
    const size_t *offsets;
    const char **places;
    size_t unplaced;
};

typedef struct tally {
    const occurrence *first[MOST_COUNTED_VALUES];
    size_t counts[MOST_COUNTED_VALUES];
    size_t distinct;
    bool has_more;
} tally;

typedef struct viewer {
    mw_offers *offers;
    size_t cost_limit;
    size_t rare_paths;
    mw_buf line;
} viewer;

static path *child_named(mw_arena *arena, path *parent, mw_str name)
{
    path *child = parent->by_name ? mw_map_get(parent->by_name, name) : parent->first_child;
    while (child && !mw_str_equal(child->name, name))
        child = child->next;
    if (child)
        return child;
    child = mw_new(arena, path);
    if (!child)
        return NULL;
    child->name = name;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = child;
    parent->last_child = child;
    path *unmapped = child;
    if (++parent->children > MOST_UNMAPPED_CHILDREN && !parent->by_name) {
        parent->by_name = mw_new(arena, mw_map);
        unmapped = parent->first_child;
    }
    for (; parent->by_name && unmapped; unmapped = unmapped->next)
        mw_map_put(arena, parent->by_name, unmapped->name, unmapped);
    return child;
}

static void occur(mw_paths *paths, path *p, occurrence *parent, size_t line)
{
    occurrence *o = p ? mw_new(paths->arena, occurrence) : NULL;
    if (!o)
        return;
    *o = (occurrence){.parent = parent, .path = p, .value = MW_STR(""), .line = line};
    o->index = p->last && p->last->parent == parent ? p->last->index + 1 : 0;
    p->repeats |= o->index > 0;
    *(p->last ? &p->last->next : &p->first) = o;
    p->last = o;
    p->count++;
    paths->current = o;
}

static bool is_kept(const mw_paths *paths)
{
    return paths->depth <= MW_PATHS_MOST_DEPTH && !paths->arena->failed;
}

void mw_paths_enter(mw_paths *paths, mw_str name, size_t line)
{
    paths->depth++;
    if (is_kept(paths))
        occur(paths, child_named(paths->arena, paths->current->path, name), paths->current, line);
}

void mw_paths_leave(mw_paths *paths)
{
    if (paths->depth == 0)
        return;
    if (is_kept(paths))
        paths->current = paths->current->parent;
    paths->depth--;
}

void mw_paths_value(mw_paths *paths, mw_str value, bool has_entities)
{
    occurrence *o = paths->current;
    if (!is_kept(paths) || o->value.len > 0)
        return;
    o->value = value;
    o->has_entities = has_entities;
    mw_str name = o->path->name;
    if (!o->parent ||
        !(mw_str_is(name, "name") || mw_str_is(name, "id") || mw_str_is(name, "title")))
        return;
    /* An item may have its name one level down, as in `metadata.name`. */
    occurrence *owner = o->parent;
    if (owner->parent && !owner->path->repeats && owner->path->name.len > 0 &&
        owner->parent->path->name.len == 0)
        owner = owner->parent;
    if (owner->label.len == 0)
        owner->label = value;
}

void mw_paths_next_document(mw_paths *paths)
{
    paths->depth = 0;
    occur(paths, &paths->root, NULL, 0);
}

/* Write "a.b[].c", or "a.b[3].c" for this very occurrence. */
static void write_path(mw_buf *out, const occurrence *o, bool is_exact)
{
    if (!o->parent)
        return;
    write_path(out, o->parent, is_exact);
    mw_str name = o->path->name;
    mw_buf_puts(out, name.len > 0 && o->parent->parent ? "." : "");
    mw_add_words(out, name, out->len + NAME_BYTES);
    if (name.len > 0 && !o->path->repeats)
        return;
    if (is_exact)
        mw_buf_printf(out, "[%zu]", o->index);
    else
        mw_buf_puts(out, "[]");
}

/* Write the names of the items that hold an occurrence, the innermost first. */
static void write_labels(mw_buf *out, const occurrence *o)
{
    size_t written = 0;
    for (; o && written < MOST_LABELS; o = o->parent) {
        if (o->label.len == 0 || !(o->path->repeats || o->path->name.len == 0))
            continue;
        mw_buf_puts(out, written++ == 0 ? " (in " : " of ");
        mw_add_words(out, o->label, out->len + NAME_BYTES);
    }
    mw_buf_puts(out, written > 0 ? ")" : "");
}

void mw_paths_reach(mw_paths *paths, const char *end)
{
    for (; paths->unplaced > 0 && *paths->offsets < (size_t)(end - paths->text.ptr);
         paths->unplaced--, paths->offsets++, paths->places++) {
        if (!paths->current)
            continue;
        mw_auto(mw_buf) place = {0};
        write_path(&place, paths->current, true);
        write_labels(&place, paths->current);
        if (place.len > 0)
            *paths->places = mw_buf_keep(paths->arena, &place).ptr;
    }
}

void mw_paths_locate(const mw_subject *subject, const size_t *offsets, size_t count,
                     const char **places, mw_paths_reader read)
{
    mw_paths paths = {.arena = subject->meter->arena,
                      .text = subject->text,
                      .offsets = offsets,
                      .places = places,
                      .unplaced = count};
    mw_paths_next_document(&paths);
    read(&paths, subject->text);
}

/* The place of a value in the tally, or `distinct` if it has none. */
static size_t place_in(const tally *t, mw_str value)
{
    size_t i = 0;
    while (i < t->distinct && !mw_str_equal(t->first[i]->value, value))
        i++;
    return i;
}

static tally tally_of(const path *p)
{
    tally t = {0};
    for (const occurrence *o = p->first; o && !t.has_more; o = o->next) {
        size_t i = place_in(&t, o->value);
        t.has_more = i == MOST_COUNTED_VALUES;
        if (t.has_more || o->value.len == 0)
            continue;
        if (i == t.distinct)
            t.first[t.distinct++] = o;
        t.counts[i]++;
    }
    return t;
}

static void write_value(mw_buf *out, const occurrence *o, size_t bytes)
{
    (o->has_entities ? mw_add_marked_up_words : mw_add_words)(out, o->value, out->len + bytes);
}

/* Write "name = value", with counts where the path occurs more than once. */
static void write_member(mw_buf *out, const path *p)
{
    tally t = tally_of(p);
    const path *items = p->children == 1 && p->first_child->name.len == 0 ? p->first_child : NULL;
    mw_add_words(out, p->name.len > 0 ? p->name : MW_STR("items"), out->len + NAME_BYTES);
    if (items && items->children == 0 && t.distinct == 0) {
        t = tally_of(items);
        p = items;
    }
    size_t start = out->len;
    size_t shown = 0;
    size_t covered = 0;
    for (; shown < t.distinct && out->len - start < VALUE_BYTES && !(t.has_more && shown > 1);
         shown++) {
        mw_buf_puts(out, shown == 0 ? " = " : ", ");
        write_value(out, t.first[shown], VALUE_BYTES);
        if (t.counts[shown] > 1 && !t.has_more)
            mw_buf_printf(out, " ×%zu", t.counts[shown]);
        covered += t.counts[shown];
    }
    if (shown < t.distinct)
        mw_buf_printf(out, ", … (%zu in all)", p->count);
    else if (items && p != items)
        mw_buf_printf(out, " (%zu item%s)", items->count, items->count == 1 ? "" : "s");
    else if (p->count > 1 && covered == 0)
        mw_buf_printf(out, " ×%zu", p->count);
}

static void offer_line(viewer *v, size_t line, size_t cost)
{
    mw_offer(v->offers, line, mw_buf_keep(v->offers->meter->arena, &v->line), -(int)cost);
    mw_buf_resize(&v->line, 0);
}

/* Offer the children of a path, as many on each line as fit. */
static void offer_members(viewer *v, const path *p, size_t cost)
{
    for (const path *child = p->first_child; child && cost < v->cost_limit; cost++) {
        size_t line = child->first->line;
        write_path(&v->line, p->first, false);
        if (child == p->first_child && p->children > MOST_UNMAPPED_CHILDREN)
            mw_buf_printf(&v->line, "%s(%zu keys)", v->line.len > 0 ? " " : "", p->children);
        size_t start = v->line.len;
        for (; child && v->line.len - start < LINE_BYTES; child = child->next) {
            mw_buf_puts(&v->line, v->line.len > start ? "; " : start > 0 ? ": " : "");
            write_member(&v->line, child);
        }
        offer_line(v, line, cost);
    }
}

/* What few items have, such as a failure among tests, is shown with the names of those items. */
static void offer_rare_values(viewer *v, const path *p, const tally *t, size_t items)
{
    bool is_rare_path = items >= LEAST_ITEMS_FOR_RARE && p->count * RARE_ONE_IN <= items;
    if (!is_rare_path && (t->has_more || p->count < t->distinct * RARE_ONE_IN / 2))
        return;
    size_t cost = RARE_COST + RARE_PATH_COST * v->rare_paths;
    bool has_any = false;
    for (const occurrence *o = p->first; o && cost < v->cost_limit; o = o->next) {
        if (o->value.len == 0 ||
            (!is_rare_path && t->counts[place_in(t, o->value)] * RARE_ONE_IN > p->count))
            continue;
        write_path(&v->line, o, true);
        mw_buf_puts(&v->line, " = ");
        write_value(&v->line, o, LINE_BYTES);
        write_labels(&v->line, o);
        offer_line(v, o->line, cost);
        cost += RARE_VALUE_COST;
        has_any = true;
    }
    v->rare_paths += has_any;
}

/* Room that is left goes to values that differ in each item, and most of it to the short ones. */
static void offer_further_values(viewer *v, const path *p, size_t cost)
{
    size_t bytes = 0;
    for (const occurrence *o = p->first;
         o && cost + bytes / FURTHER_BYTES_PER_COST < v->cost_limit;) {
        size_t line = o->line;
        write_path(&v->line, o, true);
        size_t start = v->line.len;
        for (; o && v->line.len - start < LINE_BYTES; o = o->next) {
            mw_buf_puts(&v->line, v->line.len == start ? " onward = " : " | ");
            write_value(&v->line, o, VALUE_BYTES);
        }
        bytes += v->line.len;
        offer_line(v, line, cost + bytes / FURTHER_BYTES_PER_COST);
    }
}

/* `items` is the largest count of the paths above. */
static void offer_path(viewer *v, const path *p, size_t cost, size_t items)
{
    if (cost >= v->cost_limit)
        return;
    tally t = tally_of(p);
    offer_rare_values(v, p, &t, items);
    if (t.has_more) {
        bool is_label = p->first->parent && mw_is_listed(p->name, "name id title");
        offer_further_values(v, p, cost + (is_label ? 0 : FURTHER_VALUE_COST));
    }
    /* A list has been counted on the line of its parent. */
    bool is_list = p->children == 1 && p->first_child->name.len == 0 && p->first->parent;
    if (!is_list)
        offer_members(v, p, cost);
    cost += is_list ? 0 : LEVEL_COST;
    for (const path *child = p->first_child; child; child = child->next) {
        offer_path(v, child, cost, MW_MAX(items, p->count));
        cost += child->children > 0;
    }
}

void mw_paths_offer(mw_offers *offers, const mw_subject *subject, mw_paths_reader read)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(offers->meter->arena);
    mw_paths paths = {.arena = &scratch};
    mw_paths_next_document(&paths);
    read(&paths, subject->text);
    if (scratch.failed)
        return;
    if (paths.root.count > 1)
        mw_offer_head(offers, "%zu documents, shown as one", paths.root.count);
    size_t room = (size_t)MW_MIN(MW_MAX(offers->room, 0), INT32_MAX);
    viewer v = {offers, LEAST_COST_LIMIT + room / TOKENS_PER_COST, .line = MW_CHILD_OF(&scratch)};
    offers->line_bytes = (size_t)3 * LINE_BYTES;
    offer_path(&v, &paths.root, 0, 0);
    mw_buf_cleanup(&v.line);
}
