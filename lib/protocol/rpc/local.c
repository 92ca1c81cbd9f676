/* The stdio transport: a command, and the child that currently runs it. */
#include "protocol/rpc/local.h"

#include "core/base/error.h"
#include "core/os/path.h"
#include "protocol/rpc/child.h"

#include <stdlib.h>

typedef struct local {
    mw_transport transport;
    mw_arena arena;
    mcpw_loop *loop;
    mw_command command;
    mw_child *child;
    bool dies_with_parent;
} local;

static local *local_of(const mw_transport *transport)
{
    return MW_CONTAINER(transport, local, transport);
}

static mcpw_status local_send(mw_transport *transport, const mw_message *message,
                              mcpw_error **error)
{
    return mw_child_send(local_of(transport)->child, message, error);
}

/* This is safe inside a callback, because a released child never touches its transport again. */
static void local_close(mw_transport *transport)
{
    local *self = local_of(transport);
    mw_child_release(self->child);
    mw_arena_cleanup(&self->arena);
    free(self);
}

static mcpw_status local_start(mw_transport *transport, mcpw_error **error)
{
    local *self = local_of(transport);
    mw_child *child = NULL;
    MW_TRY(mw_child_start(&child, self->loop, &self->command, transport, error));
    mw_child_release(self->child);
    self->child = child;
    return self->dies_with_parent ? mw_child_kill_with_parent(child, error) : MCPW_OK;
}

static const char *local_explain_silence(const mw_transport *transport)
{
    if (mw_child_has_read_nothing(local_of(transport)->child))
        return "it has not read its stdin: it may still be starting or downloading (allow more "
               "time), or may not be a stdio server";
    return "run its command by hand: it may be waiting for something, or expect Content-Length "
           "framing where MCP has one message a line";
}

static mw_activity local_activity(mw_transport *transport)
{
    return mw_child_activity(local_of(transport)->child);
}

static void local_pause(mw_transport *transport, bool is_paused)
{
    mw_child_pause(local_of(transport)->child, is_paused);
}

static mw_backlog local_backlog(const mw_transport *transport)
{
    return mw_child_backlog(local_of(transport)->child);
}

static const mw_transport_ops local_ops = {
    .send = local_send,
    .close = local_close,
    .restart = local_start,
    .explain_silence = local_explain_silence,
    .activity = local_activity,
    .pause = local_pause,
    .backlog = local_backlog,
};

mw_child *mw_local_child(const mw_transport *transport)
{
    return transport && transport->ops == &local_ops ? local_of(transport)->child : NULL;
}

mcpw_status mw_local_tether(mw_transport *transport, mcpw_error **error)
{
    if (!mw_local_child(transport))
        return MCPW_OK;
    local_of(transport)->dies_with_parent = true;
    return mw_child_kill_with_parent(local_of(transport)->child, error);
}

mw_command mw_local_command(mw_arena *arena, const mcpw_context *ctx, const mcpw_endpoint *endpoint)
{
    const char *directory = endpoint->directory;
    return (mw_command){
        endpoint->argv,
        endpoint->environment ? endpoint->environment : ctx->environment,
        directory ? mw_path_resolve(arena, ctx->directory, directory) : ctx->directory,
    };
}

mcpw_status mw_local_open(mw_transport **out, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                          mcpw_error **error)
{
    local *self = calloc(1, sizeof *self);
    if (!self)
        return mw_fail_memory(error);
    self->transport = (mw_transport){.ops = &local_ops, .kind = MCPW_TRANSPORT_STDIO};
    self->loop = loop;
    mw_auto(mw_transport) *transport = &self->transport;

    mw_arena *arena = &self->arena;
    self->command = mw_local_command(arena, mw_loop_context(loop), endpoint);
    self->command.argv = mw_strv_dup(arena, endpoint->argv);
    if (endpoint->environment)
        self->command.environment = mw_strv_dup(arena, endpoint->environment);
    MW_TRY(mw_arena_status(arena, error));
    MW_TRY(local_start(transport, error));
    *out = mw_take(&transport);
    return MCPW_OK;
}
