/* A document's text where only one line has room: in a summary, or in a message. */
#include "core/base/unicode.h"
#include "gateway/openapi/document_internal.h"

enum {
    LONGEST_SHOWN = 120
};

mw_str mw_openapi_line(mw_arena *arena, mw_str text, size_t most)
{
    mw_str prose = mw_api_prose(arena, text, most);
    if (!mw_find(prose, MW_STR("\n")))
        return prose;
    mw_auto(mw_buf) joined = MW_CHILD_OF(arena);
    for (mw_str line; mw_split(&prose, '\n', &line);) {
        mw_buf_puts(&joined, joined.len > 0 ? " " : "");
        mw_buf_add(&joined, line);
    }
    return mw_buf_keep(arena, &joined);
}

const char *mw_openapi_shown(mw_arena *arena, mw_str text)
{
    mw_auto(mw_buf) shown = MW_CHILD_OF(arena);
    mw_str start = mw_utf8_prefix(text, LONGEST_SHOWN);
    mw_buf_add_printable(&shown, start);
    mw_buf_puts(&shown, start.len < text.len ? "..." : "");
    return mw_buf_keep(arena, &shown).ptr;
}
