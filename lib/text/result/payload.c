/* Finds the JSON in a result's text, and builds trees from its parts. */
#include "text/result/payload.h"

#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "text/result/rows/python.h"

enum {
    MOST_PROSE_BYTES = 400,
    MOST_STARTS = 4,
    MOST_NESTED_STRINGS = 2,
    LEAST_ALIKE_MEMBERS = 5,
    MOST_RECORD_MEMBERS = 150,
};

const mw_node *mw_bounded_tree(mw_arena *arena, mw_str text)
{
    return mw_has_few_values(text) ? mw_json_tree(arena, text, 0) : NULL;
}

static bool opens(mw_str text)
{
    return text.len > 0 && mw_is_one_of(text.ptr[0], "[{");
}

/* The offset of the quote that closes the one at `open`, or else the length of `text`. */
static size_t closing_quote(mw_str text, size_t open)
{
    for (const char *at = text.ptr + open;
         (at = memchr(at + 1, '"', (size_t)(text.ptr + text.len - at - 1)));) {
        const char *slashes = at;
        while (slashes[-1] == '\\')
            slashes--;
        if ((at - slashes) % 2 == 0)
            return (size_t)(at - text.ptr);
    }
    return text.len;
}

/* The start of `text` up to the bracket that closes its first one; all of it if none does. */
static mw_str bracketed(mw_str text)
{
    size_t depth = 0;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == '"')
            i = closing_quote(text, i);
        else if (c == '[' || c == '{')
            depth++;
        else if ((c == ']' || c == '}') && --depth == 0)
            return (mw_str){text.ptr, i + 1};
    }
    return text;
}

/* Take arrays and objects off `rest` for as long as they follow each other. */
static mw_node *take_values(mw_arena *arena, mw_str *rest)
{
    mw_builder values = mw_builder_like(&(mw_node){.kind = MW_ARRAY, .raw = *rest});
    for (mw_doc doc; opens(*rest);) {
        mw_str value = bracketed(*rest);
        if (mw_json_read(&doc, arena, value, MW_JSON_WIRE) != MCPW_OK)
            break;
        mw_builder_add(arena, &values, doc.root);
        values.node.raw = mw_str_between(values.node.raw.ptr, value.ptr + value.len);
        *rest = mw_trim(mw_str_skip(*rest, value.len));
    }
    return values.node.count > 1 ? mw_builder_finish(arena, &values) : values.node.first;
}

static void open_strings(mw_arena *arena, mw_node *node, unsigned nesting)
{
    mw_doc doc;
    if (nesting < MOST_NESTED_STRINGS && node->kind == MW_STRING && opens(node->text) &&
        mw_is_one_of(mw_trim(node->text).ptr[mw_trim(node->text).len - 1], "]}") &&
        mw_json_read(&doc, arena, node->text, MW_JSON_WIRE) == MCPW_OK && doc.root->count > 1) {
        node->kind = doc.root->kind;
        node->count = doc.root->count;
        node->raw = doc.root->raw;
        node->first = doc.root->first;
        nesting++;
    }
    for (mw_node *child = node->first; child; child = child->next)
        open_strings(arena, child, nesting);
}

