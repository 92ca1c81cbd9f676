/* Writes a selection byte for byte, for programs to read. */
#include "text/result/exact.h"

#include "core/doc/stringify.h"
#include "text/result/payload.h"

enum {
    MOST_NAMED_PLACES = 20,
};

/* The note names the places of the first matches. Returns whether match `number` is among them. */
static bool begin_place(mw_buf *places, size_t number)
{
    if (number <= MOST_NAMED_PLACES + 1)
        mw_buf_puts(places, number == 1 ? ": " : number <= MOST_NAMED_PLACES ? ", " : ", …");
    return number <= MOST_NAMED_PLACES;
}

static mw_excerpt matching_lines(const mw_pager *p)
{
    mw_arena *arena = p->meter->arena;
    mw_auto(mw_buf) out = {0};
    mw_auto(mw_buf) places = {0};
    size_t lines = 0;
    size_t found = 0;
    for (size_t at = 0, end; at < p->text.len; at = end) {
        const char *line_end = memchr(p->text.ptr + at, '\n', p->text.len - at);
        end = line_end ? (size_t)(line_end + 1 - p->text.ptr) : p->text.len;
        lines++;
        size_t from = MW_MAX(at, p->from);
        size_t to = MW_MIN(end, p->to);
        if (from < to && mw_matches(p->match, (mw_str){p->text.ptr + from, to - from})) {
            mw_buf_add(&out, (mw_str){p->text.ptr + at, end - at});
            if (begin_place(&places, ++found))
                mw_buf_printf(&places, "%zu", lines);
        }
    }
    return (mw_excerpt){.text = mw_buf_keep(arena, &out),
                        .note = mw_format(arena, "%zu of %zu lines match%s", found, lines,
                                          mw_buf_keep(arena, &places).ptr)};
}

mw_excerpt mw_exact_text(const mw_pager *pager)
{
    if (pager->query.match)
        return matching_lines(pager);
    return (mw_excerpt){.text = {pager->text.ptr + pager->from, pager->to - pager->from},
                        .note = mw_page_place(pager, pager->to)};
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
    return (mw_excerpt){.text = mw_buf_keep(arena, &out)};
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
    mw_auto(mw_buf) places = {0};
    size_t i = 0;
    for (const mw_node *item = items->node->first; item; item = item->next, i++) {
        write_item(&out, view, item);
        if (!items->query.match || !begin_place(&places, i + 1))
            continue;
        if (view->are_all_matches)
            mw_buf_add(&places, item->key);
        else
            mw_buf_printf(&places, "%s[%zu]", mw_cstr(items->query.path).ptr, view->indexes[i]);
    }
    return (mw_excerpt){.text = mw_buf_keep(arena, &out),
                        .note = mw_format(arena, "%s%s", mw_item_view_count(view),
                                          mw_buf_keep(arena, &places).ptr)};
}
