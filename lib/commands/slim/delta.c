/* A delta is a JSON array: a length, and then strings to insert and [offset, length] to copy. */
#include "commands/slim/delta.h"

#include "core/doc/json.h"

const char *mw_delta_write(mw_arena *arena, mw_str before, mw_str after, const mw_edits *edits)
{
    mw_auto(mw_buf) out = {0};
    const char *from = before.ptr;
    size_t offset = 0;
    mw_buf_printf(&out, "[%zu", after.len);
    mw_each(edit, edits) {
        size_t kept = (size_t)(edit->span.ptr - from);
        const char *moved = edit->span.len > 0 ? mw_find(after, edit->span) : NULL;
        mw_buf_printf(&out, ",[%zu,%zu]", offset, kept);
        if (moved)
            mw_buf_printf(&out, ",[%zu,%zu]", (size_t)(moved - after.ptr), edit->span.len);
        else
            mw_buf_printf(&out, ",%s", mw_quoted(arena, edit->span));
        offset += kept + strlen(edit->text);
        from = edit->span.ptr + edit->span.len;
    }
    mw_buf_printf(&out, ",[%zu,%zu]]", offset, after.len - offset);
    return mw_buf_keep(arena, &out).ptr;
}

static size_t size_of(const mw_node *node)
{
    int64_t value = 0;
    return mw_integer(node, &value) && value > 0 ? (size_t)value : 0;
}

size_t mw_delta_length(mw_arena *arena, const char *delta)
{
    return size_of(mw_first(mw_json_tree(arena, mw_cstr(delta), 0)));
}

const char *mw_delta_apply(mw_arena *arena, const char *delta, mw_str after)
{
    mw_auto(mw_buf) out = {0};
    mw_each_child(piece, mw_json_tree(arena, mw_cstr(delta), 0)) {
        size_t offset = size_of(piece->first);
        size_t length = piece->first ? size_of(piece->first->next) : 0;
        if (offset > after.len || length > after.len - offset)
            return NULL;
        mw_buf_add(&out,
                   mw_is(piece, MW_STRING) ? piece->text : (mw_str){after.ptr + offset, length});
    }
    return mw_buf_keep(arena, &out).ptr;
}
