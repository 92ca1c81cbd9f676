/* The one growable buffer. It remembers a failed append, so its user checks once, at the end. */
#pragma once

#include "core/base/str.h"

#include <stdarg.h>

/*
 * The start of a temporary buffer or arena whose failure is also that of `parent`, which is a
 * buffer or an arena too: `mw_auto(mw_buf) text = MW_CHILD_OF(arena);`. Then only the parent needs
 * a check.
 */
#define MW_CHILD_OF(parent)                \
    {                                      \
        .parent_failed = &(parent)->failed \
    }

/* Starts as {0}. Once it holds anything, `data` ends in NUL. */
typedef struct mw_buf {
    char *data;
    size_t len;
    size_t capacity;
    bool failed;
    bool *parent_failed;
} mw_buf;

void mw_buf_cleanup(mw_buf *buf);

/* Room for `count` more bytes, or NULL. Fill some, then call mw_buf_resize(). */
char *mw_buf_reserve(mw_buf *buf, size_t count);
void mw_buf_resize(mw_buf *buf, size_t len);
/* Drop the first `count` bytes. */
void mw_buf_consume(mw_buf *buf, size_t count);

void mw_buf_add(mw_buf *buf, mw_str text);
void mw_buf_puts(mw_buf *buf, const char *text);
void mw_buf_fill(mw_buf *buf, char c, size_t count);
/* Append `text` with its %XX decoded. */
void mw_buf_add_percent_decoded(mw_buf *buf, mw_str text);
void mw_buf_printf(mw_buf *buf, const char *format, ...) MW_PRINTF(2, 3);
void mw_buf_vprintf(mw_buf *buf, const char *format, va_list args) MW_PRINTF(2, 0);

static inline void mw_buf_putc(mw_buf *buf, char c)
{
    if ((buf->capacity - buf->len > 1 && !buf->failed) || mw_buf_reserve(buf, 1)) {
        buf->data[buf->len++] = c;
        buf->data[buf->len] = '\0';
    }
}

/* The contents; `ptr` is never NULL. */
static inline mw_str mw_buf_str(const mw_buf *buf)
{
    return (mw_str){buf->data ? buf->data : "", buf->len};
}

/* MCPW_ERR_MEMORY if any append failed. */
mcpw_status mw_buf_status(const mw_buf *buf, mcpw_error **error);
/* Hand the contents over, to be released with mcpw_free(). */
mcpw_status mw_buf_finish(mw_buf *buf, char **out, mcpw_error **error);
