/*
 * A server with one tool for each operation of a manifest or of an OpenAPI document. A document's
 * tools start as outlines, and an operation is translated when its definition or a call needs it.
 */
#include "gateway/connect/api_server.h"

#include "core/base/error.h"
#include "core/base/map.h"
#include "core/base/unicode.h"
#include "core/os/path.h"
#include "gateway/openapi/outline_tool.h"
#include "gateway/openapi/security.h"
#include "gateway/rest/call.h"
#include "protocol/server/inside.h"
#include "protocol/server/server.h"

/* It lives for as long as its definer is held. The server is one of the holders. */
typedef struct service {
    mw_definer definer;
    mw_api api;
    mw_openapi *document; /* NULL for a manifest */
    mw_map bindings;      /* by the name of the tool */
} service;

typedef struct binding {
    service *service;
    const mw_operation *operation; /* of a document, NULL until its first call */
    const mw_outline *outline;     /* NULL for a manifest */
    bool was_reported;
} binding;

static void destroy(mw_definer *definer)
{
    service *self = MW_CONTAINER(definer, service, definer);
    mw_openapi_free(self->document);
    mw_arena_cleanup(&self->api.arena);
    free(self);
}

static void release(void *definer)
{
    mw_definer_release(definer);
}

static mcpw_status translate(mw_operation *out, mw_arena *arena, const binding *bound,
                             mcpw_error **error)
{
    const service *self = bound->service;
    mw_credential_list supplied = mw_security_credentials(arena, &self->api, bound->outline);
    return mw_openapi_operation(out, arena, self->document, bound->outline, &supplied, error);
}

static void report(binding *bound, const mcpw_error *fault)
{
    const mcpw_context *ctx = bound->service->api.ctx;
    mw_auto(mw_buf) line = {0};
    mw_buf_add_printable(&line, mw_cstr(fault->message));
    if (ctx->on_log && !bound->was_reported && !line.failed)
        ctx->on_log(ctx->log_data, MCPW_LOG_NOTICE, line.data);
    bound->was_reported = true;
}

static mcpw_status define(mw_str *out, mw_arena *arena, mw_definer *definer, const char *name,
                          mcpw_error **error)
{
    service *self = MW_CONTAINER(definer, service, definer);
    binding *bound = mw_map_get(&self->bindings, mw_cstr(name));
    if (!bound)
        return mw_fail(error, MCPW_ERR_UNSUPPORTED, "%s is no longer in the document", name);
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_auto(mcpw_error) *cause = NULL;
    mw_operation operation;
    if (translate(&operation, &scratch, bound, &cause) != MCPW_OK) {
        if (!error)
            report(bound, cause);
        return mw_fail_with(error, cause);
    }
    mw_auto(mw_buf) definition = {0};
    mw_operation_define(&definition, &operation);
    *out = mw_buf_keep(arena, &definition);
    return mw_arena_status(arena, error);
}

/* A call that is under way points to its operation, so this one is kept. */
static mcpw_status prepare(binding *bound, mcpw_error **error)
{
    mw_arena *arena = &bound->service->api.arena;
    mw_operation *operation = mw_new(arena, mw_operation);
    MW_TRY(mw_arena_status(arena, error));
    MW_TRY(translate(operation, arena, bound, error));
    bound->operation = operation;
    return MCPW_OK;
}

static void on_call(void *data, mcpw_request *request)
{
    binding *bound = data;
    mw_auto(mcpw_error) *error = NULL;
    if (bound->operation || prepare(bound, &error) == MCPW_OK)
        mw_rest_call(&bound->service->api, bound->operation, request);
    else
        mcpw_request_reply_text(request, error->message, true);
}

static mcpw_status add_tool(mcpw_server *server, binding draft, mcpw_error **error)
{
    mw_arena *arena = &draft.service->api.arena;
    mw_auto(mw_buf) definition = {0};
    const char *name = draft.outline ? draft.outline->name : draft.operation->name;
    if (draft.outline)
        mw_outline_define(&definition, draft.outline);
    else
        mw_operation_define(&definition, draft.operation);
    binding *bound = mw_new(arena, binding);
    mw_map_put(arena, &draft.service->bindings, mw_cstr(name), bound);
    if (!bound || arena->failed || definition.failed)
        return mw_fail_memory(error);
    *bound = draft;
    mcpw_tool_spec tool = {.size = sizeof tool,
                           .name = name,
                           .definition = definition.data,
                           .on_call = on_call,
                           .data = bound};
    return mcpw_server_add_tool(server, &tool, error);
}

static mcpw_status add_tools(mcpw_server *server, service *self, mcpw_error **error)
{
    mw_each(operation, &self->api.manifest.operations)
        MW_TRY(add_tool(server, (binding){self, .operation = operation}, error));
    if (!self->document)
        return MCPW_OK;
    mw_server_set_definer(server, &self->definer);
    mw_each(outline, mw_openapi_outlines(self->document))
        MW_TRY(add_tool(server, (binding){self, .outline = outline}, error));
    return MCPW_OK;
}

static mcpw_status load(service *self, const mcpw_endpoint *endpoint, mcpw_error **error)
{
    mw_api *api = &self->api;
    mw_arena *arena = &api->arena;
    const mcpw_context *ctx = api->ctx;
    api->directory = endpoint->directory
                         ? mw_path_resolve(arena, ctx->directory, endpoint->directory)
                         : ctx->directory;
    for (const char *const *secret = endpoint->secrets; secret && *secret; secret++)
        mw_secrets_add(arena, &api->credentials, mw_cstr(*secret));
    if (endpoint->openapi) {
        MW_TRY(mw_openapi_load(&self->document, ctx, endpoint->openapi, error));
        self->definer.subject = mw_openapi_title(self->document);
        MW_TRY(mw_security_open(api, self->document, endpoint, error));
    } else {
        api->environment =
            endpoint->environment ? mw_strv_dup(arena, endpoint->environment) : ctx->environment;
        MW_TRY(mw_manifest_load(&api->manifest, arena, ctx, endpoint->manifest, error));
        mw_api_learn_credentials(api);
    }
    return mw_arena_status(arena, error);
}

/* The name of a file such as openapi.json does not tell a model which API this is. */
static const char *instructions_of(service *self)
{
    if (!self->document)
        return mw_string(mw_get(self->api.manifest.root, "instructions"));
    const char *title = self->definer.subject;
    return *title ? mw_format(&self->api.arena, "These are the tools of %s", title) : NULL;
}

mcpw_status mw_api_server_open(mw_transport **out, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                               mcpw_error **error)
{
    *out = NULL;
    service *self = calloc(1, sizeof *self);
    if (!self)
        return mw_fail_memory(error);
    self->definer = (mw_definer){.define = define, .destroy = destroy};
    self->api = (mw_api){.loop = loop, .ctx = mw_loop_context(loop)};
    mw_auto(mw_definer) *held = mw_definer_hold(&self->definer);
    MW_TRY(load(self, endpoint, error));
    mcpw_server_options options = {
        .size = sizeof options,
        .instructions = instructions_of(self),
    };
    MW_TRY(mw_arena_status(&self->api.arena, error));
    mw_auto(mcpw_server) *server = NULL;
    MW_TRY(mcpw_server_new(&server, loop, &options, error));
    MW_TRY(add_tools(server, self, error));
    return mw_server_open_inside(out, mw_take(&server), release, mw_take(&held), error);
}
