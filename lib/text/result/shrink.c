/* Writes a smaller form of structuredContent that still matches its schema. */
#include "text/result/shrink.h"

#include "core/base/unicode.h"
#include "core/doc/stringify.h"
#include "core/doc/writer.h"
#include "text/result/demands.h"
#include "text/result/json/outline.h"
#include "text/result/payload.h"

enum {
    USEFUL_BYTES = 80, /* of a string */
};

typedef enum members {
    ALL_MEMBERS,
    IMPORTANT_MEMBERS,
    REQUIRED_MEMBERS,
} members;

typedef struct shrinker {
    const mw_shrinking *how;
    int64_t budget;
    members members;
    size_t most_items;
    size_t most_bytes; /* of a string */
    bool marks_root;   /* the notice goes into the root, and not into each string that is cut */
    bool is_cut;
    mw_arena scratch;
    mw_buf out;
    size_t limit; /* of `out`, where writing stops */
} shrinker;

static void shrinker_cleanup(shrinker *s)
{
    mw_arena_cleanup(&s->scratch);
    mw_buf_cleanup(&s->out);
}

static void write_string(shrinker *s, const mw_node *node, const mw_demands *d)
{
    const mw_shrinking *how = s->how;
    mw_str text = node->text;
    if (how->original.len > 0 && d->is_open && how->stand_in.len / 4 >= d->least &&
        mw_str_equal(text, how->original))
        text = how->stand_in;
    /* A character has at most four bytes. */
    size_t most = (size_t)MW_MAX(s->most_bytes, MW_MIN(d->least * 4, text.len));
    mw_str start = mw_utf8_prefix(text, MW_MIN(most, s->limit));
    if (!s->marks_root && (!d->is_open || text.len - start.len <= strlen(how->notice)))
        start = text;
    if (start.len == node->text.len && text.ptr == node->text.ptr) {
        mw_buf_add(&s->out, (mw_str){node->raw.ptr, MW_MIN(node->raw.len, s->limit + 1)});
        return;
    }
    s->is_cut = true;
    mw_auto(mw_buf) shown = MW_CHILD_OF(&s->out);
    mw_buf_add(&shown, start);
    if (start.len < text.len)
        mw_buf_puts(&shown, "…");
    if (start.len < text.len && !s->marks_root)
        mw_buf_printf(&shown, "\n%s", how->notice);
    mw_stringify_string(&s->out, mw_buf_str(&shown));
}

static bool has_important_member(const mw_node *object)
{
    mw_each_child(member, object)
        if (mw_member_is_important(member))
            return true;
    return false;
}

/* `kept` is the part of `node` that the keep rule leaves, or NULL. */
static void write_value(shrinker *s, const mw_node *node, const mw_node *kept, const mw_demands *d,
                        bool within_item)
{
    if (d->is_frozen) {
        mw_write_compact(&s->out, node, s->limit);
        return;
    }
    if (node->kind == MW_STRING) {
        write_string(s, node, d);
        return;
    }
    bool has_items = mw_has_items(node);
    bool is_object = node->kind == MW_OBJECT;
    bool filters =
        is_object && within_item && s->members == IMPORTANT_MEMBERS && has_important_member(node);
    const mw_node *next_kept = mw_first(kept);
    size_t written = 0;
    mw_buf_putc(&s->out, is_object ? '{' : '[');
    /* The notice comes first, so that it is read before a claim such as "hasMore": false. */
    bool has_notice = s->marks_root && node == s->how->value;
    mw_put_string(&s->out, MW_PARTIAL_KEY, has_notice ? s->how->notice : NULL);
    for (const mw_node *child = node->first; child && s->out.len <= s->limit; child = child->next) {
        const mw_node *child_kept = NULL;
        if (next_kept && next_kept->raw.ptr == child->raw.ptr) {
            child_kept = next_kept;
            next_kept = next_kept->next;
        }
        bool wanted = child_kept && (has_items ? written < s->most_items
                                               : s->members != REQUIRED_MEMBERS &&
                                                     (!filters || mw_member_is_important(child)));
        if (!wanted && written >= d->least && !is_object)
            break;
        if (!wanted && written >= d->least && !mw_demands_member(d, child->key))
            continue;
        mw_buf_puts(&s->out, written++ > 0 || has_notice ? "," : "");
        if (is_object) {
            mw_buf_add(&s->out, child->raw_key);
            mw_buf_putc(&s->out, ':');
        }
        mw_demands inner = mw_demands_of_child(&s->scratch, d, node, child);
        write_value(s, child, child_kept, &inner, within_item || has_items);
    }
    mw_buf_putc(&s->out, is_object ? '}' : ']');
    s->is_cut |= written < node->count;
}

