/*
 * A call from its start to its end: it waits for the handshake, takes the form of the revision,
 * and is sent again only when the server has said that it did not act, or asks for another round.
 */
#include "protocol/client/internal.h"

#include "core/os/clock.h"

#include <inttypes.h>
#include <stdlib.h>

static bool needs_schema(const mw_job *job)
{
    return mw_client_mirrors_headers(job->client) && mw_equal(job->call.method, "tools/call");
}

static void stop_waiting(mw_job *job)
{
    if (job->wire_id && job->client->rpc)
        mw_rpc_withdraw(job->client->rpc, job->wire_id);
    job->wire_id = 0;
    if (job->unanswered)
        mw_questions_forget(job->client, job);
    job->unanswered = 0;
    mw_link_remove(&job->turn);
    mw_timer_stop(&job->timer);
}

/* Returns the job's handler, which the caller still has to call or drop. */
static mw_handler job_free(mw_job *job)
{
    mw_handler handler = job->call.handler;
    stop_waiting(job);
    mw_link_remove(&job->member);
    mcpw_error_free(job->failure);
    mw_buf_cleanup(&job->round);
    mw_arena_cleanup(&job->arena);
    free(job);
    return handler;
}

static void finish(mw_job *job, const mcpw_reply *reply)
{
    mw_handler handler = job_free(job);
    handler.on_reply(handler.data, reply);
}

static void fail(mw_job *job, const mcpw_error *error)
{
    mw_handler handler = job_free(job);
    mw_handler_fail(&handler, error);
}

static void drop(void *data)
{
    mw_handler handler = job_free(data);
    mw_handler_drop(&handler);
}

static void report_failure(mw_timer *timer)
{
    mw_job *job = MW_CONTAINER(timer, mw_job, timer);
    mw_auto(mcpw_error) *error = mw_take(&job->failure);
    fail(job, error);
}

void mw_job_abort(mw_job *job, const mcpw_error *cause)
{
    stop_waiting(job);
    (void)mw_fail_with(&job->failure, cause);
    mw_defer(&job->timer, job->client->loop, report_failure);
}

void mw_job_send_again(mw_job *job)
{
    mcpw_client *client = job->client;
    stop_waiting(job);
    mw_link_insert(&client->waiting, &job->turn);
    mw_defer(&client->later, client->loop, mw_jobs_send_waiting);
}

/* On modern HTTP no notification is needed, because closing the response cancels the request. */
void mw_client_send_cancellation(mcpw_client *client, int64_t wire_id, const char *reason)
{
    if (mw_client_mirrors_headers(client))
        return;
    mw_auto(mw_buf) params = {0};
    mw_put_object(&params, NULL) {
        mw_put_integer(&params, "requestId", wire_id);
        mw_put_string(&params, "reason", reason);
    }
    if (!params.failed)
        (void)mcpw_rpc_notify(client->rpc, "notifications/cancelled", params.data, NULL);
}

/* Send a call once more if the server refused it before acting, for a reason that we can remove. */
static bool repeat_if_refused(mw_job *job, const mcpw_reply *reply)
{
    mcpw_client *client = job->client;
    if (job->was_repeated)
        return false;
    if (mw_reply_failure_kind(reply) == MW_FAILURE_EXPIRED) {
        if (job->session == client->session)
            mw_client_renew_session(client);
        if (job->call.is_bound_to_session)
            return false;
    } else if (reply->code == MW_CODE_BAD_HEADER && needs_schema(job)) {
        client->header_tools.is_current = job->has_listed = false;
    } else {
        return false;
    }
    job->was_repeated = true;
    mw_job_send_again(job);
    return true;
}

