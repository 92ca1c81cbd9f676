/* Results that hold several texts, each shown by its own shape: long strings in JSON, or blocks. */
#include "text/result/page.h"
#include "text/result/selector.h"
#include "text/result/shapes/shape.h"

enum {
    LEAST_STRING_BYTES = 2000,
    MOST_STRINGS = 4, /* More are the texts of a list's items, which a table shows better. */
    MOST_SECTIONS = 8,
    MOST_WRAPPER_DEPTH = 6,
    LEAST_STRING_PERCENT = 70,
    NOTE_TOKENS = 24,
    LEAST_SECTION_TOKENS = 60,
};

typedef struct section {
    const char *label; /* a line above it, or "" */
    mw_subject subject;
    size_t bytes;
    bool is_quiet; /* Its own note would name a query that does not work on the ref. */
    mw_excerpt excerpt;
} section;

typedef struct sections {
    section items[MOST_SECTIONS];
    size_t count;
} sections;

static void write_section(mw_buf *out, const section *s, bool has_note)
{
    mw_excerpt excerpt = s->excerpt;
    excerpt.note = has_note && !s->is_quiet ? excerpt.note : NULL;
    excerpt.page_budget = s->subject.meter->page_budget;
    mw_buf_puts(out, s->label);
    mw_excerpt_write(out, s->subject.meter->arena, &excerpt);
    mw_buf_puts(out, mw_ends_with(mw_buf_str(out), "\n") ? "" : "\n");
}

/* Returns the tokens that it took. */
static int64_t fit_section(section *s, int64_t share)
{
    const mw_meter *meter = s->subject.meter;
    int64_t room = MW_MAX(share - mw_tokens(meter, mw_cstr(s->label), share) - NOTE_TOKENS, 0);
    s->excerpt = mw_subject_show(&s->subject, room);
    mw_auto(mw_buf) text = MW_CHILD_OF(meter->arena);
    write_section(&text, s, true);
    return mw_tokens(meter, mw_buf_str(&text), share);
}

/* Each gets an equal share. The smallest go first, so that what they leave goes to the others. */
static mw_excerpt view_sections(const mw_subject *subject, sections *all, int64_t room)
{
    bool is_fitted[MOST_SECTIONS] = {0};
    for (size_t left = all->count; left > 0; left--) {
        size_t next = SIZE_MAX;
        for (size_t i = 0; i < all->count; i++)
            if (!is_fitted[i] && (next == SIZE_MAX || all->items[i].bytes < all->items[next].bytes))
                next = i;
        is_fitted[next] = true;
        room -= fit_section(&all->items[next], MW_MAX(room, 0) / (int64_t)left);
    }
    mw_auto(mw_buf) text = {0};
    for (size_t i = 0; i < all->count; i++)
        write_section(&text, &all->items[i], i + 1 < all->count);
    /* The note of the last section ends the view, if it has one. */
    const section *last = &all->items[all->count - 1];
    mw_excerpt excerpt = last->excerpt;
    if (!excerpt.note || last->is_quiet) {
        excerpt = (mw_excerpt){.note = "abridged", .next = subject->query};
        excerpt.next.range = "b0-";
    }
    excerpt.text = mw_buf_keep(subject->meter->arena, &text);
    return excerpt;
}

/* Under a tiny budget, the labels of sections would leave no room for anything else. */
static mw_excerpt view(mw_subject *subject, int64_t room, mw_subject whole)
{
    sections *all = subject->state;
    if (all && room >= (int64_t)all->count * LEAST_SECTION_TOKENS)
        return view_sections(subject, all, room);
    whole.state = NULL;
    return mw_subject_view(&whole, room);
}

typedef struct long_strings {
    mw_arena *arena;
    const mw_node *nodes[MOST_STRINGS];
    const char *paths[MOST_STRINGS];
    size_t count; /* It may be more than are held. */
    size_t bytes;
} long_strings;

