/* The life of an MCP client: its options, its sessions, and what it knows of the server. */
#include "protocol/client/internal.h"

#include "protocol/oauth/bearer.h"
#include "protocol/rpc/envelope.h"

#include <stdlib.h>

enum {
    DEFAULT_MAX_TIMEOUTS = 10,
};

static mcpw_status start_handshake(mcpw_client *client, mcpw_protocol first, mcpw_error **error)
{
    client->is_ready = false;
    client->session++;
    return mw_handshake_start(&client->handshake, first, error);
}

void mw_client_renew_session(mcpw_client *client)
{
    mw_questions_forget(client, NULL);
    client->may_have_missed = true;
    (void)start_handshake(client, MCPW_PROTOCOL_LEGACY, &client->failure);
}

bool mw_client_mirrors_headers(const mcpw_client *client)
{
    return client->rpc->stateless && client->info.transport == MCPW_TRANSPORT_HTTP;
}

bool mw_client_server_has(const mcpw_client *client, const char *capability)
{
    if (!capability || !client->is_ready)
        return true;
    const mw_node *offer = mw_get(client->capabilities, capability);
    return offer && !mw_is(offer, MW_NULL) && !mw_is_false(offer);
}

mw_str mw_client_handshake_result(const mcpw_client *client)
{
    return client->handshake.result;
}

static void on_handshake(mw_handshake *handshake, const mcpw_server_info *info,
                         const mcpw_error *error)
{
    mcpw_client *client = MW_CONTAINER(handshake, mcpw_client, handshake);
    if (error) {
        (void)mw_fail_with(&client->failure, error);
    } else {
        client->info = *info;
        client->capabilities = mw_json_tree(&client->arena, mw_cstr(info->capabilities), 2);
        client->is_ready = mw_arena_status(&client->arena, &client->failure) == MCPW_OK;
        if (client->is_ready)
            (void)mw_notifications_subscribe(client, &client->failure);
    }
    if (client->is_ready)
        mw_notifications_catch_up(client);
    mw_jobs_send_waiting(&client->later);
}

static void on_expiry(mw_receiver *receiver)
{
    mcpw_client *client = MW_CONTAINER(receiver, mcpw_rpc, receiver)->options.data;
    if (client->is_ready)
        mw_client_renew_session(client);
}

static void on_message(void *data, const char *id, const char *method, const char *params)
{
    if (id)
        mw_questions_receive(data, id, method, params);
    else
        mw_notifications_receive(data, method, params);
}

const mcpw_server_info *mcpw_client_info(const mcpw_client *client)
{
    return client->info.revision ? &client->info : NULL;
}

const char *mcpw_client_stderr(mcpw_client *client)
{
    return mw_journal_log_tail(&client->rpc->journal);
}

const mcpw_finding *mcpw_client_finding_at(const mcpw_client *client, size_t index)
{
    const mw_findings *findings = &client->rpc->journal.findings;
    return index < findings->count ? findings->items[index] : NULL;
}

mcpw_status mw_client_fail_timeout(mcpw_client *client, mcpw_error **error)
{
    if (client->failure)
        return mw_fail_with(error, client->failure);
    if (!client->is_ready)
        return mw_handshake_fail_stuck(&client->handshake, 0, error);
    const mw_link *oldest = mw_links_first(&client->jobs);
    const char *method = oldest ? MW_CONTAINER(oldest, mw_job, member)->call.method : NULL;
    return mw_rpc_fail_silent(client->rpc, method ? method : "the request", 0, error);
}

mw_activity mw_client_activity(mcpw_client *client)
{
    mw_transport *transport = client->rpc->transport;
    return transport && transport->ops->activity ? transport->ops->activity(transport)
                                                 : MW_ACTIVITY_UNKNOWN;
}

const mcpw_error *mw_client_failure(const mcpw_client *client)
{
    return client->failure || !client->is_ready ? client->failure : client->rpc->failure;
}

static void report_end(void *data)
{
    mcpw_client *client = data;
    if (client->is_ready)
        client->on_end(client->options.data);
}

void mw_client_on_end(mcpw_client *client, void (*on_end)(void *data))
{
    client->on_end = on_end;
    client->rpc->on_end = report_end;
}

unsigned mw_client_session(const mcpw_client *client)
{
    return client->session;
}

mcpw_rpc *mw_client_peer(const mcpw_client *client)
{
    return client->rpc;
}

mw_journal *mw_client_journal(const mcpw_client *client)
{
    return &client->rpc->journal;
}

