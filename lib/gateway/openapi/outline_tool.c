/* Only the search reads the texts that are written here. A model gets the whole definition. */
#include "gateway/openapi/outline_tool.h"

#include "core/doc/writer.h"

void mw_outline_define(mw_buf *out, const mw_outline *outline)
{
    mw_auto(mw_buf) title = MW_CHILD_OF(out);
    mw_auto(mw_buf) description = MW_CHILD_OF(out);
    mw_each(tag, &outline->tags)
        mw_buf_printf(&title, "%s ", *tag);
    mw_buf_printf(&description, "%s\n\n%s %s%s", outline->summary, outline->method, outline->path,
                  outline->is_deprecated ? ". Deprecated" : "");
    mw_put_object(out, NULL) {
        mw_put_string(out, "name", outline->name);
        mw_put_text(out, "title", mw_buf_str(&title));
        mw_put_text(out, "description", mw_buf_str(&description));
        mw_put_object(out, "annotations")
            mw_put_bool(out, "readOnlyHint",
                        mw_strv_has(MW_WORDS("GET", "HEAD", "OPTIONS", "TRACE"), outline->method));
    }
}
