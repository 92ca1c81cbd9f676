/* The one growable buffer. */
#include "core/base/buf.h"

#include "core/base/error.h"

#include <stdio.h>
#include <stdlib.h>

static void pass_failure_up(const mw_buf *buf)
{
    if (buf->failed && buf->parent_failed)
        *buf->parent_failed = true;
}

void mw_buf_cleanup(mw_buf *buf)
{
    /* The failure may be that of a child, which has told only this buffer. */
    pass_failure_up(buf);
    free(buf->data);
    *buf = (mw_buf){.parent_failed = buf->parent_failed};
}

char *mw_buf_reserve(mw_buf *buf, size_t count)
{
    if (buf->failed)
        return NULL;
    if (buf->data && count < buf->capacity - buf->len)
        return buf->data + buf->len;
    size_t capacity = MW_MAX(buf->len + count + 1, MW_MAX(buf->capacity * 2, 256));
    char *data = count < SIZE_MAX / 4 ? realloc(buf->data, capacity) : NULL;
    if (!data) {
        buf->failed = true;
        pass_failure_up(buf);
        return NULL;
    }
    data[buf->len] = '\0';
    buf->data = data;
    buf->capacity = capacity;
    return data + buf->len;
}

void mw_buf_resize(mw_buf *buf, size_t len)
{
    if (buf->data && len < buf->capacity) {
        buf->len = len;
        buf->data[len] = '\0';
    }
}

void mw_buf_consume(mw_buf *buf, size_t count)
{
    mw_str rest = mw_str_skip(mw_buf_str(buf), count);
    if (rest.len > 0)
        memmove(buf->data, rest.ptr, rest.len);
    mw_buf_resize(buf, rest.len);
}

void mw_buf_add(mw_buf *buf, mw_str text)
{
    char *room = mw_buf_reserve(buf, text.len);
    if (room && text.len > 0) {
        memcpy(room, text.ptr, text.len);
        mw_buf_resize(buf, buf->len + text.len);
    }
}

void mw_buf_puts(mw_buf *buf, const char *text)
{
    mw_buf_add(buf, mw_cstr(text));
}

void mw_buf_fill(mw_buf *buf, char c, size_t count)
{
    char *room = mw_buf_reserve(buf, count);
    if (room) {
        memset(room, c, count);
        mw_buf_resize(buf, buf->len + count);
    }
}

void mw_buf_add_percent_decoded(mw_buf *buf, mw_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        const char *at = text.ptr + i;
        bool is_escape =
            *at == '%' && text.len - i > 2 && mw_hex_value(at[1]) >= 0 && mw_hex_value(at[2]) >= 0;
        mw_buf_putc(buf, (char)(is_escape ? mw_hex_value(at[1]) * 16 + mw_hex_value(at[2]) : *at));
        i += is_escape ? 2 : 0;
    }
}

void mw_buf_vprintf(mw_buf *buf, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    /* Most texts are short, and then one pass is enough. */
    char first[256];
    int len = vsnprintf(first, sizeof first, format, again);
    va_end(again);
    char *room = mw_buf_reserve(buf, len < 0 ? SIZE_MAX : (size_t)len);
    if (!room)
        return;
    if ((size_t)len < sizeof first)
        memcpy(room, first, (size_t)len + 1);
    else
        (void)vsnprintf(room, (size_t)len + 1, format, args);
    buf->len += (size_t)len;
}

void mw_buf_printf(mw_buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    mw_buf_vprintf(buf, format, args);
    va_end(args);
}

mcpw_status mw_buf_status(const mw_buf *buf, mcpw_error **error)
{
    return buf->failed ? mw_fail_memory(error) : MCPW_OK;
}

mcpw_status mw_buf_finish(mw_buf *buf, char **out, mcpw_error **error)
{
    *out = NULL;
    if (!mw_buf_reserve(buf, 0))
        return mw_fail_memory(error);
    *out = buf->data;
    *buf = (mw_buf){0};
    return MCPW_OK;
}