static mcpw_status read_options(mcpw_client_options *ours, const mcpw_client_options *theirs,
                                mcpw_error **error)
{
    MW_TRY(mw_options_copy(ours, sizeof *ours, theirs, error));
    if (ours->protocol != MCPW_PROTOCOL_LEGACY && ours->protocol != MCPW_PROTOCOL_MODERN)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "`protocol` is neither legacy nor modern");
    if (ours->timeout_ms == 0)
        ours->timeout_ms = MW_DEFAULT_TIMEOUT_MS;
    if (ours->max_timeout_ms == 0)
        ours->max_timeout_ms =
            (uint32_t)MW_MIN((uint64_t)ours->timeout_ms * DEFAULT_MAX_TIMEOUTS, UINT32_MAX);
    ours->max_timeout_ms = MW_MAX(ours->max_timeout_ms, ours->timeout_ms);
    if (ours->log_level && mw_log_level(ours->log_level) < 0)
        return mw_fail(error, MCPW_ERR_ARGUMENT,
                       "`log_level` is not a level of syslog, such as debug, info or error");
    return MCPW_OK;
}

static mcpw_status keep_texts(mcpw_client *client, mcpw_error **error)
{
    mcpw_client_options *options = &client->options;
    mw_arena *arena = &client->arena;
    options->log_level = mw_strdup(arena, options->log_level);
    options->watch = mw_strv_dup(arena, options->watch);
    const char *declared = options->capabilities ? mw_strdup(arena, options->capabilities) : "{}";
    MW_TRY(mw_arena_status(arena, error));
    MW_TRY(mw_read_object(&client->declared, arena, declared, "`capabilities`", error));
    options->capabilities = mw_str_dup(arena, client->declared->raw).ptr;
    const mw_node *info = NULL;
    MW_TRY(mw_read_object(&info, arena,
                          options->client_info ? options->client_info : MW_CLIENT_INFO,
                          "`client_info`", error));
    options->client_info = mw_str_dup(arena, info->raw).ptr;
    return mw_arena_status(arena, error);
}

mcpw_status mw_client_open_on(mcpw_client **out, mcpw_loop *loop, mw_transport *transport,
                              const mcpw_endpoint *endpoint, const mcpw_client_options *options,
                              mcpw_error **error)
{
    *out = NULL;
    mw_auto(mcpw_rpc) *rpc = NULL;
    mcpw_client_options ours;
    MW_TRY(mw_rpc_open_on(&rpc, loop, transport, endpoint, NULL, error));
    MW_TRY(read_options(&ours, options, error));
    mw_auto(mcpw_client) *client = calloc(1, sizeof *client);
    if (!client)
        return mw_fail_memory(error);
    client->rpc = mw_take(&rpc);
    client->loop = loop;
    client->options = ours;
    client->wants_progress = ours.on_notification != NULL;
    client->handshake = (mw_handshake){.rpc = client->rpc,
                                       .arena = &client->arena,
                                       .options = &client->options,
                                       .on_done = on_handshake};
    mw_links_init(&client->jobs);
    mw_links_init(&client->waiting);
    mw_links_init(&client->awaiting_tools);
    mw_links_init(&client->questions);
    client->rpc->options.on_message = on_message;
    client->rpc->options.data = client;
    client->rpc->on_giving_up = mw_jobs_give_up;
    client->rpc->receiver.on_expiry = on_expiry;
    client->rpc->listens = ours.on_notification || ours.on_question;
    MW_TRY(keep_texts(client, error));
    MW_TRY(start_handshake(client, ours.protocol, error));
    *out = mw_take(&client);
    return MCPW_OK;
}

mcpw_status mw_client_open_server(mcpw_client **out, mcpw_loop *loop, const mcpw_endpoint *endpoint,
                                  const mcpw_client_options *options, mcpw_error **error)
{
    mw_transport *transport = NULL;
    mcpw_client_options settings;
    MW_TRY(read_options(&settings, options, error));
    MW_TRY(mw_transport_open(&transport, loop, endpoint, error));
    MW_TRY(mw_bearer_wrap(&transport, loop, endpoint, settings.oauth, error));
    return mw_client_open_on(out, loop, transport, endpoint, options, error);
}

void mw_client_want_progress(mcpw_client *client)
{
    client->wants_progress = true;
}

static void destroy(mw_timer *timer)
{
    mcpw_client *client = MW_CONTAINER(timer, mcpw_client, later);
    mcpw_error_free(client->failure);
    mw_header_tools_cleanup(&client->header_tools);
    mw_arena_cleanup(&client->watched);
    mw_arena_cleanup(&client->arena);
    free(client);
}

void mcpw_client_free(mcpw_client *client)
{
    if (!client || mw_loop_is_inherited(client->loop))
        return;
    mw_handshake_cleanup(&client->handshake);
    mcpw_rpc_free(mw_take(&client->rpc));
    mw_jobs_drop_all(client);
    mw_questions_forget(client, NULL);
    mw_timer_stop(&client->asking);
    mw_timer_stop(&client->resubscription);
    mw_defer(&client->later, client->loop, destroy);
}
