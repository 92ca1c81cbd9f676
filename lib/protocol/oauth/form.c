/* The small text formats of OAuth: forms and queries, lists of scopes, and base64url. */
#include "protocol/oauth/form.h"

#include "core/base/base64.h"
#include "core/base/map.h"

void mw_percent_encode(mw_buf *out, const char *text, const char *kept)
{
    for (; *text; text++) {
        if (mw_is_alnum(*text) || mw_is_one_of(*text, kept))
            mw_buf_putc(out, *text);
        else
            mw_buf_printf(out, "%%%02X", (unsigned char)*text);
    }
}

void mw_form_escape(mw_buf *out, const char *text)
{
    mw_percent_encode(out, text, "-._~");
}

void mw_form_add(mw_buf *form, const char *name, const char *value)
{
    if (!value)
        return;
    mw_buf_puts(form, form->len > 0 ? "&" : "");
    mw_form_escape(form, name);
    mw_buf_putc(form, '=');
    mw_form_escape(form, value);
}

const char *mw_form_decode(mw_arena *arena, mw_str text)
{
    mw_auto(mw_buf) out = {0};
    for (size_t i = 0; i < text.len; i++) {
        int high = text.ptr[i] == '%' && i + 2 < text.len ? mw_hex_value(text.ptr[i + 1]) : -1;
        int low = high >= 0 ? mw_hex_value(text.ptr[i + 2]) : -1;
        /* %00 stays as it is, or it would cut the value short. */
        if (low >= 0 && high + low > 0) {
            mw_buf_putc(&out, (char)(high << 4 | low));
            i += 2;
        } else {
            mw_buf_putc(&out, (char)(text.ptr[i] == '+' ? ' ' : text.ptr[i]));
        }
    }
    return mw_buf_keep(arena, &out).ptr;
}

const char *mw_form_get(mw_arena *arena, mw_str form, const char *name)
{
    for (mw_str pair, key; mw_split(&form, '&', &pair);)
        if (mw_split(&pair, '=', &key) && mw_str_is(key, name))
            return mw_form_decode(arena, pair);
    return NULL;
}

bool mw_is_visible(mw_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] <= ' ' || text.ptr[i] > '~')
            return false;
    return text.len > 0;
}

const char *mw_scope_join(mw_arena *arena, const mw_node *array)
{
    mw_auto(mw_buf) scopes = {0};
    mw_each_child(scope, array)
        mw_buf_printf(&scopes, "%s ", mw_string_bytes(scope).ptr);
    return mw_buf_keep(arena, &scopes).ptr;
}

const char *mw_scope_union(mw_arena *arena, const char *a, const char *b)
{
    mw_auto(mw_buf) out = {0};
    mw_map seen = {0};
    mw_str rest = mw_cstr(mw_format(arena, "%s %s", mw_cstr(a).ptr, mw_cstr(b).ptr));
    for (mw_str scope; mw_split(&rest, ' ', &scope);) {
        if (!mw_is_visible(scope) || mw_map_get(&seen, scope))
            continue;
        mw_map_put(arena, &seen, scope, scope.ptr);
        mw_buf_printf(&out, "%s%.*s", out.len > 0 ? " " : "", MW_STR_ARG(scope));
    }
    const char *scopes = mw_buf_keep(arena, &out).ptr;
    return *scopes ? scopes : NULL;
}

const char *mw_base64url(mw_arena *arena, mw_str bytes)
{
    mw_auto(mw_buf) text = {0};
    mw_base64_encode(&text, bytes);
    for (char *c = text.data; c && *c; c++)
        *c = (char)(*c == '+' ? '-' : *c == '/' ? '_' : *c == '=' ? '\0' : *c);
    return mw_buf_keep(arena, &text).ptr;
}
