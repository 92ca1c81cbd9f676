/* Changing a text by spans. */
#include "core/doc/edit.h"

#include "core/doc/stringify.h"

static int by_position(const void *a, const void *b)
{
    const mw_edit *first = a;
    const mw_edit *second = b;
    if (first->span.ptr != second->span.ptr)
        return first->span.ptr < second->span.ptr ? -1 : 1;
    return strcmp(first->text, second->text);
}

mw_str mw_edits_apply(mw_arena *arena, mw_str text, mw_edits *edits)
{
    mw_sort(edits, by_position);
    mw_auto(mw_buf) out = {0};
    const char *copied = text.ptr;
    const char *last_start = NULL;
    mw_each(edit, edits) {
        if (edit->span.ptr < copied || edit->span.ptr == last_start)
            continue;
        mw_buf_add(&out, mw_str_between(copied, edit->span.ptr));
        mw_buf_puts(&out, edit->text);
        last_start = edit->span.ptr;
        copied = edit->span.ptr + edit->span.len;
    }
    mw_buf_add(&out, mw_str_between(copied, text.ptr + text.len));
    return mw_buf_keep(arena, &out);
}

const char *mw_quoted(mw_arena *arena, mw_str text)
{
    mw_auto(mw_buf) quoted = {0};
    mw_stringify_string(&quoted, text);
    return mw_buf_keep(arena, &quoted).ptr;
}