static mcpw_status read_result_type(mw_job *job, mw_str json, bool *is_complete, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    const mw_node *type = mw_get(mw_json_tree(&arena, json, 1), "resultType");
    MW_TRY(mw_arena_status(&arena, error));
    *is_complete = !type || mw_equal(mw_string(type), "complete");
    /* A task, or what else an extension adds, is for the client that declared the extension. */
    *is_complete |= job->call.is_relayed && !mw_equal(mw_string(type), "input_required");
    if (*is_complete)
        return MCPW_OK;
    if (mw_equal(mw_string(type), "input_required"))
        return mw_questions_start_round(job, json, error);
    return mw_fail(error, MCPW_ERR_PROTOCOL, "%s failed: the result has the unknown type %s",
                   job->call.method,
                   mw_journal_quote(&job->client->rpc->journal, &arena, type->raw));
}

static void on_answer(void *data, const mcpw_reply *reply)
{
    mw_job *job = data;
    mw_auto(mcpw_error) *error = NULL;
    bool is_complete = true;
    if (reply->error && reply->error->status == MCPW_ERR_TIMEOUT)
        mw_client_send_cancellation(job->client, job->wire_id, "timed out");
    job->wire_id = 0;
    if (repeat_if_refused(job, reply))
        return;
    if (!reply->error && job->client->rpc->stateless)
        (void)read_result_type(job, (mw_str){reply->json, reply->len}, &is_complete, &error);
    if (error)
        fail(job, error);
    else if (is_complete)
        finish(job, reply);
}

/* If the list failed, the calls go out without headers, and the server names what it lacks. */
static void on_tools(void *data, const mcpw_reply *reply)
{
    mcpw_client *client = data;
    client->is_listing = false;
    mw_each_linked(mw_job, job, &client->awaiting_tools, turn) {
        job->has_listed = true;
        if (reply->error && reply->error->status == MCPW_ERR_MEMORY)
            mw_job_abort(job, reply->error);
        else
            mw_job_send_again(job);
    }
}

static mcpw_status await_tools(mw_job *job, mcpw_error **error)
{
    mcpw_client *client = job->client;
    mw_handler handler = {.on_reply = on_tools, .data = client};
    if (!client->is_listing)
        MW_TRY(mw_list_start(client, MCPW_LIST_TOOLS, handler, NULL, error));
    client->is_listing = true;
    mw_link_insert(&client->awaiting_tools, &job->turn);
    return MCPW_OK;
}

/* Keep the caller's own token. Returns the token that has to be added, if any. */
static const char *choose_progress_token(mw_job *job, const mw_node *params)
{
    const mw_node *given = mw_get_path(params, "_meta.progressToken");
    job->progress_token = given ? given->raw : mw_cstr(mw_format(&job->arena, "%" PRId64, job->id));
    return given ? NULL : job->progress_token.ptr;
}

static mcpw_status send_job(mw_job *job, mcpw_error **error)
{
    mcpw_client *client = job->client;
    const mcpw_client_options *options = &client->options;
    if (client->failure)
        return mw_fail_with(error, client->failure);
    if (!mw_client_server_has(client, job->call.capability))
        return mw_fail(error, MCPW_ERR_UNSUPPORTED, "the server has no %s", job->call.capability);
    if (needs_schema(job) && !client->header_tools.is_current && !job->has_listed)
        return await_tools(job, error);

    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) rewritten = MW_CHILD_OF(&arena);
    mw_message message = {.method = job->call.method, .params = job->call.params};
    bool wants_progress =
        client->wants_progress && !job->call.is_relayed && mw_method_is_work(message.method);
    if (client->rpc->stateless || wants_progress) {
        const mw_node *given = message.params.len ? mw_json_tree(&arena, message.params, 2) : NULL;
        mw_additions additions = {
            .revision = client->rpc->stateless ? client->info.revision : NULL,
            .capabilities = job->call.declared ? job->call.declared : options->capabilities,
            .client_info = options->client_info,
            .log_level = options->log_level,
            .progress_token = wants_progress ? choose_progress_token(job, given) : NULL,
            .round = job->round.len ? mw_json_tree(&arena, mw_buf_str(&job->round), 1) : NULL,
        };
        mw_revision_write_params(&rewritten, given, &additions);
        message.params = mw_buf_str(&rewritten);
        if (needs_schema(job))
            MW_TRY(mw_param_headers(&client->header_tools, &job->arena, given, &message.headers,
                                    error));
    }
    if (arena.failed || job->arena.failed || job->round.failed)
        return mw_fail_memory(error);
    job->session = client->session;
    job->limit_ms = mw_monotonic_ms() + options->max_timeout_ms;
    return mw_rpc_call_with(client->rpc, message,
                            job->call.is_relayed ? job->call.timeout_ms : options->timeout_ms,
                            (mw_handler){on_answer, job, drop}, &job->wire_id, error);
}

