/* Writing JSON from parts that keep their bytes. */
#include "core/doc/members.h"

#include "core/doc/stringify.h"

void mw_write_item(mw_buf *out, mw_str json)
{
    mw_buf_add(out, json);
    mw_buf_putc(out, ',');
}

void mw_write_members(mw_buf *out, const mw_node *object, const char *const *except)
{
    mw_each_child(member, mw_is(object, MW_OBJECT) ? object : NULL) {
        if (mw_strv_has(except, member->key.ptr))
            continue;
        mw_buf_add(out, member->raw_key);
        mw_buf_putc(out, ':');
        mw_write_item(out, member->raw);
    }
}

static void write_key(mw_buf *out, const char *key)
{
    mw_stringify_string(out, mw_cstr(key));
    mw_buf_putc(out, ':');
}

void mw_write_member(mw_buf *out, const char *key, mw_str json)
{
    if (!json.ptr)
        return;
    write_key(out, key);
    mw_write_item(out, json);
}

void mw_write_text_member(mw_buf *out, const char *key, mw_str text)
{
    if (!text.ptr)
        return;
    write_key(out, key);
    mw_stringify_string(out, text);
    mw_buf_putc(out, ',');
}

void mw_write_end(mw_buf *out, char bracket)
{
    if (!out->failed && mw_ends_with(mw_buf_str(out), ","))
        mw_buf_resize(out, out->len - 1);
    mw_buf_putc(out, bracket);
}
