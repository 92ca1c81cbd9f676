/* Choosing the server of a request. Credentials go only to the origin of the base URL. */
#include "gateway/openapi/security.h"

#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/os/path.h"
#include "gateway/openapi/credentials.h"
#include "gateway/openapi/document_internal.h"
#include "gateway/openapi/known_server.h"

typedef struct mw_security {
    mw_openapi *document;
    const char *path;     /* of the document */
    const char *base_url; /* the user's, or NULL */
    const char *server;   /* the document's, or NULL */
    const mw_node *requirements;
    mw_credentials credentials;
    bool has_given;   /* The user gave a credential. */
    bool is_admitted; /* credentials may go to the base URL */
} mw_security;

/* The part of an absolute URL that follows its host. */
static const char *path_of(const char *url)
{
    const char *host = strstr(url, "://");
    host = host ? host + strlen("://") : "";
    return host + strcspn(host, "/");
}

static const char *with_path(mw_arena *arena, const char *url, const char *path)
{
    return mw_format(arena, "%.*s%s", MW_STR_ARG(mw_str_between(url, path_of(url))), path);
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
    bool is_bare = !*path_of(given) || mw_equal(path_of(given), "/");
    const char *path = is_bare && !self->server ? mw_openapi_base_path(self->document, &api->arena)
                                                : path_of(given);
    self->base_url = with_path(&api->arena, given, path);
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
    const mw_node *own = outline ? mw_outline_member(arena, outline, "security") : NULL;
    return own ? own : self->requirements;
}

/*
 * A base URL replaces every host of the document, so that a request for a test or a private
 * installation never goes to the public one. An operation's own server still gives its path.
 */
static const char *server_for(const mw_security *self, mw_arena *arena, const mw_outline *outline)
{
    const char *usual = self->base_url ? self->base_url : self->server;
    const char *own = outline ? mw_openapi_server(self->document, arena, outline) : NULL;
    if (own && !self->base_url)
        return own;
    if (!usual || !outline)
        return usual;
    const char *own_path = own ? path_of(own) : mw_openapi_own_path(self->document, arena, outline);
    const char *usual_path =
        self->server ? path_of(self->server) : mw_openapi_base_path(self->document, arena);
    return !own_path || mw_equal(own_path, usual_path) ? usual : with_path(arena, usual, own_path);
}

static bool is_documents_origin(const mw_security *self, mw_arena *arena, const mw_url *url)
{
    mw_url usual;
    return self->server && mw_url_parse(&usual, arena, self->server, NULL, NULL) == MCPW_OK &&
           mw_url_same_origin(url, &usual);
}

static mcpw_status admit(mw_security *self, mw_arena *arena, const mcpw_context *ctx,
                         const mw_url *base, mcpw_error **error)
{
    if (self->is_admitted)
        return MCPW_OK;
    if (!self->base_url)
        MW_TRY(mw_known_server_admit(ctx, self->path, base, error));
    else if (is_documents_origin(self, arena, base))
        mw_known_server_replace(ctx, self->path, base);
    self->is_admitted = true;
    return MCPW_OK;
}

static mcpw_status find_base(mw_url *out, const mw_security *self, mw_arena *arena,
                             const mw_outline *outline, mcpw_error **error)
{
    const char *server = server_for(self, arena, outline);
    MW_TRY(mw_arena_status(&self->document->arena, error));
    MW_TRY(mw_arena_status(arena, error));
    const char *what = self->base_url ? "the base URL" : "the document's server";
    mcpw_status status =
        server ? mw_base_url_parse(out, arena, server, what, error)
               : mw_fail(error, MCPW_ERR_ARGUMENT, "the document does not say where the API is");
    if (status == MCPW_ERR_ARGUMENT)
        mw_error_hint(error, "the user must name the API's address with --base-url");
    return status;
}

static mcpw_status find_destination(mw_destination *out, mw_arena *arena, const mw_api *api,
                                    const mw_operation *operation, mcpw_error **error)
{
    mw_security *self = api->security;
    const mw_outline *outline = outline_of(self, operation);
    mw_url base;
    MW_TRY(find_base(&base, self, arena, outline, error));
    out->base = mw_cstr(base.text);
    if (self->base_url || is_documents_origin(self, arena, &base))
        mw_credentials_choose(out, arena, &self->credentials,
                              requirements_of(self, arena, outline));
    else
        out->advice = mw_format(arena,
                                "no credential was sent, because this operation has a server of "
                                "its own; the user can name %s with --base-url",
                                base.origin);
    MW_TRY(mw_arena_status(arena, error));
    return out->credentials.count > 0 ? admit(self, arena, api->ctx, &base, error) : MCPW_OK;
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
        .has_given = endpoint->headers && *endpoint->headers,
        /* An empty list at the top says no more than none does. */
        .requirements = mw_first(requirements) ? requirements : NULL,
    };
    api->security = self;
    api->find_destination = find_destination;
    api->environment = no_variables;
    api->manifest.root = mw_json_tree(arena, MW_STR("{}"), 0);
    if (endpoint->base_url)
        MW_TRY(read_base_url(self, api, endpoint->base_url, error));
    MW_TRY(mw_credentials_read(&self->credentials, api, document, endpoint->headers, error));
    return mw_arena_status(&document->arena, error);
}

mw_credential_list mw_security_credentials(mw_arena *arena, const mw_api *api,
                                           const mw_outline *outline)
{
    const mw_security *self = api->security;
    mw_destination chosen = {0};
    if (self->has_given)
        mw_credentials_choose(&chosen, arena, &self->credentials,
                              requirements_of(self, arena, outline));
    return chosen.credentials;
}
