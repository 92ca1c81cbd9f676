/* Which URLs a sign-in may use, and their parts. */
#include "protocol/oauth/address.h"

#include "core/base/error.h"
#include "protocol/oauth/form.h"

/* This also counts spellings of loopback that we do not trust enough to allow plain http. */
static bool may_be_local(const mw_url *url)
{
    mw_str origin = mw_cstr(url->origin);
    return url->is_loopback || mw_find(origin, MW_STR("//[::")) ||
           mw_find(origin, MW_STR("//[0")) || mw_find(origin, MW_STR("localhost.:"));
}

void mw_address_split(mw_address *address, mw_arena *arena)
{
    const char *host = strstr(address->url.text, "://") + strlen("://");
    mw_str scheme = mw_str_between(address->url.text, host);
    const char *path = host + strcspn(host, "/?#");
    const char *user_end = memchr(host, '@', (size_t)(path - host));
    const char *query = path + strcspn(path, "?#");
    mw_str authority = mw_str_between(user_end ? user_end + 1 : host, path);
    address->root = mw_format(arena, "%.*s%.*s", MW_STR_ARG(scheme), MW_STR_ARG(authority));
    address->path =
        mw_str_dup(arena, mw_str_between(path, query - (query > path && query[-1] == '/'))).ptr;
    address->query = mw_str_dup(arena, (mw_str){query, strcspn(query, "#")}).ptr;
}

mcpw_status mw_address_parse(mw_address *address, mw_arena *arena, const char *text,
                             const mw_address *server, const char *what, mcpw_error **error)
{
    mw_url *url = &address->url;
    mw_auto(mcpw_error) *cause = NULL;
    mcpw_status status = MCPW_ERR_ARGUMENT;
    if (!server || mw_is_visible(mw_cstr(text)))
        status = mw_url_parse(url, arena, text, NULL, &cause);
    if (status == MCPW_ERR_ARGUMENT)
        return mw_fail(error, MCPW_ERR_PROTOCOL, "%s is missing, or is no http(s) URL", what);
    if (status != MCPW_OK)
        return mw_fail_with(error, cause);
    if (!url->is_https && !url->is_loopback)
        return mw_fail(error, MCPW_ERR_PROTOCOL, "%s is at %s, but sign-in needs https", what,
                       url->origin);
    if (server && may_be_local(url) && !may_be_local(&server->url))
        return mw_fail(error, MCPW_ERR_PROTOCOL,
                       "%s is at %s, but a remote server may not point at this machine", what,
                       url->origin);
    mw_address_split(address, arena);
    return mw_arena_status(arena, error);
}

bool mw_address_covers(const mw_address *outer, const mw_address *inner)
{
    size_t len = strlen(outer->path);
    return mw_url_same_origin(&outer->url, &inner->url) &&
           mw_starts_with(mw_cstr(inner->path), outer->path) &&
           (inner->path[len] == '\0' || inner->path[len] == '/');
}
