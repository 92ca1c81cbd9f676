/* A server with one tool for each operation. */
#include "gateway/rest/open.h"

#include "core/base/error.h"
#include "core/os/path.h"
#include "gateway/rest/call.h"
#include "protocol/server/inside.h"

typedef struct binding {
    const mw_api *api;
    const mw_operation *operation;
} binding;

static void free_api(void *data)
{
    mw_api *api = data;
    if (api)
        mw_arena_cleanup(&api->arena);
    free(api);
}

MW_DEFINE_AUTO(mw_api, free_api)

static void on_call(void *data, mcpw_request *request)
{
    const binding *bound = data;
    mw_rest_call(bound->api, bound->operation, request);
}

static mcpw_status add_tools(mcpw_server *server, mw_api *api, mcpw_error **error)
{
    mw_each(operation, &api->manifest.operations) {
        mw_auto(mw_buf) definition = {0};
        binding *bound = mw_new(&api->arena, binding);
        mw_operation_define(&definition, operation);
        if (!bound || definition.failed)
            return mw_fail_memory(error);
        *bound = (binding){api, operation};
        mcpw_tool_spec tool = {.size = sizeof tool,
                               .name = operation->name,
                               .definition = definition.data,
                               .on_call = on_call,
                               .data = bound};
        MW_TRY(mcpw_server_add_tool(server, &tool, error));
    }
    return MCPW_OK;
}

static mcpw_status load(mw_api *api, const mcpw_endpoint *endpoint, mcpw_error **error)
{
    mw_arena *arena = &api->arena;
    const mcpw_context *ctx = api->ctx;
    MW_TRY(mw_manifest_load(&api->manifest, arena, ctx, endpoint->manifest, error));
    api->environment =
        endpoint->environment ? mw_strv_dup(arena, endpoint->environment) : ctx->environment;
    api->directory = endpoint->directory
                         ? mw_path_resolve(arena, ctx->directory, endpoint->directory)
                         : ctx->directory;
    for (const char *const *secret = endpoint->secrets; secret && *secret; secret++)
        mw_secrets_add(arena, &api->credentials, mw_cstr(*secret));
    mw_api_learn_credentials(api);
    return mw_arena_status(arena, error);
}

mcpw_status mw_manifest_open(mw_transport **out, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                             mcpw_error **error)
{
    *out = NULL;
    mw_auto(mw_api) *api = calloc(1, sizeof *api);
    if (!api)
        return mw_fail_memory(error);
    api->loop = loop;
    api->ctx = mw_loop_context(loop);
    MW_TRY(load(api, endpoint, error));
    mcpw_server_options options = {
        .size = sizeof options,
        .instructions = mw_string(mw_get(api->manifest.root, "instructions")),
    };
    mcpw_server *server = NULL;
    MW_TRY(mcpw_server_new(&server, loop, &options, error));
    mcpw_status status = add_tools(server, api, error);
    if (status == MCPW_OK)
        return mw_server_open_inside(out, server, free_api, mw_take(&api), error);
    mcpw_server_free(server);
    return status;
}
