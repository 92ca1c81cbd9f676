/* Reading the steps of a JSON Pointer, in which "~1" stands for a slash and "~0" for a tilde. */
#include "core/doc/pointer.h"

bool mw_pointer_next(mw_str *rest, mw_buf *key)
{
    if (!mw_starts_with(*rest, "/"))
        return false;
    mw_str step = mw_until(mw_str_skip(*rest, 1), "/");
    *rest = mw_str_skip(*rest, 1 + step.len);
    mw_buf_resize(key, 0);
    for (size_t i = 0; i < step.len; i++) {
        char c = step.ptr[i];
        if (c == '~' && i + 1 < step.len && mw_is_one_of(step.ptr[i + 1], "01"))
            c = step.ptr[++i] == '0' ? '~' : '/';
        mw_buf_putc(key, c);
    }
    return true;
}
