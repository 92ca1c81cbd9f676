/* Writing compact JSON into a buffer. */
#include "core/doc/writer.h"

#include "core/doc/stringify.h"

#include <inttypes.h>

static void begin_value(mw_buf *out, const char *key)
{
    mw_stringify_key(out, key ? mw_cstr(key) : (mw_str){0});
}

void mw_put_open(mw_buf *out, const char *key, char bracket)
{
    begin_value(out, key);
    mw_buf_putc(out, bracket);
}

void mw_put_text(mw_buf *out, const char *key, mw_str text)
{
    if (!text.ptr)
        return;
    begin_value(out, key);
    mw_stringify_string(out, text);
}

void mw_put_string(mw_buf *out, const char *key, const char *text)
{
    if (text)
        mw_put_text(out, key, mw_cstr(text));
}

void mw_put_integer(mw_buf *out, const char *key, int64_t value)
{
    begin_value(out, key);
    mw_buf_printf(out, "%" PRId64, value);
}

void mw_put_number(mw_buf *out, const char *key, double value)
{
    begin_value(out, key);
    mw_stringify_number(out, value);
}

void mw_put_bool(mw_buf *out, const char *key, bool value)
{
    mw_put_json(out, key, value ? MW_STR("true") : MW_STR("false"));
}

void mw_put_json(mw_buf *out, const char *key, mw_str json)
{
    if (!json.ptr)
        return;
    begin_value(out, key);
    mw_buf_add(out, json);
}

void mw_put_member(mw_buf *out, const mw_node *member)
{
    if (!member)
        return;
    begin_value(out, NULL);
    mw_buf_add(out, member->raw_key);
    mw_buf_putc(out, ':');
    mw_buf_add(out, member->raw);
}

void mw_put_members(mw_buf *out, const mw_node *object, const char *const *except)
{
    mw_each_child(member, mw_is(object, MW_OBJECT) ? object : NULL) {
        if (!mw_strv_has(except, member->key.ptr))
            mw_put_member(out, member);
    }
}

void mw_put_text_block(mw_buf *out, mw_str text)
{
    mw_put_object(out, NULL) {
        mw_put_string(out, "type", "text");
        mw_put_text(out, "text", text);
    }
}
