/* Writes a selection byte for byte, for programs to read. */
#include "text/result/exact.h"

#include "core/doc/stringify.h"
#include "text/result/payload.h"

enum {
    MOST_NAMED_PLACES = 20,
};

/* The places of the matches. They go into the note, because the text must stay exact. */
typedef struct places {
    mw_buf names;
    size_t count;
} places;

static void places_cleanup(places *p)
{
    mw_buf_cleanup(&p->names);
}

/* Count a match, and return whether the caller is to append its place. */
static bool add_place(places *p)
{
    if (++p->count <= MOST_NAMED_PLACES + 1)
        mw_buf_puts(&p->names, p->count == 1 ? ": " : p->count <= MOST_NAMED_PLACES ? ", " : ", …");
    return p->count <= MOST_NAMED_PLACES;
}

static mw_excerpt matching_lines(const mw_pager *p)
{
    mw_arena *arena = p->meter->arena;
    mw_auto(mw_buf) out = {0};
    mw_auto(places) lines = {0};
    size_t number = 1;
    for (size_t at = 0; at < p->text.len; number++) {
        const char *line_end = memchr(p->text.ptr + at, '\n', p->text.len - at);
        size_t end = line_end ? (size_t)(line_end + 1 - p->text.ptr) : p->text.len;
        size_t from = MW_MAX(at, p->from);
        size_t to = MW_MIN(end, p->to);
        if (from < to && mw_matches(p->match, (mw_str){p->text.ptr + from, to - from})) {
            mw_buf_add(&out, (mw_str){p->text.ptr + at, end - at});
            if (add_place(&lines))
                mw_buf_printf(&lines.names, "%zu", number);
        }
        at = end;
    }
    return (mw_excerpt){.text = mw_buf_keep(arena, &out),
                        .note = mw_format(arena, "%zu of %zu lines match%s", lines.count,
                                          number - 1, mw_buf_keep(arena, &lines.names).ptr),
                        .is_exact = true};
}

mw_excerpt mw_exact_text(const mw_pager *pager)
{
    if (pager->query.match)
        return matching_lines(pager);
    return (mw_excerpt){.text = {pager->text.ptr + pager->from, pager->to - pager->from},
                        .note = mw_page_place(pager, pager->to),
                        .is_exact = true};
}

/* Letters are written as themselves, so that people and grep can find them. */
static bool has_coded_letters(mw_str json)
{
    return mw_find(json, MW_STR("\\u")) != NULL;
}

/* Unlike mw_write_compact(), this writes JSON that came from a string as that string. */
static void write_json(mw_buf *out, const mw_node *node)
{
    if (mw_is_opened(node) || (node->kind == MW_STRING && has_coded_letters(node->raw))) {
        mw_stringify_string(out, node->text);
    } else if (!mw_is_container(node)) {
        mw_buf_add(out, node->raw);
    } else {
        bool is_object = node->kind == MW_OBJECT;
        mw_buf_putc(out, is_object ? '{' : '[');
        mw_each_child(child, node) {
            if (is_object) {
                mw_stringify_string(out, child->key);
                mw_buf_putc(out, ':');
            }
            write_json(out, child);
            mw_buf_puts(out, child->next ? "," : "");
        }
        mw_buf_putc(out, is_object ? '}' : ']');
    }
}

mw_excerpt mw_exact_value(mw_arena *arena, const mw_node *node)
{
    mw_auto(mw_buf) out = {0};
    if (mw_is_opened(node))
        mw_buf_add(&out, node->text);
    else
        write_json(&out, node);
    return (mw_excerpt){.text = mw_buf_keep(arena, &out), .is_exact = true};
}

static void write_item(mw_buf *out, const mw_item_view *view, const mw_node *item)
{
    bool is_member = view->items.node->kind == MW_OBJECT && item->raw_key.len > 0;
    if (is_member)
        mw_buf_printf(out, "{%.*s:", MW_STR_ARG(item->raw_key));
    if (view->has_sources && !mw_is_opened(item) && !memchr(item->raw.ptr, '\n', item->raw.len) &&
        !has_coded_letters(item->raw))
        mw_buf_add(out, item->raw);
    else
        write_json(out, item);
    mw_buf_puts(out, is_member ? "}\n" : "\n");
}

mw_excerpt mw_exact_items(const mw_item_view *view)
{
    const mw_view *items = &view->items;
    mw_arena *arena = items->meter->arena;
    mw_auto(mw_buf) out = {0};
    mw_auto(places) found = {0};
    const size_t *index = view->indexes;
    for (const mw_node *item = items->node->first; item; item = item->next, index++) {
        write_item(&out, view, item);
        if (!items->query.match || !add_place(&found))
            continue;
        if (view->are_all_matches)
            mw_buf_add(&found.names, item->key);
        else
            mw_buf_printf(&found.names, "%s[%zu]", mw_cstr(items->query.path).ptr, *index);
    }
    return (mw_excerpt){.text = mw_buf_keep(arena, &out),
                        .note = mw_format(arena, "%s%s", mw_item_view_count(view),
                                          mw_buf_keep(arena, &found.names).ptr),
                        .is_exact = true};
}