mw_payload mw_payload_read(mw_arena *arena, mw_str text)
{
    mw_payload plain = {text, NULL, MW_STR(""), MW_STR("")};
    mw_str body = mw_trim(mw_skip_bom(text));
    if (!mw_has_few_values(body))
        return plain;
    mw_doc doc;
    if (mw_starts_with(body, "\"") && mw_json_read(&doc, arena, body, MW_JSON_WIRE) == MCPW_OK) {
        open_strings(arena, doc.root, 0);
        plain.root = mw_is_container(doc.root) ? doc.root : NULL;
        return plain;
    }
    mw_str rows = mw_python_rows_as_json(arena, body);
    if (rows.len > 0) {
        plain.root = mw_bounded_tree(arena, rows);
        return plain;
    }
    for (size_t at = 0, starts = 0; at < MW_MIN(body.len, MOST_PROSE_BYTES); at++) {
        mw_str rest = mw_str_skip(body, at);
        if (!opens(rest) || starts++ >= MOST_STARTS)
            continue;
        mw_node *root = take_values(arena, &rest);
        if (!root || rest.len > MOST_PROSE_BYTES || at + rest.len > root->raw.len)
            continue;
        mw_str before = mw_trim((mw_str){body.ptr, at});
        /* JSON that was cut short, or is otherwise broken, must not pass for one of its parts. */
        if (opens(before) && !memchr(before.ptr, before.ptr[0] == '[' ? ']' : '}', before.len))
            break;
        open_strings(arena, root, 0);
        return (mw_payload){text, root, before, rest};
    }
    return plain;
}

bool mw_has_items(const mw_node *node)
{
    if (!mw_is(node, MW_OBJECT) || node->count < LEAST_ALIKE_MEMBERS)
        return mw_is(node, MW_ARRAY);
    size_t alike = 0;
    const mw_node *previous = NULL;
    mw_each_child(member, node) {
        alike += mw_is(member, MW_OBJECT) && member->first && mw_first(previous) &&
                 mw_str_equal(member->first->key, previous->first->key);
        previous = member;
    }
    return node->count > MOST_RECORD_MEMBERS || alike * 3 >= (size_t)node->count * 2;
}

const mw_node *mw_pair_value(const mw_node *item, mw_str *name)
{
    if (item->kind != MW_OBJECT || item->count != 2)
        return NULL;
    bool is_reversed = mw_str_equal_nocase(item->first->key, MW_STR("value"));
    const mw_node *label = is_reversed ? item->first->next : item->first;
    const mw_node *value = is_reversed ? item->first : item->first->next;
    *name = label->text;
    bool is_named = mw_str_equal_nocase(label->key, MW_STR("name")) ||
                    mw_str_equal_nocase(label->key, MW_STR("key"));
    return is_named && label->kind == MW_STRING && mw_str_equal_nocase(value->key, MW_STR("value"))
               ? value
               : NULL;
}

const mw_node *mw_bulk_of(const mw_node *node)
{
    mw_each_child(child, node)
        if (child->raw.len > node->raw.len / 2)
            return child;
    return NULL;
}

void mw_write_compact(mw_buf *out, const mw_node *node, size_t most)
{
    if (!mw_is_container(node)) {
        mw_buf_add(out, (mw_str){node->raw.ptr, node->raw.len > most ? most + 1 : node->raw.len});
        return;
    }
    mw_buf_putc(out, node->kind == MW_ARRAY ? '[' : '{');
    for (const mw_node *child = node->first; child && out->len <= most; child = child->next) {
        if (node->kind == MW_OBJECT) {
            mw_buf_add(out, child->raw_key);
            mw_buf_putc(out, ':');
        }
        mw_write_compact(out, child, most);
        mw_buf_puts(out, child->next ? "," : "");
    }
    mw_buf_putc(out, node->kind == MW_ARRAY ? ']' : '}');
}

mw_builder mw_builder_like(const mw_node *model)
{
    mw_builder builder = {.node = *model};
    builder.node.count = 0;
    builder.node.text = MW_STR("");
    builder.node.first = builder.node.next = NULL;
    return builder;
}

void mw_builder_add(mw_arena *arena, mw_builder *builder, const mw_node *child)
{
    mw_node *copy = mw_new(arena, mw_node);
    if (!copy || !child)
        return;
    *copy = *child;
    copy->next = NULL;
    *(builder->last ? &builder->last->next : &builder->node.first) = copy;
    builder->last = copy;
    builder->node.count++;
}

mw_node *mw_builder_finish(mw_arena *arena, const mw_builder *builder)
{
    mw_node *node = mw_new(arena, mw_node);
    if (node)
        *node = builder->node;
    return node;
}
