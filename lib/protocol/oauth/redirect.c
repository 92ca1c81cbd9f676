/* Taking a redirect URI apart. A URL parser would also change its spelling. */
#include "protocol/oauth/redirect.h"

#include "core/base/error.h"
#include "protocol/oauth/form.h"

static bool read_port_and_path(mw_redirect *redirect, const char *rest)
{
    mw_str port = mw_until(mw_cstr(rest), "/");
    uint64_t number = 0;
    if (port.len > 0 &&
        (*rest != ':' || !mw_parse_u64(mw_str_skip(port, 1), &number) || number > UINT16_MAX))
        return false;
    redirect->port = (uint32_t)number;
    redirect->path = rest + port.len;
    return !strpbrk(redirect->path, "?#");
}

mcpw_status mw_redirect_parse(mw_redirect *redirect, const char *uri, mcpw_error **error)
{
    static const char *const roots[] = {"http://127.0.0.1", "http://localhost"};
    for (size_t i = 0; i < MW_COUNT(roots); i++) {
        redirect->root = roots[i];
        if (mw_is_visible(mw_cstr(uri)) && mw_starts_with(mw_cstr(uri), roots[i]) &&
            read_port_and_path(redirect, uri + strlen(roots[i])))
            return MCPW_OK;
    }
    return mw_fail(error, MCPW_ERR_ARGUMENT,
                   "a redirect URI must be at http://127.0.0.1 or http://localhost, with no query");
}
