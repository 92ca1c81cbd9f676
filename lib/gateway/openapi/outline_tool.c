/* The title and the description are only searched. A model gets the whole definition instead. */
#include "gateway/openapi/outline_tool.h"

#include "core/base/unicode.h"
#include "core/doc/writer.h"
#include "protocol/rpc/definer.h"

enum {
    LONGEST_TOPIC = 100,
};

static bool is_fixed(mw_str segment)
{
    return segment.len > 0 && !(mw_starts_with(segment, "{") && mw_ends_with(segment, "}"));
}

/* The first tag, or else the first segment of the path that says something, unlike "v1". */
static mw_str topic_of(const mw_outline *outline)
{
    if (outline->tags.count > 0)
        return mw_cstr(outline->tags.items[0]);
    mw_str path = mw_cstr(outline->path);
    for (mw_str segment; mw_split(&path, '/', &segment);) {
        bool is_version = segment.len > 1 && mw_is_digit(segment.ptr[segment.ptr[0] == 'v']);
        if (is_fixed(segment) && !is_version && !mw_str_is(segment, "api"))
            return mw_utf8_prefix(segment, LONGEST_TOPIC);
    }
    return MW_STR("");
}

/* A variable mostly repeats the segment before it, which would count that word twice. */
static void write_fixed_segments(mw_buf *out, mw_str path)
{
    for (mw_str segment; mw_split(&path, '/', &segment);)
        if (is_fixed(segment))
            mw_buf_printf(out, "/%.*s", MW_STR_ARG(segment));
}

void mw_outline_define(mw_buf *out, const mw_outline *outline)
{
    mw_auto(mw_buf) description = MW_CHILD_OF(out);
    mw_buf_printf(&description, "%s\n\n%s%s ", outline->summary,
                  outline->is_deprecated ? ". Deprecated. " : "", outline->method);
    write_fixed_segments(&description, mw_cstr(outline->path));
    mw_each(tag, &outline->tags)
        mw_buf_printf(&description, " %s", *tag);
    mw_put_object(out, NULL) {
        mw_put_string(out, "name", outline->name);
        mw_put_string(out, "title", outline->summary);
        mw_put_text(out, "description", mw_buf_str(&description));
        mw_put_text(out, MW_OUTLINE_TOPIC, topic_of(outline));
        mw_put_object(out, "annotations")
            mw_put_bool(out, "readOnlyHint", outline->only_reads);
    }
}