void mw_jobs_send_waiting(mw_timer *later)
{
    mcpw_client *client = MW_CONTAINER(later, mcpw_client, later);
    for (mw_link *link;
         (client->is_ready || client->failure) && (link = mw_links_first(&client->waiting));) {
        mw_job *job = MW_CONTAINER(link, mw_job, turn);
        mw_auto(mcpw_error) *error = NULL;
        mw_link_remove(link);
        if (!job->call.method && !client->failure)
            finish(job, &(mw_reply){.reply = {.json = "{}", .len = 2}}.reply);
        else if (send_job(job, &error) != MCPW_OK)
            fail(job, error);
    }
}

mcpw_status mw_client_call(mcpw_client *client, const mw_call *call, int64_t *id,
                           mcpw_error **error)
{
    MW_TRY(mw_loop_check_process(client->loop, error));
    mw_job *job = malloc(sizeof *job);
    if (!job)
        return mw_fail_memory(error);
    *job = (mw_job){.client = client, .call = *call, .id = call->id ? call->id : ++client->last_id};
    job->call.method = mw_strdup(&job->arena, call->method);
    job->call.params = mw_str_dup(&job->arena, call->params);
    job->call.declared = mw_strdup(&job->arena, call->declared);
    mw_link_insert(&client->jobs, &job->member);

    /* A call that needs a schema always waits, so that its errors always reach the handler. */
    bool is_next =
        call->method && !needs_schema(job) && client->is_ready && !mw_links_first(&client->waiting);
    mcpw_status status = MCPW_OK;
    if (job->arena.failed)
        status = mw_fail_memory(error);
    else if (client->failure || (is_next && mw_client_server_has(client, call->capability)))
        status = send_job(job, error);
    else
        mw_job_send_again(job);
    if (status != MCPW_OK)
        (void)job_free(job);
    else if (id)
        *id = job->id;
    return status;
}

static mw_job *find(mcpw_client *client, int64_t id)
{
    mw_each_linked(mw_job, job, &client->jobs, member)
        if (job->id == id)
            return job;
    return NULL;
}

bool mcpw_client_cancel(mcpw_client *client, int64_t id)
{
    static const mcpw_error cancelled = {MCPW_ERR_CANCELLED, "the request was cancelled", NULL};
    mw_job *job = find(client, id);
    if (!job || job->failure)
        return false;
    if (job->wire_id)
        mw_client_send_cancellation(client, job->wire_id, "cancelled");
    mw_job_abort(job, &cancelled);
    return true;
}

void mw_jobs_give_up(void *client)
{
    mw_each_linked(mw_job, job, &((mcpw_client *)client)->jobs, member)
        if (job->wire_id)
            mw_client_send_cancellation(client, job->wire_id, "cancelled");
}

void mw_client_abandon(mcpw_client *client, int64_t id)
{
    (void)mcpw_client_cancel(client, id);
    mw_jobs_drop(client, id);
}

void mw_jobs_extend(mcpw_client *client, mw_str token, uint32_t ms)
{
    mw_each_linked(mw_job, job, &client->jobs, member)
        if (job->wire_id && !job->call.is_relayed &&
            (token.len == 0 || mw_str_equal(token, job->progress_token)))
            mw_rpc_extend(client->rpc, job->wire_id, ms, job->limit_ms);
}

void mw_jobs_drop(mcpw_client *client, int64_t id)
{
    mw_job *job = find(client, id);
    if (job)
        drop(job);
}

void mw_jobs_drop_all(mcpw_client *client)
{
    for (mw_link *link; (link = mw_links_first(&client->jobs));)
        drop(MW_CONTAINER(link, mw_job, member));
}
