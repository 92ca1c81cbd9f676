/* Sending a request to a server as soon as the server is ready for it. */
#include "gateway/proxy/pool/internal.h"

void mw_forward_cancel(mw_forward *self)
{
    mw_link_remove(&self->link);
    if (self->job)
        mw_client_abandon(self->upstream->client, self->job);
}

static void end(mw_forward *self, const mcpw_reply *reply)
{
    mw_link_remove(&self->link);
    self->job = 0;
    self->on_end(self, reply);
}

/* Any failure but the server's own error gets the server's name and a hint. */
static void report(mw_forward *self, const mcpw_reply *reply)
{
    mw_upstream *upstream = self->upstream;
    if (!reply->error || reply->error->status == MCPW_ERR_REMOTE) {
        end(self, reply);
        return;
    }
    mw_auto(mw_arena) arena = {0};
    mcpw_error problem = mw_server_problem(&arena, upstream->pool->config, upstream->listed.entry,
                                           reply->error, upstream->client);
    if (mw_client_failure(upstream->client))
        problem.message = mw_format(&arena,
                                    "%s. It may or may not have acted, and the request was not "
                                    "repeated. The next one starts it again.",
                                    problem.message);
    end(self, &(mcpw_reply){.error = arena.failed ? &mw_no_memory : &problem});
}

/* A request that is bound to an expired session turns into a wait for the new session's list. */
static void on_reply(void *data, const mcpw_reply *reply)
{
    mw_forward *self = data;
    if (!self->call.is_bound_to_session || mw_reply_failure_kind(reply) != MW_FAILURE_EXPIRED) {
        report(self, reply);
        return;
    }
    mw_link_remove(&self->link);
    self->job = 0;
    self->call.method = NULL;
    mw_forward_send(self, self->upstream);
}

static bool only_lists(const char *method)
{
    for (size_t kind = 0; kind < MW_LIST_KINDS; kind++)
        if (mw_equal(method, mw_list_kinds[kind].method))
            return true;
    return false;
}

static void proceed(mw_forward *self)
{
    mw_auto(mcpw_error) *error = NULL;
    self->upstream->run.was_called |= mw_method_is_work(self->call.method);
    self->upstream->run.was_used |= !only_lists(self->call.method);
    self->call.handler = (mw_handler){.on_reply = on_reply, .data = self};
    mw_upstream_note_send(self->upstream);
    if (!self->call.method)
        end(self, &(mcpw_reply){.json = "{}", .len = 2});
    else if (mw_client_call(self->upstream->client, &self->call, &self->job, &error) != MCPW_OK)
        report(self, &(mcpw_reply){.error = error});
}

void mw_forward_send(mw_forward *self, mw_upstream *upstream)
{
    self->upstream = upstream;
    if (self->has_roots)
        mw_upstream_retry_roots(upstream);
    mw_upstream_start(upstream);
    mw_link_insert(&upstream->forwards, &self->link);
    if (mw_upstream_is_ready(upstream, self->needs_list))
        proceed(self);
    else if (upstream->state == MW_UPSTREAM_LIVE &&
             (upstream->run.list == MW_LIST_UNCONFIRMED || upstream->run.list == MW_LIST_CURRENT))
        mw_upstream_refresh(upstream);
}

void mw_forwards_resume(mw_upstream *upstream, const mcpw_error *cause, bool all)
{
    mw_link waiting;
    mw_links_init(&waiting);
    mw_each_linked(mw_forward, self, &upstream->forwards, link) {
        if (all || !self->job) {
            mw_link_remove(&self->link);
            mw_link_insert(&waiting, &self->link);
        }
    }
    for (mw_link *link; (link = mw_links_first(&waiting));) {
        mw_forward *self = MW_CONTAINER(link, mw_forward, link);
        mw_link_remove(link);
        if (cause)
            end(self, &(mcpw_reply){.error = cause});
        else
            mw_forward_send(self, upstream);
    }
}
