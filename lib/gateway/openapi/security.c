/* Choosing the server of a request. Credentials go to the origin of the base URL and to no other.
 */
#include "gateway/openapi/security.h"

#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/os/path.h"
#include "gateway/openapi/credentials.h"
#include "gateway/openapi/known_server.h"

typedef struct mw_security {
    mw_openapi *document;
    const char *path;     /* of the document */
    const char *base_url; /* the user's, or NULL */
    const char *server;   /* the document's, or NULL */
    const mw_node *requirements;
    mw_credentials credentials;
    bool is_admitted; /* credentials may go to the base URL */
} mw_security;

/* The part of an absolute URL that follows its host. */
static const char *path_of(const char *url)
{
    const char *host = strstr(url, "://");
    host = host ? host + strlen("://") : "";
    return host + strcspn(host, "/");
}

static mcpw_status read_base_url(mw_security *self, mw_api *api, const char *given,
                                 mcpw_error **error)
{
    mw_str url = mw_cstr(given);
    if ((!mw_starts_with_nocase(url, "http://") && !mw_starts_with_nocase(url, "https://")) ||
        strpbrk(given, "?# "))
        return mw_fail(
            error, MCPW_ERR_ARGUMENT,
            "the base URL must start with https:// or http://, and have no ?, # or space");
    /* A document that names no host gives its path relative to whichever host serves it. */
    const char *path = path_of(given);
    bool is_bare = !*path || mw_equal(path, "/");
    if (is_bare && !self->server)
        path = mw_openapi_base_path(self->document, &api->arena);
    self->base_url =
        mw_format(&api->arena, "%.*s%s", MW_STR_ARG(mw_str_between(given, path_of(given))), path);
    mw_api_learn_user_info(api, url);
    return MCPW_OK;
}

static const mw_outline *outline_of(const mw_security *self, const mw_operation *operation)
{
    mw_each(outline, mw_openapi_outlines(self->document))
        if (mw_equal(outline->name, operation->name))
            return outline;
    return NULL;
}

static const mw_node *requirements_of(const mw_security *self, mw_arena *arena,
                                      const mw_outline *outline)
{
    const mw_node *own = outline ? mw_get(mw_json_tree(arena, outline->json, 1), "security") : NULL;
    return own ? mw_json_tree(arena, own->raw, 0) : self->requirements;
}

/* The servers that bear on one request. Each has a NULL `text` if nobody names it. */
typedef struct servers {
    mw_url named;     /* by the user */
    mw_url usual;     /* by the document */
    mw_url operation; /* by the operation or its path */
} servers;

static mcpw_status read_servers(servers *out, const mw_security *self, mw_arena *arena,
                                const mw_outline *outline, mcpw_error **error)
{
    *out = (servers){0};
    const char *own = outline ? mw_openapi_server(self->document, arena, outline) : NULL;
    /* A base URL must work whatever the document's servers are. */
    mcpw_error **document_error = self->base_url ? NULL : error;
    const struct {
        mw_url *url;
        const char *text;
        const char *what;
        mcpw_error **error;
    } rows[] = {
        {&out->named, self->base_url, "the base URL", error},
        {&out->usual, self->server, "the document's server", document_error},
        {&out->operation, own, "the operation's server", document_error},
    };
    for (size_t i = 0; i < MW_COUNT(rows); i++) {
        if (!rows[i].text)
            continue;
        mw_url url;
        mcpw_status status =
            mw_base_url_parse(&url, arena, rows[i].text, rows[i].what, rows[i].error);
        if (status == MCPW_OK)
            *rows[i].url = url;
        else if (!self->base_url || rows[i].url == &out->named)
            return status;
    }
    return mw_arena_status(arena, error);
}

/*
 * A base URL replaces every host of the document, so that a request for a test or a private
 * installation never goes to the public one. An operation's own server still gives its path.
 */
static const char *server_for(const servers *all, mw_arena *arena)
{
    const mw_url *own = &all->operation;
    if (!all->named.text)
        return own->text ? own->text : all->usual.text;
    if (!own->text || (all->usual.text && mw_equal(path_of(own->text), path_of(all->usual.text))))
        return all->named.text;
    mw_str host = mw_str_between(all->named.text, path_of(all->named.text));
    return mw_format(arena, "%.*s%s", MW_STR_ARG(host), path_of(own->text));
}

static mcpw_status admit(mw_security *self, const mcpw_context *ctx, const servers *all,
                         mcpw_error **error)
{
    if (self->is_admitted)
        return MCPW_OK;
    if (!all->named.text)
        MW_TRY(mw_known_server_admit(ctx, self->path, &all->usual, error));
    else if (mw_url_same_origin(&all->named, &all->usual))
        mw_known_server_replace(ctx, self->path, &all->named);
    self->is_admitted = true;
    return MCPW_OK;
}

static mcpw_status find_destination(mw_destination *out, mw_arena *arena, const mw_api *api,
                                    const mw_operation *operation, mcpw_error **error)
{
    mw_security *self = api->security;
    const mw_outline *outline = outline_of(self, operation);
    servers all;
    MW_TRY(read_servers(&all, self, arena, outline, error));
    out->base = mw_cstr(server_for(&all, arena));
    MW_TRY(mw_arena_status(arena, error));
    if (out->base.len == 0) {
        mw_error_set(error, MCPW_ERR_NOT_FOUND, "the document does not say where the API is");
        mw_error_hint(error, "the user must name its address with --base-url");
        return MCPW_ERR_NOT_FOUND;
    }
    if (!all.named.text && all.operation.text && !mw_url_same_origin(&all.operation, &all.usual)) {
        out->advice = mw_format(arena,
                                "no credential was sent, because this operation has a server of "
                                "its own; the user can name %s with --base-url",
                                all.operation.origin);
        return mw_arena_status(arena, error);
    }
    mw_credentials_choose(out, arena, &self->credentials, requirements_of(self, arena, outline));
    MW_TRY(mw_arena_status(arena, error));
    return out->credentials.count > 0 ? admit(self, api->ctx, &all, error) : MCPW_OK;
}

mcpw_status mw_security_open(mw_api *api, mw_openapi *document, const mcpw_endpoint *endpoint,
                             mcpw_error **error)
{
    static const char *const no_variables[] = {NULL};
    mw_arena *arena = &api->arena;
    mw_security *self = mw_new(arena, mw_security);
    if (!self)
        return mw_fail_memory(error);
    const mw_node *requirements = mw_openapi_part(document, "/security");
    *self = (mw_security){
        .document = document,
        .path = mw_strdup(arena, mw_path_resolve(arena, api->ctx->directory, endpoint->openapi)),
        .server = mw_openapi_server(document, arena, NULL),
        /* An empty list at the top says no more than none does. */
        .requirements = mw_first(requirements) ? requirements : NULL,
    };
    api->security = self;
    api->find_destination = find_destination;
    api->environment = no_variables;
    api->manifest.root = mw_json_tree(arena, MW_STR("{}"), 0);
    if (endpoint->base_url)
        MW_TRY(read_base_url(self, api, endpoint->base_url, error));
    return mw_credentials_read(&self->credentials, api, document, endpoint->headers, error);
}

const mw_supplied_list *mw_security_supplied(const mw_api *api)
{
    return &api->security->credentials.supplied;
}
