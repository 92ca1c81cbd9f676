/* Building JSON with jansson. */
#include "core/doc/value.h"

#include "core/base/unicode.h"

json_t *mw_value_string(const char *text)
{
    if (!text)
        return NULL;
    mw_auto(mw_arena) arena = {0};
    mw_str clean = mw_utf8_clean(&arena, mw_cstr(text));
    return arena.failed ? NULL : json_stringn_nocheck(clean.ptr, clean.len);
}

json_t *mw_value_strings(const char *const *strings)
{
    json_t *array = json_array();
    for (; strings && *strings; strings++)
        mw_value_append(&array, mw_value_string(*strings));
    return array;
}

void mw_value_append(json_t **array, json_t *item)
{
    if (json_array_append_new(*array, item) != 0)
        json_decref(mw_take(array));
}

void mw_value_set(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new(*object, key, value) != 0)
        json_decref(mw_take(object));
}

void mw_value_set_text(json_t **object, const char *key, const char *text)
{
    if (text)
        mw_value_set(object, key, mw_value_string(text));
}

void mw_value_set_count(json_t **object, const char *key, uint64_t count)
{
    mw_value_set(object, key, json_integer((json_int_t)count));
}

static int append(const char *bytes, size_t len, void *data)
{
    mw_buf *out = data;
    mw_buf_add(out, (mw_str){bytes, len});
    return out->failed ? -1 : 0;
}

void mw_value_write(mw_buf *out, json_t *value)
{
    if (!value ||
        json_dump_callback(value, append, out, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) != 0)
        out->failed = true;
    mw_buf_putc(out, '\n');
    json_decref(value);
}
