/* The servers that a document names. */
#include "gateway/openapi/document_internal.h"

enum {
    LONGEST_URL = 2048
};

/* A variable without a value keeps its braces, which make the URL unusable. */
static mw_str expand(mw_arena *arena, const mw_node *server)
{
    mw_auto(mw_buf) url = MW_CHILD_OF(arena);
    mw_str rest = mw_trim(mw_string_bytes(mw_get(server, "url")));
    if (rest.len > LONGEST_URL)
        return MW_STR("");
    for (mw_str literal, name; url.len <= LONGEST_URL && mw_split(&rest, '{', &literal);) {
        mw_buf_add(&url, literal);
        if (!mw_split(&rest, '}', &name))
            break;
        const mw_node *variable = mw_get_str(mw_get(server, "variables"), name);
        const mw_node *value = mw_get(variable, "default");
        value = value ? value : mw_first(mw_get(variable, "enum"));
        bool has_value = mw_is(value, MW_STRING) || mw_is(value, MW_NUMBER);
        mw_buf_add(&url, has_value ? value->text : MW_STR("{}"));
    }
    return mw_buf_keep(arena, &url);
}

static mw_str swagger_path(mw_openapi *document, mw_arena *arena)
{
    mw_str path = mw_trim(mw_string_bytes(mw_openapi_part(document, "/basePath")));
    return mw_cstr(mw_format(arena, "/%.*s", MW_STR_ARG(mw_str_skip(path, *path.ptr == '/'))));
}

static mw_str swagger_url(mw_openapi *document, mw_arena *arena)
{
    const mw_node *schemes = mw_openapi_part(document, "/schemes");
    bool is_plain =
        mw_has_string(schemes, MW_STR("http")) && !mw_has_string(schemes, MW_STR("https"));
    mw_str host = mw_trim(mw_string_bytes(mw_openapi_part(document, "/host")));
    while (mw_ends_with(host, "/"))
        host.len--;
    const char *scheme = mw_find(host, MW_STR("://")) ? "" : is_plain ? "http://" : "https://";
    return mw_cstr(
        mw_format(arena, "%s%.*s%s", scheme, MW_STR_ARG(host), swagger_path(document, arena).ptr));
}

/* Without the slashes at its end. NULL unless it is all plain characters of a URL. */
static const char *tidied(mw_arena *arena, mw_str url)
{
    while (mw_ends_with(url, "/"))
        url.len--;
    bool is_plain = mw_span(url, mw_is_alnum, "-._~%!$&'()*+,;=:@/[]").len == url.len;
    return is_plain && url.len <= LONGEST_URL ? mw_str_dup(arena, url).ptr : NULL;
}

static const char *absolute(mw_arena *arena, mw_str url)
{
    if (mw_starts_with(url, "//"))
        url = mw_cstr(mw_format(arena, "https:%s", url.ptr));
    size_t scheme = mw_prefix_length(url, MW_WORDS("https://", "http://"));
    mw_str host = mw_until(mw_str_skip(url, scheme), "/");
    return scheme > 0 && host.len > 0 && !mw_find(host, MW_STR("@")) ? tidied(arena, url) : NULL;
}

static const mw_node *own_servers(mw_openapi *document, mw_arena *arena, const mw_outline *outline)
{
    const mw_node *servers = mw_outline_member(arena, outline, "servers");
    return mw_first(servers) ? servers : mw_part_tree(document, outline->item->servers);
}

const char *mw_openapi_server(mw_openapi *document, mw_arena *arena, const mw_outline *operation)
{
    if (document->is_swagger)
        return operation ? NULL : absolute(arena, swagger_url(document, arena));
    const mw_node *servers =
        operation ? own_servers(document, arena, operation) : mw_openapi_part(document, "/servers");
    mw_each_child(server, servers) {
        const char *url = absolute(arena, expand(arena, server));
        if (url)
            return url;
    }
    return NULL;
}

/* NULL if it has none that can be used. A URL may lack its scheme, its host, or its first slash. */
static const char *path_in(mw_arena *arena, mw_str url)
{
    const char *slashes = mw_find(url, MW_STR("//"));
    if (slashes)
        url = mw_cstr(slashes + strlen("//"));
    mw_str first = mw_until(url, "/");
    bool is_host =
        slashes || mw_until(first, ".:{").len < first.len || mw_str_is(first, "localhost");
    if (first.len > 0 && !is_host)
        return tidied(arena, mw_cstr(mw_format(arena, "/%s", url.ptr)));
    return tidied(arena, mw_str_skip(url, first.len));
}

const char *mw_openapi_base_path(mw_openapi *document, mw_arena *arena)
{
    mw_str url = document->is_swagger
                     ? swagger_path(document, arena)
                     : expand(arena, mw_first(mw_openapi_part(document, "/servers")));
    return mw_cstr(path_in(arena, url)).ptr;
}

const char *mw_openapi_own_path(mw_openapi *document, mw_arena *arena, const mw_outline *operation)
{
    const mw_node *servers = document->is_swagger ? NULL : own_servers(document, arena, operation);
    mw_str url = expand(arena, mw_first(servers));
    return url.len > 0 ? path_in(arena, url) : NULL;
}
