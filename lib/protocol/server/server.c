/* The life of a server. */
#include "protocol/server/internal.h"

#include "protocol/rpc/transport.h"

enum {
    /* Open requests get this long after a hang-up. Clients give a server two seconds to end. */
    HANG_UP_GRACE_MS = 400,
    STANDARD_INPUT = 0,
    STANDARD_OUTPUT = 1,
};

mcpw_status mw_server_describe(mcpw_server *server, mw_str info, mw_str instructions,
                               mw_str capabilities, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    info = mw_str_dup(&arena, info.ptr ? info : server->info);
    instructions = instructions.len > 0 ? mw_str_dup(&arena, instructions) : (mw_str){0};
    const mw_node *offered = mw_json_tree(&arena, mw_str_dup(&arena, capabilities), 2);
    MW_TRY(mw_arena_status(&arena, error));
    mw_arena_cleanup(&server->description);
    server->description = arena;
    arena = (mw_arena){0};
    server->info = info;
    server->instructions = instructions;
    server->capabilities = offered;
    return MCPW_OK;
}

static mcpw_status describe_as_told(mcpw_server *server, mcpw_error **error)
{
    const mcpw_server_options *options = &server->options;
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) info = {0};
    const mw_node *offered = NULL;
    if (options->capabilities)
        MW_TRY(mw_read_object(&offered, &arena, options->capabilities, "`capabilities`", error));
    mw_put_object(&info, NULL) {
        mw_put_string(&info, "name", options->name ? options->name : "mcpw");
        mw_put_string(&info, "version", options->version ? options->version : mcpw_version());
    }
    MW_TRY(mw_buf_status(&info, error));
    return mw_server_describe(server, mw_buf_str(&info), mw_cstr(options->instructions),
                              offered ? offered->raw : MW_STR("{}"), error);
}

mcpw_status mcpw_server_new(mcpw_server **out, mcpw_loop *loop, const mcpw_server_options *options,
                            mcpw_error **error)
{
    *out = NULL;
    mw_auto(mcpw_server) *server = calloc(1, sizeof *server);
    if (!server)
        return mw_fail_memory(error);
    server->loop = loop;
    mw_links_init(&server->requests);
    mw_links_init(&server->subscriptions);
    mw_links_init(&server->questions);
    MW_TRY(mw_options_copy(&server->options, sizeof server->options, options, error));
    MW_TRY(describe_as_told(server, error));
    *out = mw_take(&server);
    return MCPW_OK;
}

void mw_server_set_hooks(mcpw_server *server, const mw_server_hooks *hooks)
{
    server->hooks = *hooks;
}

void mw_server_fail(mcpw_server *server, const mcpw_error *cause)
{
    if (server->rpc)
        mw_rpc_fail(server->rpc, cause, MW_FAILURE_FINAL);
}

static void cancel_all(mcpw_server *server)
{
    server->is_done = true;
    mw_link *lists[] = {&server->requests, &server->subscriptions};
    for (size_t i = 0; i < MW_COUNT(lists); i++)
        for (mw_link *link; (link = mw_links_first(lists[i]));)
            mw_request_cancel(MW_CONTAINER(link, mcpw_request, link));
    mw_asking_forget(server, NULL);
    mw_timer_stop(&server->end);
}

static void finish(mw_timer *timer)
{
    mcpw_server *server = MW_CONTAINER(timer, mcpw_server, end);
    cancel_all(server);
    if (server->hooks.on_done)
        server->hooks.on_done(server->options.data);
}

void mw_server_finish(mcpw_server *server)
{
    if (!server->is_done)
        mw_defer(&server->end, server->loop, finish);
}

static void on_end(void *data)
{
    mcpw_server *server = data;
    if (server->hooks.on_leave && server->rpc->failure->status == MCPW_ERR_CONNECTION)
        server->hooks.on_leave(server->options.data);
    else
        mw_server_finish(server);
}

mw_backlog mw_server_backlog(const mcpw_server *server)
{
    return mw_transport_backlog(server->rpc ? server->rpc->transport : NULL);
}

void mw_server_pause(mcpw_server *server, bool is_paused)
{
    mw_transport_pause(server->rpc ? server->rpc->transport : NULL, is_paused);
}

void mw_server_note_end(mcpw_server *server)
{
    if (server->has_hung_up && !mw_links_first(&server->requests))
        mw_server_finish(server);
}

static void on_hang_up(mw_receiver *receiver)
{
    mcpw_server *server = MW_CONTAINER(receiver, mcpw_rpc, receiver)->options.data;
    if (server->hooks.on_leave) {
        server->hooks.on_leave(server->options.data);
        return;
    }
    server->has_hung_up = true;
    if (!server->is_done)
        mw_timer_start(&server->end, server->loop, HANG_UP_GRACE_MS, finish);
    mw_server_note_end(server);
}

mcpw_status mw_server_start_on(mcpw_server *server, mw_transport *transport, mcpw_error **error)
{
    mcpw_rpc_options options = {
        .size = sizeof options, .on_message = mw_server_receive, .data = server};
    MW_TRY(mw_rpc_open_on(&server->rpc, server->loop, transport, NULL, &options, error));
    server->rpc->on_end = on_end;
    server->rpc->receiver.on_hang_up = on_hang_up;
    server->rpc->receiver.on_backlog = server->hooks.on_backlog;
    server->rpc->receiver.backlog_data = server->options.data;
    return MCPW_OK;
}

mcpw_status mcpw_server_start(mcpw_server *server, int input, int output, mcpw_error **error)
{
    mw_transport *transport = NULL;
    MW_TRY(mw_loop_claim(server->loop, error));
    if (server->rpc)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "the server has already been started");
    MW_TRY(mw_descriptors_open(&transport, server->loop, input, output, error));
    return mw_server_start_on(server, transport, error);
}

mcpw_status mcpw_server_start_channel(mcpw_server *server, mcpw_channel *channel,
                                      mcpw_error **error)
{
    mw_transport *transport = NULL;
    MW_TRY(mw_loop_claim(server->loop, error));
    if (server->rpc)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "the server has already been started");
    MW_TRY(mw_channel_open(&transport, server->loop, channel, error));
    return mw_server_start_on(server, transport, error);
}

bool mcpw_server_is_done(const mcpw_server *server)
{
    return server->is_done;
}

mcpw_status mcpw_server_run(mcpw_server *server, mcpw_error **error)
{
    if (!server->rpc)
        MW_TRY(mcpw_server_start(server, STANDARD_INPUT, STANDARD_OUTPUT, error));
    while (!server->is_done)
        MW_TRY(mcpw_loop_step(server->loop, -1, error));
    const mcpw_error *failure = server->rpc->failure;
    return failure && failure->status != MCPW_ERR_CONNECTION ? mw_fail_with(error, failure)
                                                             : MCPW_OK;
}

void mcpw_server_free(mcpw_server *server)
{
    if (!server || mw_loop_is_inherited(server->loop))
        return;
    cancel_all(server);
    mcpw_rpc_free(server->rpc);
    mw_timer_stop(&server->review);
    mw_arena_cleanup(&server->tools.arena);
    mw_arena_cleanup(&server->description);
    mw_arena_cleanup(&server->session);
    mw_buf_cleanup(&server->known_list);
    mw_buf_cleanup(&server->watched);
    free(server);
}
