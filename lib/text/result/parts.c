/* Takes a tool's result apart, and writes it again with new text. */
#include "text/result/parts.h"

#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/doc/stringify.h"
#include "core/doc/writer.h"

bool mw_parts_read(mw_parts *parts, mw_arena *arena, mw_str result)
{
    *parts = (mw_parts){.root = mw_json_tree(arena, result, 1)};
    parts->content = mw_get(parts->root, "content");
    parts->structured = mw_get(parts->root, "structuredContent");
    if (mw_is(parts->structured, MW_NULL))
        parts->structured = NULL;
    parts->is_error = mw_is_true(mw_get(parts->root, "isError"));
    if (!mw_is(parts->content, MW_ARRAY))
        return !parts->content && parts->structured;

    parts->content = mw_json_tree(arena, parts->content->raw, 3);
    mw_each_child(block, parts->content) {
        const char *type = mw_string(mw_get(block, "type"));
        const mw_node *text = mw_equal(type, "text")       ? mw_get(block, "text")
                              : mw_equal(type, "resource") ? mw_get_path(block, "resource.text")
                                                           : NULL;
        if (mw_is(text, MW_STRING))
            mw_push(arena, &parts->texts, (mw_text_part){block, text, false, 0});
    }
    return !arena->failed;
}

static bool is_resource(const mw_text_part *part)
{
    return part->text != mw_get(part->block, "text");
}

mw_str mw_parts_join(mw_arena *arena, mw_parts *parts)
{
    size_t count = 0;
    mw_str only = {0};
    mw_each(part, &parts->texts) {
        count += part->is_replaced;
        only = part->is_replaced ? part->text->text : only;
    }
    if (count <= 1)
        return only;
    mw_auto(mw_buf) joined = {0};
    mw_each(part, &parts->texts) {
        if (!part->is_replaced)
            continue;
        if (is_resource(part)) {
            mw_buf_puts(&joined, "resource ");
            mw_buf_add_printable(&joined,
                                 mw_string_bytes(mw_get_path(part->block, "resource.uri")));
            mw_buf_puts(&joined, ":\n");
        }
        part->start = joined.len;
        mw_buf_add(&joined, part->text->text);
        mw_buf_puts(&joined, --count > 0 ? "\n" : "");
    }
    return mw_buf_keep(arena, &joined);
}

static void write_content(mw_buf *out, const mw_parts *parts, const mw_replacement *with)
{
    const mw_text_part *host = NULL; /* the first replaced part, which gets the body */
    const mw_text_part *last = NULL; /* the last part that stays in the result */
    mw_each(part, &parts->texts) {
        last = !part->is_replaced || !host ? part : last;
        host = part->is_replaced && !host ? part : host;
    }
    bool is_plain = !host || !is_resource(host);
    const char *head = is_plain && (!last || host == parts->texts.items) ? with->head : "";
    const char *tail = is_plain && (!host || host == last) ? with->tail : "";

    mw_auto(mw_buf) text = MW_CHILD_OF(out);
    mw_buf_puts(&text, head);
    mw_buf_add(&text, with->body);
    mw_buf_puts(&text, tail);

    if (!*head)
        mw_put_text_block(out, mw_trim(mw_cstr(with->head)));
    size_t at = 0;
    mw_each_child(block, parts->content) {
        bool has_text = at < parts->texts.count && parts->texts.items[at].block == block;
        const mw_text_part *part = has_text ? &parts->texts.items[at++] : NULL;
        if (!part || !part->is_replaced) {
            mw_put_json(out, NULL, block->raw);
        } else if (part == host) {
            /* The block keeps its bytes around the new text. */
            mw_str old = part->text->raw;
            mw_put_json(out, NULL, mw_str_between(block->raw.ptr, old.ptr));
            mw_stringify_string(out, mw_buf_str(&text));
            mw_buf_add(out, mw_str_between(old.ptr + old.len, block->raw.ptr + block->raw.len));
        }
    }
    if (!host)
        mw_put_text_block(out, mw_buf_str(&text));
    if (!*tail)
        mw_put_text_block(out, mw_trim(mw_cstr(with->tail)));
}

void mw_parts_write(mw_buf *out, const mw_parts *parts, const mw_replacement *with)
{
    mw_put_object(out, NULL) {
        mw_put_array(out, "content")
            write_content(out, parts, with);
        mw_each_child(member, parts->root) {
            mw_node copy = *member;
            copy.raw = member == parts->structured ? with->structured : member->raw;
            if (!mw_str_is(copy.key, "content") && copy.raw.len > 0)
                mw_put_member(out, &copy);
        }
    }
}
