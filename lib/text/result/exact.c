/* Writes a selection byte for byte, for programs to read. */
#include "text/result/exact.h"

#include "core/doc/stringify.h"
#include "text/result/payload.h"

mw_excerpt mw_exact_text(const mw_pager *pager)
{
    return (mw_excerpt){.text = {pager->text.ptr + pager->from, pager->to - pager->from},
                        .note = mw_page_place(pager, pager->to)};
}

/* Letters are written as themselves, so that people and grep can find them. */
static bool has_coded_letters(mw_str json)
{
    return mw_find(json, MW_STR("\\u")) != NULL;
}

void mw_exact_json(mw_buf *out, const mw_node *node)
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
            mw_exact_json(out, child);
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
        mw_exact_json(&out, node);
    return (mw_excerpt){.text = mw_buf_keep(arena, &out)};
}

void mw_exact_item(mw_buf *out, const mw_node *item, bool is_member, bool has_source)
{
    if (is_member)
        mw_buf_printf(out, "{%.*s:", MW_STR_ARG(item->raw_key));
    if (has_source && !mw_is_opened(item) && !memchr(item->raw.ptr, '\n', item->raw.len) &&
        !has_coded_letters(item->raw))
        mw_buf_add(out, item->raw);
    else
        mw_exact_json(out, item);
    mw_buf_puts(out, is_member ? "}\n" : "\n");
}

mw_excerpt mw_exact_items(const mw_item_view *view)
{
    const mw_view *items = &view->items;
    mw_auto(mw_buf) out = {0};
    mw_each_child(item, items->node)
        mw_exact_item(&out, item, items->node->kind == MW_OBJECT, !items->is_gathered);
    return (mw_excerpt){.text = mw_buf_keep(items->meter->arena, &out),
                        .note = mw_item_view_count(view)};
}