static void write_root(shrinker *s)
{
    mw_arena_reset(&s->scratch);
    mw_buf_resize(&s->out, 0);
    mw_demands d = mw_demands_of_root(&s->scratch, &s->how->schema, s->how->value);
    s->is_cut = false;
    s->marks_root = s->how->value->kind == MW_OBJECT && d.is_open && !d.is_frozen &&
                    !mw_get(s->how->value, MW_PARTIAL_KEY);
    write_value(s, s->how->value, s->marks_root ? s->how->kept : s->how->value, &d, false);
}

static bool fits(shrinker *s)
{
    write_root(s);
    return mw_buf_fits(s->how->meter, &s->out, s->budget);
}

static bool bytes_fit(void *data, size_t bytes)
{
    ((shrinker *)data)->most_bytes = bytes;
    return fits(data);
}

static bool items_fit(void *data, size_t items)
{
    ((shrinker *)data)->most_items = items;
    return fits(data);
}

static shrinker shrinker_for(const mw_shrinking *how, int64_t budget)
{
    return (shrinker){.how = how,
                      .budget = budget,
                      .most_items = SIZE_MAX,
                      .most_bytes = SIZE_MAX,
                      .scratch = MW_CHILD_OF(how->meter->arena),
                      .out = MW_CHILD_OF(how->meter->arena),
                      .limit = mw_most_bytes(budget)};
}

static mw_str outcome(const shrinker *s)
{
    return s->is_cut ? mw_buf_keep(s->how->meter->arena, &s->out) : s->how->value->raw;
}

mw_str mw_shrink_nothing(const mw_shrinking *how, int64_t budget)
{
    mw_auto(shrinker) s = shrinker_for(how, budget);
    return fits(&s) ? outcome(&s) : MW_STR("");
}

mw_str mw_shrink_to_view(const mw_shrinking *how, int64_t budget)
{
    mw_auto(shrinker) s = shrinker_for(how, budget);
    mw_shrinking carrier = *how;
    write_root(&s);
    /* A notice is a C string, so a view with a NUL in it cannot be one. */
    if (s.marks_root && !memchr(how->stand_in.ptr, '\0', how->stand_in.len)) {
        carrier.notice = how->stand_in.ptr;
        carrier.original = MW_STR("");
        s.how = &carrier;
        s.members = REQUIRED_MEMBERS;
        s.most_items = 0;
        s.most_bytes = USEFUL_BYTES;
    }
    return fits(&s) ? outcome(&s) : MW_STR("");
}

/* Give up long text, then other members, then items, until the value fits. */
static void choose_limits(shrinker *s)
{
    for (s->members = ALL_MEMBERS; s->members <= IMPORTANT_MEMBERS; s->members++) {
        if (bytes_fit(s, USEFUL_BYTES)) {
            s->most_bytes = mw_largest(USEFUL_BYTES, s->limit, bytes_fit, s);
            return;
        }
    }
    s->members = IMPORTANT_MEMBERS;
    if (items_fit(s, 0)) {
        s->most_items = mw_largest(0, s->limit, items_fit, s);
        return;
    }
    s->members = REQUIRED_MEMBERS;
    s->most_bytes = mw_largest(0, s->limit, bytes_fit, s);
}

mw_str mw_shrink(const mw_shrinking *how, int64_t budget)
{
    mw_auto(shrinker) s = shrinker_for(how, budget);
    if (!fits(&s)) {
        if (!s.marks_root && !bytes_fit(&s, USEFUL_BYTES))
            return how->value->raw;
        choose_limits(&s);
        s.limit = SIZE_MAX / 2;
        write_root(&s);
    }
    return outcome(&s);
}