/* Note the long strings below `node`, and return a copy that has a short mark in place of each. */
static mw_node take_strings(long_strings *found, const mw_node *node, const char *path, int depth)
{
    if (node->kind == MW_STRING) {
        if (found->count < MOST_STRINGS) {
            found->nodes[found->count] = node;
            found->paths[found->count] = path;
        }
        found->count++;
        found->bytes += node->raw.len;
        mw_node mark = *node;
        mark.text = MW_STR("(below)");
        mark.raw = MW_STR("\"(below)\"");
        return mark;
    }
    if (!mw_is_container(node) || depth >= MOST_WRAPPER_DEPTH || found->count > MOST_STRINGS ||
        (mw_has_items(node) && node->count > MOST_STRINGS))
        return *node;
    mw_builder copy = mw_builder_like(node);
    mw_each_child(child, node) {
        mw_node kept = *child;
        if (child->raw.len >= LEAST_STRING_BYTES) {
            const char *inner =
                node->kind == MW_ARRAY
                    ? mw_format(found->arena, "%s[%zu]", path, (size_t)copy.node.count)
                    : mw_selector_join(found->arena, path, child->key);
            kept = take_strings(found, child, inner, depth + 1);
        }
        mw_builder_add(found->arena, &copy, &kept);
    }
    return copy.node;
}

static bool detect_wrapper(const mw_subject *subject)
{
    const mw_node *root = subject->payload.root;
    long_strings found = {subject->meter->arena, .count = 0};
    if (!mw_is_container(root))
        return false;
    take_strings(&found, root, "", 0);
    return found.count > 0 && found.count <= MOST_STRINGS &&
           found.bytes >= root->raw.len / 100 * LEAST_STRING_PERCENT;
}

/* The string that stood at the same place in the previous result. */
static mw_str previous_at(mw_arena *arena, const mw_node *root, const char *path)
{
    mw_selected old;
    bool is_there = root && mw_selector_follow(&old, arena, root, path, NULL) == MCPW_OK;
    return is_there && mw_is(old.node, MW_STRING) ? old.node->text : MW_STR("");
}

static sections *sections_of_wrapper(const mw_subject *subject)
{
    mw_arena *arena = subject->meter->arena;
    sections *all = mw_new(arena, sections);
    mw_node *wrapper = mw_new(arena, mw_node);
    if (!all || !wrapper)
        return NULL;
    long_strings found = {arena, .count = 0};
    *wrapper = take_strings(&found, subject->payload.root, mw_cstr(subject->query.path).ptr, 0);
    section *outer = &all->items[all->count++];
    *outer = (section){"", *subject, .bytes = 0};
    outer->subject.shape = &mw_json_shape;
    outer->subject.payload.root = wrapper;

    const mw_node *previous = mw_payload_read(arena, subject->previous).root;
    for (size_t i = 0; i < MW_MIN(found.count, MOST_STRINGS); i++) {
        mw_subject inner = mw_subject_within(subject, found.nodes[i]->text);
        inner.query.path = found.paths[i];
        inner.previous = previous_at(arena, previous, found.paths[i]);
        const char *label =
            mw_format(arena, "%s (%s):\n", found.paths[i], mw_subject_words(&inner));
        all->items[all->count++] = (section){label, inner, .bytes = inner.text.len};
    }
    return all;
}

static mw_excerpt view_wrapper(mw_subject *subject, int64_t room)
{
    subject->state = subject->state ? subject->state : sections_of_wrapper(subject);
    mw_subject whole = *subject;
    whole.shape = &mw_json_shape;
    return view(subject, room, whole);
}

const mw_shape mw_wrapper_shape = {
    .name = "JSON", .asks = MW_ASK_PATH, .detect = detect_wrapper, .view = view_wrapper};

static mw_excerpt view_blocks(mw_subject *subject, int64_t room)
{
    mw_subject whole = *subject;
    whole.shape = &mw_plain_shape;
    return view(subject, room, whole);
}

/* No content tells where blocks end, so this shape has no row in the table. */
static const mw_shape blocks_shape = {.name = "several texts", .view = view_blocks};

void mw_subject_split(mw_subject *subject, const mw_str *blocks, size_t count)
{
    /* Blocks that are the items of one list make one table. */
    if (count < 2 || count > MOST_SECTIONS || subject->payload.root)
        return;
    mw_arena *arena = subject->meter->arena;
    sections *all = mw_new(arena, sections);
    if (!all)
        return;
    for (size_t i = 0; i < count; i++) {
        mw_subject inner = mw_subject_within(subject, blocks[i]);
        inner.lines_before = mw_line_count(mw_str_between(subject->text.ptr, blocks[i].ptr));
        const char *label = mw_format(arena, "Text %zu, from line %zu (%s):\n", i + 1,
                                      inner.lines_before + 1, mw_subject_words(&inner));
        all->items[all->count++] =
            (section){label, inner, inner.text.len, .is_quiet = inner.shape->view != NULL};
    }
    subject->shape = &blocks_shape;
    subject->state = all;
}
