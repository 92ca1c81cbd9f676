/* Reads the logins in .netrc, which uv and pip both use. */
#include "commands/audit/settings_internal.h"
#include "protocol/http/url.h"

/* Returns NULL at the end. A token in quotes may hold spaces. */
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

/* Returns an empty string if the URL is invalid or holds a login of its own. */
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

typedef struct login {
    const char *user, *password;
} login;

/* Keeps the first login of each host. The `default` login is skipped, as it names no host. */
static mw_map *parse(mw_arena *arena, const char *at)
{
    mw_map *logins = mw_new(arena, mw_map);
    login *current = NULL;
    for (const char *key; logins && (key = next_token(arena, &at));) {
        if (mw_is_listed(mw_cstr(key), "machine default macdef"))
            current = NULL;
        if (!mw_is_listed(mw_cstr(key), "machine login password account"))
            continue;
        const char *value = next_token(arena, &at);
        mw_str host = mw_str_lower(arena, mw_cstr(value));
        if (mw_equal(key, "machine") && !mw_map_get(logins, host)) {
            current = mw_new(arena, login);
            mw_map_put(arena, logins, host, current);
        } else if (current && mw_equal(key, "login")) {
            current->user = value;
        } else if (current && mw_equal(key, "password")) {
            current->password = value;
        }
    }
    return logins;
}

void mw_use_netrc(const mw_settings_view *view, mw_registry *registry, mw_unknown *unknown)
{
    const char *path = mw_view_variable(view, "NETRC");
    mw_settings_file *file =
        mw_view_open(view, path ? path : mw_view_home_path(view, ".netrc"), unknown);
    if (!file || file->text.len == 0)
        return;
    if (!file->logins)
        file->logins = parse(view->arena, file->text.ptr);
    mw_str host = host_without_login(view->arena, registry->url);
    const login *found = file->logins && host.len > 0 ? mw_map_get(file->logins, host) : NULL;
    if (found && (found->user || found->password))
        mw_use_password(view->arena, registry, found->user, found->password);
}
