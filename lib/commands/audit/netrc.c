/* The logins in .netrc, which uv and pip both use. */
#include "commands/audit/settings.h"
#include "protocol/http/url.h"

/* NULL at the end. Quotes may hold spaces. */
static const char *next_token(mw_arena *arena, const char **at)
{
    static const char spaces[] = " \t\r\n";
    while (*(*at += strspn(*at, spaces)) == '#')
        *at += strcspn(*at, "\n");
    if (!**at)
        return NULL;
    bool is_quoted = **at == '"';
    mw_auto(mw_buf) token = {0};
    for (*at += is_quoted; **at && !mw_is_one_of(**at, is_quoted ? "\"" : spaces); ++*at) {
        *at += **at == '\\' && (*at)[1];
        mw_buf_putc(&token, **at);
    }
    *at += **at == '"';
    return mw_buf_keep(arena, &token).ptr;
}

/* Empty if the URL is bad, or has a login of its own. */
static mw_str host_without_login(mw_arena *arena, const char *text)
{
    mw_url url;
    mcpw_status status = mw_url_parse(&url, arena, text, NULL, NULL);
    arena->failed |= status == MCPW_ERR_MEMORY;
    if (status != MCPW_OK || arena->failed)
        return MW_STR("");
    const char *authority = strstr(url.text, "//") + 2;
    if (memchr(authority, '@', strcspn(authority, "/?#")))
        return MW_STR("");
    return mw_str_between(strstr(url.origin, "//") + 2, strrchr(url.origin, ':'));
}

/* The `default` login is left alone, as it is meant for no host in particular. */
void mw_use_netrc(const mw_settings_view *view, mw_registry *registry, mw_doubt *doubt)
{
    const char *path = mw_view_variable(view, "NETRC");
    const char *at = mw_view_file(view, path ? path : mw_view_home_path(view, ".netrc"), doubt).ptr;
    mw_str host = *at ? host_without_login(view->arena, registry->url) : MW_STR("");
    const char *user = NULL, *password = NULL;
    bool is_ours = false;
    for (const char *key; host.len > 0 && (key = next_token(view->arena, &at));) {
        if (is_ours && mw_strv_has(MW_WORDS("machine", "default", "macdef"), key))
            break;
        if (!mw_strv_has(MW_WORDS("machine", "login", "password", "account"), key))
            continue;
        const char *value = next_token(view->arena, &at);
        if (mw_equal(key, "machine"))
            is_ours = mw_str_equal_nocase(mw_cstr(value), host);
        else if (is_ours && mw_equal(key, "login"))
            user = value;
        else if (is_ours && mw_equal(key, "password"))
            password = value;
    }
    if (user || password)
        mw_use_password(view->arena, registry, user, password);
}
